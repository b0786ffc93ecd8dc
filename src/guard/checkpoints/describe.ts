// Entries and their limits, in words.

import { parentOf, within } from "../../shared/disk.ts";
import { oneLine } from "../../shared/text.ts";
import type { UndoLimits } from "../rules/rules-format.ts";
import { byUnit, hasNamedLosses, type RepositoryChange, type UndoEntry } from "./entry.ts";
import { describeRef } from "./git-changes.ts";
import type { Snapshot } from "./snapshot.ts";
import type { LeftOut } from "./state.ts";
import type { UndoStore } from "./store.ts";
import { MOST_FILES } from "./walk.ts";

/** One thing that an entry holds, as `undo --list --json` gives it. */
export type KeptItem = (
  | { kind: "file" | "link" | "folder" | "repository" | "staged" | "objects"; path: string }
  | { kind: "stash" | "branch" | "ref"; name: string }
) & {
  change?: "created" | "changed" | "deleted";
  /** A database that changed while it was copied. */
  unsafe?: boolean;
  /** False where there is no copy. */
  kept?: boolean;
};

/** Such as "a, b, c and 4 more". */
export function listed(names: string[], most = 3): string {
  const shown = names.slice(0, most).map((name) => oneLine(name));
  return shown.join(", ") + (names.length > most ? ` and ${names.length - most} more` : "");
}

export function whyLeftOut(left: LeftOut, { megabytes, totalMegabytes }: UndoLimits): string {
  return {
    disposable: "disposable",
    large: `too large to keep: over undo.megabytes, ${megabytes}`,
    full: `too large to keep: no room in undo.totalMegabytes, ${totalMegabytes}`,
    many: `too large to keep: over ${MOST_FILES.toLocaleString("en")} files`,
    server: "a database server's folder",
    unreadable: "not readable",
  }[left];
}

/** What a snapshot has no copy of, by reason. */
export function describeGaps(
  { leftOut, repositories }: Snapshot,
  limits: UndoLimits,
  store: UndoStore,
) {
  const nameOf = (file: string, left: LeftOut) => {
    const history = [...repositories.values()].find(({ common }) => within(file, common));
    if (history) return `the history in ${store.stored(history.common)}`;
    // Where room runs out, thousands of files may go.
    const isOneOfMany = left === "full" && leftOut.size > 10;
    return isOneOfMany ? `files in ${store.stored(parentOf(file))}/` : store.stored(file);
  };
  const byReason = new Map<LeftOut, Set<string>>();
  for (const [file, { left = "large" }] of leftOut)
    byReason.set(left, (byReason.get(left) ?? new Set()).add(nameOf(file, left)));
  return [
    ...[...byReason].map(
      ([left, names]) => `${listed([...names], 5)} (${whyLeftOut(left, limits)})`,
    ),
    ...[...repositories.values()].flatMap(({ top, failure }) =>
      failure ? `the branches and stashes of ${top} (git fails: ${oneLine(failure)})` : [],
    ),
  ];
}

/** A folder is named only where none of the others is in it. */
export function withoutFilledFolders<Item extends { path: string }>(items: Item[]): Item[] {
  const filled = new Set(items.map(({ path }) => path.replace(/\/[^/]*$|^[^/]*$/, "") || "."));
  return items.filter(({ path }) => !filled.has(path) || items.length === 1);
}

export function itemsOf({ files, repositories }: UndoEntry): KeptItem[] {
  const groups = byUnit(files);
  const onDisk = [...groups].map(([path, parts]) => {
    const own = parts.find((part) => part.path === path);
    const kind = /(^|\/)\.git(\/(modules|worktrees)\/.*)?$/.test(path) && parts[0]?.group;
    const isDeleted = own && !own.after && !own.timing;
    return {
      kind: kind ? "repository" : ((own?.before ?? own?.after)?.kind ?? "file"),
      path,
      change: own && !own.before ? "created" : isDeleted ? "deleted" : "changed",
      ...(parts.some(({ before }) => before?.unsafe) && { unsafe: true }),
      ...(parts.some(({ before }) => before?.left) && { kept: false }),
    } as const;
  });
  const inGit = repositories.flatMap(itemsInGit);
  return [...withoutFilledFolders(onDisk), ...inGit];
}

function itemsInGit(change: RepositoryChange): KeptItem[] {
  const { top, staged, refs, stashes, pack } = change;
  if (!hasNamedLosses(change)) return pack ? [{ kind: "objects", path: top }] : [];
  return [
    ...staged.map(({ path }) => ({ kind: "staged", path: inRepository(top, path) }) as const),
    ...refs.map(({ name }) =>
      name.startsWith("refs/heads/")
        ? ({ kind: "branch", name: name.slice("refs/heads/".length) } as const)
        : ({ kind: "ref", name } as const),
    ),
    ...stashes.map(({ name }) => ({ kind: "stash", name }) as const),
  ];
}

export const inRepository = (top: string, path: string): string =>
  top === "." ? path : `${top}/${path}`;

function describeItem(item: KeptItem): string {
  if ("name" in item)
    return item.kind === "ref" ? describeRef(item.name) : `${item.kind} ${item.name}`;
  if (item.kind === "objects") return `git's objects in ${item.path}`;
  if (item.kind === "staged") return `${item.path} as staged`;
  const marks = [
    item.change === "changed" ? [] : (item.change?.replace("created", "new") ?? []),
    item.unsafe ? "unsafe: it changed while it was copied" : [],
    item.kept === false ? "not kept" : [],
  ].flat();
  return marks.length > 0 ? `${item.path} (${marks.join(", ")})` : item.path;
}

export function describeEntry(entry: UndoEntry, most = 8): string {
  const { id, time, command, restored, cutOff } = entry;
  const marks = [
    new Date(time).toLocaleString("sv"),
    cutOff && "Pi was killed",
    restored && (entry.isPartial ? "put back in part" : "put back"),
  ];
  const names = itemsOf(entry).map(describeItem);
  return [
    `${id}  ${marks.filter(Boolean).join(", ")}`,
    `  for:  ${oneLine(command)}`,
    `  kept: ${listed(names, most) || "nothing: git has all that it changed"}`,
  ].join("\n");
}

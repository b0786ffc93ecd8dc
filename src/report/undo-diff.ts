// What an undo would do to each file, as a diff. No part of a closed file is ever shown.
import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { namedInside } from "../runtime/rules/paths.ts";
import { maskSecrets } from "../runtime/rules/secrets.ts";
import { attempt, lstat, walk } from "../runtime/shared/disk.ts";
import type { Coverage } from "../runtime/undo/coverage.ts";
import type { UndoEntry } from "../runtime/undo/entry.ts";
import { hasWork, type Step, type Unit } from "../runtime/undo/plan.ts";
import { MEGABYTE, type PathState } from "../runtime/undo/state.ts";
import type { UndoStore } from "../runtime/undo/store.ts";
import { hunks } from "./patch.ts";

const SHORTEST_SECRET = 8;
const MOST_NAMES = 20_000;

export function undoDiff(units: Unit[], entry: UndoEntry, store: UndoStore, coverage: Coverage) {
  const secrets = closedTexts(entry, store, coverage).flatMap(secretsIn);
  const masked = (text: string) =>
    secrets.reduce((safe, secret) => safe.replaceAll(secret, "[secret]"), maskSecrets(text));
  const diffOf = ({ name, kind, steps }: Unit): string[] => {
    const [step] = steps.values();
    if (
      !step ||
      ((step.now ?? step.wanted)?.kind === "folder" &&
        (step.wanted ?? step.now)?.kind === "folder" &&
        kind === "file")
    )
      return [];
    const shown = (body: string) => [`--- ${name} (now)`, `+++ ${name} (after undo)`, body];
    if (kind !== "file") return shown(`@@ a ${kind}: not shown`);
    if (step.closed || coverage.isClosed(step.file) || /(^|\/)\.git\//.test(name))
      return shown("@@ a closed file: not shown");
    return shown(bodyOf(step, store, masked));
  };
  return units.filter(hasWork).flatMap(diffOf).join("\n");
}

function bodyOf({ file, now, wanted }: Step, store: UndoStore, masked: (text: string) => string) {
  const textOf = (state: PathState | undefined, read: () => Buffer) => {
    if (state?.kind !== "file") return state?.target ? `a link to ${state.target}\n` : "";
    const bytes = state.size <= MEGABYTE ? attempt(read) : undefined;
    return bytes && isUtf8(bytes) && !bytes.includes(0) ? masked(bytes.toString()) : undefined;
  };
  const from = textOf(now, () => readFileSync(file));
  const to = textOf(wanted, () =>
    store.blobs.read({ id: wanted?.id ?? "", size: wanted?.size ?? 0 }),
  );
  if (from === undefined || to === undefined) return "@@ large or not text: not shown";
  const modes = [now, wanted].map((state) => state?.mode.toString(8) ?? "absent");
  return hunks(from, to) || `@@ mode ${modes.join(" becomes ")}`;
}

/** A call may have copied a closed file, or a line of one, into an open one. */
function closedTexts({ files }: UndoEntry, store: UndoStore, coverage: Coverage): string[] {
  const kept = files.flatMap(
    ({ closed, before }) => (closed && before && store.blobs.textOf(before)) || [],
  );
  const named = namedInside(coverage.rules.zeroAccessPaths, undefined, coverage.place);
  const seen = walk([store.project], MOST_NAMES).found.keys();
  const present = [...named, ...seen].filter((file) => {
    const found = coverage.isClosed(file) ? lstat(file) : undefined;
    return found?.isFile() && found.size <= MEGABYTE;
  });
  const read = present.flatMap((file) => attempt(() => readFileSync(file, "utf8")) ?? []);
  return [...kept.map((text) => Buffer.from(text, "latin1").toString()), ...read];
}

/** Each line, and the value that it sets. */
const secretsIn = (text: string): string[] =>
  text
    .split(/\r?\n/)
    .flatMap((line) => [line.trim(), /[=:]\s*["']?(.*?)["',\s]*$/.exec(line)?.[1] ?? ""])
    .filter((secret) => secret.length >= SHORTEST_SECRET);

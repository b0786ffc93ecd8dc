// What each kind of fix does to the files.

import path from "node:path";
import { findNodeAtLocation, type Node } from "jsonc-parser";
import type { Catalog } from "../../generate/modules/catalog.ts";
import { type Disk, encodeLike, isText, openDisk } from "../../generate/plan/disk.ts";
import { loadLock } from "../../generate/plan/recover.ts";
import { GITIGNORE } from "../../generate/plan/reinclude.ts";
import { escapeRegExp } from "../../guard/rules/glob.ts";
import { lstat } from "../../shared/disk.ts";
import { Files, foldersAbove, type Overlay } from "../../shared/input/files.ts";
import { withLf } from "../../shared/input/text.ts";
import { SETTINGS } from "../inventory/inventory.ts";
import { nodeAt, withoutStrayCommas } from "../read/json.ts";
import { lostRuntime } from "../read/runtime.ts";
import type { Fix, TextEdit } from "./fix.ts";

const MOST_MOVED = 200;

/** The files after some fixes, and where each moved one was. */
export interface Edits {
  overlay: Overlay;
  moved: Map<string, string>;
  /** Where each changed link leads. The overlay has what lies behind it. */
  links: Map<string, string>;
}

export const noEdits = (): Edits => ({ overlay: new Map(), moved: new Map(), links: new Map() });

/** The paths that get new bytes, or lose theirs. */
export const writtenIn = ({ overlay, links }: Edits): string[] =>
  [...overlay.keys()].filter(
    (file) => ![file, ...foldersAbove(file)].some((one) => links.has(one)),
  );

/** Undefined if one of the fixes cannot be made. */
export function editsOf(fixes: Fix[], root: string, catalog: Catalog): Edits | undefined {
  const edits = noEdits();
  return fixes.every((fix) => make(fix, edits, root, catalog)) ? edits : undefined;
}

function make(fix: Fix, edits: Edits, root: string, catalog: Catalog): boolean {
  const disk = openDisk(root);
  function rewrite(file: string, change: (text: string) => string | undefined): boolean {
    const old = disk.read(file);
    const before = edits.overlay.get(file) ?? old?.bytes ?? Buffer.alloc(0);
    const text = change(withLf(new TextDecoder().decode(before)));
    if (text === undefined || (old && !isText(old))) return false;
    edits.overlay.set(file, encodeLike(old, text));
    return true;
  }
  switch (fix.action) {
    case "move":
      return move(fix.from, fix.to, edits, root, disk);
    case "write-runtime":
      return rewrite(fix.path, () => lostRuntime(fix.path, loadLock(disk).lock, catalog));
    case "edit-setting":
      return rewrite(SETTINGS, (text) => editKey(text, fix.keys, fix.to));
    case "edit-entry":
      return rewrite(SETTINGS, (text) => editEntry(text, fix.key, fix.entry, fix.to));
    case "edit-text":
      return rewrite(fix.path, (text) => fix.edits.reduce(editLine, text));
    case "remove-commas":
      return rewrite(fix.path, withoutStrayCommas);
    case "relink":
      return relink(fix.path, fix.to, edits, new Files(root), disk);
    case "unignore":
      return rewrite(GITIGNORE, (text) => {
        const added = fix.lines.filter((line) => !text.split("\n").includes(line));
        return text.replace(/[^\n]$/, "$&\n") + added.map((line) => `${line}\n`).join("");
      });
  }
}

/** The folder of a skill or an extension goes along with the file that stands for it. */
function move(
  from: string,
  to: string,
  { overlay, moved }: Edits,
  root: string,
  disk: Disk,
): boolean {
  const files = new Files(root, overlay);
  const [source, target] = [path.posix.dirname(from), path.posix.dirname(to)];
  const takesFolder =
    source !== target &&
    source.split("/").length > 2 &&
    /\/(skill|index)\.\w+$/i.test(from) &&
    /\/(SKILL|index)\.\w+$/.test(to);
  const places = takesFolder ? files.list(source) : [from];
  for (const place of places) if (places.length <= MOST_MOVED) places.push(...files.list(place));
  if (
    places.length > MOST_MOVED ||
    places.some((place) => lstat(files.at(place))?.isSymbolicLink())
  )
    return false;

  return places
    .filter((place) => files.shape(place) !== "folder")
    .every((place) => {
      const goal = place === from ? to : target + place.slice(source.length);
      if (files.shape(goal) || !files.isFile(place)) return false;
      overlay.set(goal, disk.read(place)?.bytes).set(place, undefined);
      moved.set(goal, place);
      return true;
    });
}

function relink(link: string, to: string, edits: Edits, files: Files, disk: Disk): boolean {
  const target = path.posix.join(path.posix.dirname(link), to);
  const places = [target];
  for (const place of places) if (places.length <= MOST_MOVED) places.push(...files.visible(place));
  for (const place of places.filter((one) => files.isFile(one)))
    edits.overlay.set(link + place.slice(target.length), disk.read(place)?.bytes);
  edits.links.set(link, to);
  return true;
}

function editLine(text: string, { line, from, to }: TextEdit): string {
  const [before, after] = [
    /^[\w./]/.test(from) && "(?<![\\w./-])",
    /\w$/.test(from) && "(?![\\w-]|\\.\\w)",
  ];
  const whole = new RegExp([before, escapeRegExp(from), after].filter(Boolean).join(""), "g");
  const rows = text.split("\n");
  return rows.with(line - 1, rows[line - 1]?.replace(whole, () => to) ?? "").join("\n");
}

const replaced = (text: string, { offset, length }: Node, value: string): string =>
  text.slice(0, offset) + JSON.stringify(value) + text.slice(offset + length);

/** Takes a key out, with its comma, and leaves the layout of the others. */
function without(text: string, node: Node): string {
  const { children = [], offset = 0, length = 0 } = node.parent ?? {};
  const index = children.indexOf(node);
  const [before, after] = [children[index - 1], children[index + 1]];
  if (after) return text.slice(0, node.offset) + text.slice(after.offset);
  if (before)
    return text.slice(0, before.offset + before.length) + text.slice(node.offset + node.length);
  return text.slice(0, offset + 1) + text.slice(offset + length - 1);
}

function editKey(text: string, keys: string[], to?: string): string | undefined {
  const property = nodeAt(text, keys)?.parent;
  const [key] = property?.children ?? [];
  if (!property || !key) return undefined;
  return to ? replaced(text, key, to) : without(text, property);
}

function editEntry(text: string, key: string, entry: string, to: string): string | undefined {
  for (const item of nodeAt(text, [key])?.children ?? []) {
    const source = item.type === "object" ? findNodeAtLocation(item, ["source"]) : item;
    if (source?.value === entry) return replaced(text, source, to);
  }
  return undefined;
}

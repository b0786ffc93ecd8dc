// What the user's Pi already has, found by reading: nothing here starts Pi or runs an extension.
import { existsSync, statSync } from "node:fs";
import path from "node:path";
import { Folder } from "../detect/folder.ts";
import { expandHome } from "./locate.ts";

export interface Registration {
  kind: "tool" | "command";
  name: string;
  file: string;
}

/** A settings file's keys. Pi ignores one that does not parse, and so does this. */
export function readSettings(folder: string, file = "settings.json"): Record<string, unknown> {
  try {
    return Object(JSON.parse(new Folder(folder).text(file)));
  } catch {
    return {};
  }
}

/** The code of the extensions of an agent folder or a project's `.pi/`, by file. */
export function extensionCode(folder: string): [file: string, code: string][] {
  const { extensions, packages } = readSettings(folder);
  const sources = [extensions, packages].flatMap((list) => (Array.isArray(list) ? list : []));
  const places = [
    "extensions",
    ...sources.map((entry) => installedAt(String(Object(entry).source ?? entry))),
  ];
  const files = new Set(places.flatMap((place) => scripts(expandHome(place, folder), 2)));
  return [...files].map((file) => [file, new Folder(path.dirname(file)).text(path.basename(file))]);
}

export const registersProviders = (folder: string): boolean =>
  extensionCode(folder).some(([, code]) => code.includes("registerProvider"));

/** The tools and commands with literal names that a folder's extensions register. */
export function registrations(folder: string): Registration[] {
  return extensionCode(folder).flatMap(([file, code]) => {
    const named = (kind: Registration["kind"], pattern: RegExp) =>
      [...code.matchAll(pattern)].map(([, name = ""]) => ({ kind, name, file }));
    return [
      ...named(
        "tool",
        /\b(?:register|define)Tool\b[^{]{0,200}\{[^{}]{0,2000}?\bname["']?\s*:\s*["'`]([\w-]+)["'`]/g,
      ),
      ...named("command", /\bregisterCommand\(\s*["'`]([\w:-]+)["'`]/g),
    ];
  });
}

/** Where Pi keeps a package, from the folder whose settings name it. */
function installedAt(source: string): string {
  const npm = /^npm:(@?[^@]+)/.exec(source);
  if (npm) return `npm/node_modules/${npm[1]}`;
  const git = /^(?:git:|https?:\/\/|ssh:\/\/)+(?:git@)?([^@]+?)(?:\.git)?(?:@.*)?$/.exec(source);
  return git ? `git/${git[1]?.replace(":", "/")}` : source.replace(/^\+/, "");
}

function scripts(place: string, depth: number): string[] {
  if (!existsSync(place)) return [];
  if (statSync(place).isFile()) return /(?<!\.(d|test))\.[cm]?[jt]s$/.test(place) ? [place] : [];
  const folder = new Folder(place);
  const inside = depth < 0 ? [] : [...folder.files(), ...folder.folders(), "dist"];
  return inside
    .filter((name) => !/^(tests?|examples)$/.test(name))
    .flatMap((name) => scripts(path.join(place, name), depth - 1));
}

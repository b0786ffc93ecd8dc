// What the user's Pi already has, found by reading: nothing here starts Pi or runs an extension.
import path from "node:path";
import { sessionFolder } from "../runtime/recovery/session-search.ts";
import { Files } from "../shared/input/files.ts";
import { asList } from "../shared/narrow.ts";
import { agentFolder } from "./locate.ts";
import { isLoaded, packageSource, userResources } from "./resources.ts";

const MOST_PER_FOLDER = 300;

export interface Registration {
  kind: "tool" | "command";
  name: string;
  file: string;
}

/** A settings file's keys. Pi ignores one that does not parse, and so does this. */
export function readSettings(folder: string, file = "settings.json"): Record<string, unknown> {
  return new Files(folder).json(file);
}

/** The folder in which Pi keeps a project's sessions. */
export function sessionsOf(root: string): string {
  const setting =
    readSettings(path.join(root, ".pi")).sessionDir ?? readSettings(agentFolder()).sessionDir;
  return sessionFolder(root, typeof setting === "string" ? setting : undefined);
}

/** The code of the extensions of an agent folder or a project's `.pi/`, with that of their folders, by file. */
export function extensionCode(folder: string): [file: string, code: string][] {
  const files = new Files(folder);
  const loaded = userResources(files, folder)
    .filter((resource) => resource.type === "extensions" && isLoaded(resource))
    .flatMap((extension) => [extension.path, extension.folder ?? []].flat());
  const installed = asList(readSettings(folder).packages).map(packageSource).flatMap(installedAt);
  const found = new Set([...loaded, ...installed].flatMap((place) => scripts(files, place, 2)));
  return [...found].map((file) => [files.at(file), files.text(file) ?? ""]);
}

export const registersProviders = (): boolean =>
  extensionCode(agentFolder()).some(([, code]) => code.includes("registerProvider"));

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

/** Where Pi keeps a package that it fetched, from the folder whose settings name it. */
function installedAt(source: string): string[] {
  const npm = /^npm:(@?[^@]+)/.exec(source);
  if (npm) return [`npm/node_modules/${npm[1]}`];
  const git = /^(?:git:|https?:\/\/|ssh:\/\/)+(?:git@)?([^@]+?)(?:\.git)?(?:@.*)?$/.exec(source);
  return git ? [`git/${git[1]?.replace(":", "/")}`] : [];
}

function scripts(files: Files, place: string, depth: number): string[] {
  if (files.isFile(place)) return /(?<!\.(d|test))\.[cm]?[jt]s$/.test(place) ? [place] : [];
  return (depth < 0 ? [] : files.visible(place).slice(0, MOST_PER_FOLDER))
    .filter((file) => !/(^|\/)(tests?|examples|vendor|coverage)$/.test(file))
    .flatMap((file) => scripts(files, file, depth - 1));
}

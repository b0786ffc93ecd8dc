// Our lines of `.pi/.gitignore`. They keep personal settings out, and bring back what the project's rules drop by accident.

import { LOCAL_SETTINGS } from "../../runtime/shared/settings-format.ts";
import {
  ANY_FILE,
  type GitIgnores,
  gitIgnores,
  type IgnoreRule,
  ignoresAll,
} from "../project/git-ignores.ts";
import { importedBy } from "../render/imports.ts";
import { isBundle } from "../render/runtime.ts";
import { linesInBlock, outsideBlock, patternFor } from "./block.ts";

export const GITIGNORE = ".pi/.gitignore";

/** Lines below it stay in every checkout, since only one person can see the rule behind them. */
const PERSONAL = "# Against someone's personal ignore rules:";

export interface Contents {
  root: string;
  /** All of ours that should be committed: the modules' files, the records and the housekeeping. */
  paths: string[];
  /** The guard's extension and rules. */
  guard: string[];
  /** The scripts that Pi loads, the user's too. */
  extensions: string[];
  /** A file's text after this run. */
  textOf(file: string): string | undefined;
}

/** Our block, given the text that `.pi/.gitignore` has now. */
export function reincluded(harness: Contents, text: string): string[] {
  const { root, paths } = harness;
  const theirs = outsideBlock(text);
  const view = (shared: boolean) => (lines: string[]) =>
    gitIgnores(root, { shared, inPi: [theirs, ...lines].join("\n") });
  const [everyone, here] = [view(true), view(false)];
  if (ignoresAll(everyone([]), paths)) return [];

  const shared = complete(forLocalSettings(everyone([])), everyone, harness);
  const earlier = linesInBlock(text);
  const kept = earlier
    .slice(earlier.includes(PERSONAL) ? earlier.indexOf(PERSONAL) + 1 : earlier.length)
    .filter((line) => !shared.includes(line) && isStillUseful(line, everyone(shared), harness));
  const known = [...shared, ...kept];
  const all = ignoresAll(here([]), paths) ? known : complete(known, here, harness);
  const personal = all.slice(shared.length);
  return personal.length > 0 ? [...shared, PERSONAL, ...personal] : shared;
}

/** The lines to add to `.pi/.gitignore`, so that git takes these paths in this checkout. */
export function linesThatBringBack(harness: Contents): string[] {
  const text = harness.textOf(GITIGNORE) ?? "";
  return complete(
    [],
    (lines) => gitIgnores(harness.root, { inPi: [text, ...lines].join("\n") }),
    harness,
  );
}

/** The one file that must stay out, unless the project's own rules already see to that. */
const forLocalSettings = (ruleFor: GitIgnores): string[] =>
  ruleFor(LOCAL_SETTINGS) ? [] : [patternFor(LOCAL_SETTINGS)];

/** It is about a path that the harness still has, and that the team has not chosen to ignore. */
function isStillUseful(line: string, ruleFor: GitIgnores, harness: Contents): boolean {
  const paths = [...harness.paths, ...neededFiles(harness, ruleFor), GITIGNORE];
  const start = line.replace(/^!|(?<=\/)\*$/g, "");
  return paths.some((file) => patternFor(file).startsWith(start) && !ruleFor(file));
}

/** Adds lines until nothing more is dropped. A folder that comes back may show another rule below. */
function complete(
  lines: string[],
  view: (lines: string[]) => GitIgnores,
  harness: Contents,
): string[] {
  const ruleFor = view(lines);
  const needed = neededFiles(harness, ruleFor);
  const paths = [...harness.paths, ...needed, ...(lines.length > 0 ? [GITIGNORE] : [])];
  const more = paths.flatMap((file) => {
    const rule = ruleFor(file);
    if (!rule || !/^\.pi\/./.test(rule.matched)) return [];
    const back = `!${patternFor(rule.matched)}`;
    if (!isDeliberate(rule)) return [back];
    if (!needed.has(file) && file !== GITIGNORE) return [];
    // The rest of a folder that was ignored on purpose stays ignored.
    return rule.matched === file ? [back] : [back, `${patternFor(rule.matched)}*`];
  });
  const all = [...new Set([...lines, ...more])];
  return all.length > lines.length ? complete(all, view, harness) : lines;
}

/** Whoever wrote the rule had `.pi/` in mind. */
function isDeliberate({ source, pattern }: IgnoreRule): boolean {
  return source.startsWith(".pi/") || /(^|\/)\.pi\//.test(pattern);
}

/** What Pi needs to start with the extensions that git takes, and to have the guard on. */
function neededFiles({ guard, extensions, textOf }: Contents, ruleFor: GitIgnores): Set<string> {
  const isTaken = (file: string) => !ruleFor(file);
  // `.pi/*` with a few exceptions shares just those, and the guard only if it is among them.
  const wantsGuard = isTaken(ANY_FILE) || guard.some(isTaken);
  const entries = [...extensions.filter(isTaken), ...(wantsGuard ? guard : [])];
  const isThere = (file: string) => isBundle(file) || textOf(file) !== undefined;
  return new Set([...importedBy(entries, textOf)].filter(isThere));
}

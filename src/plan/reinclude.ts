// The lines of `.pi/.gitignore` that bring back what the project's ignore rules drop by accident.
import { type GitIgnores, gitIgnores, type IgnoreRule, ignoresAll } from "../detect/git-ignores.ts";
import { importedBy } from "../render/imports.ts";
import type { RenderedFile } from "../render/render.ts";
import { linesInBlock, outsideBlock, patternFor } from "./block.ts";

export const GITIGNORE = ".pi/.gitignore";

/** Lines below it stay in every checkout, since only one person can see the rule behind them. */
const PERSONAL = "# Against someone's personal ignore rules:";

export interface Harness {
  root: string;
  files: RenderedFile[];
  /** All that should be committed: those files, the records and the housekeeping. */
  paths: string[];
}

/** Our block, given the text that `.pi/.gitignore` has now. */
export function reincluded(harness: Harness, text: string): string[] {
  const { root, paths } = harness;
  const theirs = outsideBlock(text);
  const view = (shared: boolean) => (lines: string[]) =>
    gitIgnores(root, { shared, inPi: [theirs, ...lines].join("\n") });
  const [everyone, here] = [view(true), view(false)];
  if (ignoresAll(everyone([]), paths)) return [];

  const shared = complete([], everyone, harness);
  const earlier = linesInBlock(text);
  const kept = earlier
    .slice(earlier.includes(PERSONAL) ? earlier.indexOf(PERSONAL) + 1 : earlier.length)
    .filter((line) => !shared.includes(line) && isStillUseful(line, everyone(shared), paths));
  const known = [...shared, ...kept];
  const all = ignoresAll(here([]), paths) ? known : complete(known, here, harness);
  const personal = all.slice(shared.length);
  return personal.length > 0 ? [...shared, PERSONAL, ...personal] : shared;
}

/** It is about a path that the harness still has, and that the team has not chosen to ignore. */
function isStillUseful(line: string, ruleFor: GitIgnores, paths: string[]): boolean {
  const start = line.replace(/^!|(?<=\/)\*$/g, "");
  return [...paths, GITIGNORE].some((file) => patternFor(file).startsWith(start) && !ruleFor(file));
}

/** Adds lines until nothing more is dropped. A folder that comes back may show another rule below. */
function complete(
  lines: string[],
  view: (lines: string[]) => GitIgnores,
  harness: Harness,
): string[] {
  const ruleFor = view(lines);
  const needed = neededFiles(harness.files, ruleFor);
  const paths = lines.length > 0 ? [...harness.paths, GITIGNORE] : harness.paths;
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
function neededFiles(files: RenderedFile[], ruleFor: GitIgnores): Set<string> {
  const isTaken = (file: string) => !ruleFor(file);
  const extensions = files.filter(({ path }) => path.startsWith(".pi/extensions/"));
  const guard = files.filter(({ module }) => module === "guard").map(({ path }) => path);
  // `.pi/*` with a few exceptions shares just those, and the guard only if it is among them.
  const wantsGuard = isTaken(".pi/any-other-file") || guard.some(isTaken);
  const entries = [
    ...extensions.map(({ path }) => path).filter(isTaken),
    ...(wantsGuard ? guard : []),
  ];
  const texts = new Map(files.map(({ path, text }) => [path, text]));
  return importedBy(entries, (file) => texts.get(file));
}

// Takes the lines of closed files out of a search's output.

import { isFolder, real, resolve, stat } from "../../shared/disk.ts";
import type { Activity, Place } from "../rules/activity.ts";
import { matchPath } from "../rules/paths.ts";

/** Takes out of a search's output the lines that start with a no-access file's name: `file:…` or `file-12-…`. */
export function withoutClosedLines(
  output: string,
  { effects }: Activity,
  closed: string[],
  place: Place,
): string {
  // The names in the output start from the working folder or from one that was searched.
  const folders = [...new Set([place.cwd, ...effects.map((effect) => effect.path)])]
    .filter(isFolder)
    .slice(0, 10);
  const bases = [...new Set(folders.flatMap((folder) => [folder, real(folder)]))];
  const known = new Map<string, boolean>();
  const isClosed = (name: string) => {
    const isClosedFile = (file: string) => matchPath(closed, file, place) && stat(file)?.isFile();
    if (!known.has(name))
      known.set(name, bases.map((base) => resolve(base, name)).some(isClosedFile));
    return known.get(name);
  };
  const names = (line: string) => {
    const [head = ""] = line.slice(0, 300).split(":");
    return [...`${head}-`.matchAll(/-/g)]
      .slice(0, 8)
      .flatMap(({ index }) => (index < line.length ? head.slice(0, index) : []));
  };
  const lines = output.split("\n");
  const kept = lines.filter((line) => !names(line).some(isClosed));
  return kept.length === lines.length
    ? output
    : [...kept, "[The guard left out the lines of no-access files.]"].join("\n");
}

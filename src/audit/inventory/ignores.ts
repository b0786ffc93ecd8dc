import path from "node:path";
import ignore, { type Ignore } from "ignore";
import { type Files, foldersAbove } from "./files.ts";

/** Pi heeds these inside a folder of extensions, skills, prompts or themes, but not above it. */
export const PI_IGNORE_FILES = [".gitignore", ".ignore", ".fdignore"];

/** Gives a function that names the ignore file, between `top` and a path, that hides the path. */
export function hiderUnder(files: Files, top: string, names: string[]) {
  const compiled = new Map<string, Ignore | undefined>();
  const rulesOf = (file: string) => {
    const text = compiled.has(file) ? undefined : files.text(file);
    if (!compiled.has(file))
      compiled.set(file, text ? ignore({ allowRelativePaths: true }).add(text) : undefined);
    return compiled.get(file);
  };
  const start = files.at(top);

  return (file: string): string | undefined => {
    const target = files.at(file);
    const folders = foldersAbove(target).filter((folder) => folder.length >= start.length);
    const nearestFirst = folders.flatMap((from) =>
      names.map((name) => ({ file: path.join(from, name), from })),
    );
    for (const source of nearestFirst) {
      const result = rulesOf(source.file)?.test(path.relative(source.from, target));
      if (result?.ignored) return files.relative(source.file);
      if (result?.unignored) return undefined;
    }
    return undefined;
  };
}

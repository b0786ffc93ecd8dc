import path from "node:path";
import { remember } from "../input/remember.ts";

const RELATIVE_IMPORT =
  /\b(?:from|import|require)\s*\(?\s*(?:\/\*.*?\*\/\s*)?["'`](\.\.?\/[^"'`\n]+)["'`]/g;

/** A run asks this of the same large bundles several times. */
const specifiersIn = remember((text) =>
  [...text.matchAll(RELATIVE_IMPORT)].map(([, target = ""]) => target),
);

/** The project paths that a TypeScript or JavaScript file imports by relative path. */
export function relativeImports(file: string, text: string): string[] {
  if (!/\.[cm]?[jt]sx?$/.test(file)) return [];
  const targets = specifiersIn(text).map((target) =>
    path.posix.join(path.posix.dirname(file), target),
  );
  // Pi also finds a TypeScript file by its .js name, or by none.
  return targets.flatMap((target) => {
    if (target.endsWith(".js")) return [target, target.replace(/js$/, "ts")];
    if (/\.([cm]?[jt]sx?|json)$/.test(target)) return target;
    // A name with some other ending may be a file, such as style.css, and so is not looked into.
    return path.posix.extname(target) ? `${target}.ts` : [`${target}.ts`, `${target}/index.ts`];
  });
}

/** These files and all that they import, however indirectly. */
export function importedBy(
  files: string[],
  textOf: (file: string) => string | undefined,
): Set<string> {
  const reached = new Set(files);
  // A Set's iterator also visits what is added during the loop.
  for (const file of reached)
    for (const imported of relativeImports(file, textOf(file) ?? "")) reached.add(imported);
  return reached;
}

import path from "node:path";

const RELATIVE_IMPORT = /\b(?:from|import)\s*\(?\s*["'](\.\.?\/[^"'\n]+)["']/g;

/** The project paths that a TypeScript or JavaScript file imports by relative path. */
export function relativeImports(file: string, text: string): string[] {
  if (!/\.[jt]s$/.test(file)) return [];
  return [...text.matchAll(RELATIVE_IMPORT)].map(([, target = ""]) =>
    path.posix.join(path.posix.dirname(file), target),
  );
}

import path from "node:path";
import { isScript } from "../../shared/input/script.ts";
import { LIB_FOLDER } from "../../shared/paths.ts";
import { bundles, isBundle } from "./runtime.ts";

const RELATIVE_IMPORT =
  /\b(?:from|import|require)\s*\(?\s*(?:\/\*.*?\*\/\s*)?["'`](\.\.?\/[^"'`\n]+)["'`]/g;

/** The project paths that a TypeScript or JavaScript file imports by relative path. */
export function relativeImports(file: string, text: string): string[] {
  const bundle = bundles().get(file);
  if (bundle) return bundle.imports.map((name) => LIB_FOLDER + name);
  return isScript(file) ? importsIn(file, text) : [];
}

/** The same, by its text alone, also for a bundle. */
export function importsIn(file: string, text: string): string[] {
  return [...text.matchAll(RELATIVE_IMPORT)].flatMap(([, specifier = ""]) =>
    pathsMeant(file, specifier),
  );
}

/** A quoted path that may lead into `.pi/lib/`, as in `import(join(root, ".pi/lib/mine.ts"))`. */
const QUOTED_PATH = /(?:\.pi\/|(?:\.\.\/)+)lib\/[\w./-]+(?=["'`])/g;

/** Each path that a script imports, or quotes in a `lib/`, and where that path's text starts. */
export function pathsNamed(file: string, text: string): { target: string; offset: number }[] {
  const imported = [...text.matchAll(RELATIVE_IMPORT)].flatMap(
    ({ 0: whole, 1: specifier = "", index }) =>
      pathsMeant(file, specifier).map((target) => ({
        target,
        offset: index + whole.lastIndexOf(specifier),
      })),
  );
  const quoted = [...text.matchAll(QUOTED_PATH)].flatMap(({ 0: name, index }) =>
    pathsMeant(name.startsWith(".pi") ? "" : file, name).map((target) => ({
      target,
      offset: index,
    })),
  );
  const isNew = (one: { target: string }) => !imported.some(({ target }) => target === one.target);
  return [...imported, ...quoted.filter(isNew)];
}

/** The project paths that a relative specifier in `file` may mean. */
export function pathsMeant(file: string, specifier: string): string[] {
  const target = path.posix.join(path.posix.dirname(file), specifier);
  // Pi also finds a TypeScript file by its .js name, or by none.
  if (target.endsWith(".js")) return [target, target.replace(/js$/, "ts")];
  if (/\.([cm]?[jt]sx?|json)$/.test(target)) return [target];
  // A name with some other ending may be a file, such as style.css, and so is not looked into.
  return path.posix.extname(target) ? [`${target}.ts`] : [`${target}.ts`, `${target}/index.ts`];
}

/** These files and all that they import, however indirectly. */
export function importedBy(
  files: string[],
  textOf: (file: string) => string | undefined,
): Set<string> {
  const reached = new Set(files);
  // A Set's iterator also visits what is added during the loop.
  for (const file of reached)
    for (const imported of relativeImports(file, isBundle(file) ? "" : (textOf(file) ?? "")))
      reached.add(imported);
  return reached;
}

import { existsSync, readdirSync } from "node:fs";
import type { ResolveHook } from "node:module";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const templates = fileURLToPath(new URL("../templates", import.meta.url));

/** Does for the bundler and the tests what `rootDirs` does for the type checker: the module folders are one. */
export function inAnotherModule(specifier: string, importer: string): string | undefined {
  const [owner, ...inside] = path.relative(templates, path.dirname(importer)).split(path.sep);
  if (!specifier.startsWith(".") || owner === "..") return undefined;
  return readdirSync(templates)
    .map((module) => path.join(templates, module, ...inside, specifier))
    .find((file) => existsSync(file));
}

/** The same for scripts that tsx runs, as a hook of Node's module loader. See `with-templates.ts`. */
export const resolve: ResolveHook = (specifier, context, next) => {
  const found =
    context.parentURL?.startsWith("file:") &&
    inAnotherModule(specifier, fileURLToPath(context.parentURL));
  return next(found ? pathToFileURL(found).href : specifier, context);
};

import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

const templates = fileURLToPath(new URL("../templates", import.meta.url));

/** Does for the bundler and the tests what `rootDirs` does for the type checker: the module folders are one. */
export function inAnotherModule(specifier: string, importer: string): string | undefined {
  const [owner, ...inside] = path.relative(templates, path.dirname(importer)).split(path.sep);
  if (!specifier.startsWith(".") || owner === "..") return undefined;
  return readdirSync(templates)
    .map((module) => path.join(templates, module, ...inside, specifier))
    .find((file) => existsSync(file));
}

// Resolves an import as Pi's loader does.
import { isBuiltin } from "node:module";
import path from "node:path";
import { PI_PACKAGES } from "../../pi/names.ts";
import { type Files, foldersAbove, isOutside } from "../inventory/files.ts";

export type Resolved =
  | { to: "file"; file: string }
  /** By Node or by Pi. */
  | { to: "supplied" }
  /** To a package, or out of the project. */
  | { to: "elsewhere" }
  | { to: "nothing"; reason: string; next: string };

const ENDINGS = [
  "",
  ".ts",
  ".js",
  ".mjs",
  ".cjs",
  ".mts",
  ".cts",
  ".tsx",
  ".jsx",
  ".json",
  "/index.ts",
  "/index.js",
  "/index.mjs",
];

/** Pi runs on a newer Node than audit may. */
const NEWER_BUILTINS = ["node:sqlite", "node:sea", "node:test"];

/** `isExpected` says of an absent file that it ought to be there, so that the importer is not at fault. */
export function resolveImport(
  files: Files,
  importer: string,
  specifier: string,
  isExpected: (file: string) => boolean,
): Resolved {
  if (isBuiltin(specifier) || [...NEWER_BUILTINS, ...PI_PACKAGES].includes(specifier))
    return { to: "supplied" };
  if (/^(#|bun\b|file:|data:)/.test(specifier)) return { to: "elsewhere" };
  if (!specifier.startsWith(".") && !path.isAbsolute(specifier))
    return resolvePackage(files, importer, specifier);

  const candidates = (from: string) => {
    const target = files.relative(path.resolve(path.dirname(from), specifier));
    return [
      ...ENDINGS.map((ending) => target + ending),
      target.replace(/\.([cm]?)js(x?)$/, ".$1ts$2"),
    ];
  };
  const near = candidates(files.at(importer));
  const file =
    near.find((file) => files.isFile(file)) ??
    candidates(files.real(importer)).find((file) => files.isFile(file)) ??
    near.find((file) => isExpected(file) || files.shape(file) === "dangling");
  if (file) return isOutside(file) ? { to: "elsewhere" } : { to: "file", file };
  if (files.isFile(`${near[0]}/package.json`)) return { to: "elsewhere" };
  return {
    to: "nothing",
    reason: `It imports ${specifier}, which is not there.`,
    next: "Correct the path, or add that file.",
  };
}

function resolvePackage(files: Files, importer: string, specifier: string): Resolved {
  const [name = specifier] = /^(@[^/]+\/)?[^/]+/.exec(specifier) ?? [];
  const folders = [...new Set([files.at(importer), files.real(importer)].flatMap(foldersAbove))];
  if (folders.some((folder) => files.shape(path.join(folder, "node_modules", name)) === "folder"))
    return { to: "elsewhere" };

  const declaring = folders.find((folder) => {
    const { dependencies, devDependencies, peerDependencies } = files.json(
      path.join(folder, "package.json"),
    );
    return [dependencies, devDependencies, peerDependencies].some((list) =>
      Object.hasOwn(Object(list), name),
    );
  });
  if (declaring) {
    const next = `Run npm install in ${files.relative(declaring) || "the project's root"}.`;
    return {
      to: "nothing",
      reason: `It imports ${name}, which is declared but not installed.`,
      next,
    };
  }
  const next = "Correct the name, or declare it in .pi/package.json and install it.";
  return {
    to: "nothing",
    reason: `It imports ${specifier}, which is not installed and which Pi does not supply.`,
    next,
  };
}

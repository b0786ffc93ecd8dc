// Resolves an import as Pi's loader does.

import { isBuiltin } from "node:module";
import path from "node:path";
import { PI_PACKAGES } from "../../pi/names.ts";
import { type Files, foldersAbove, isOutside } from "../../shared/input/files.ts";
import { asRecord, strings } from "../../shared/narrow.ts";
import { yamlOrNone } from "./data.ts";

export type Resolved =
  | { to: "file"; file: string }
  /** By Node or by Pi. */
  | { to: "supplied" }
  /** To a package, or out of the project. */
  | { to: "elsewhere" }
  /** To a package that an install in this folder would bring. */
  | { to: "uninstalled"; folder: string; name: string }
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

const DEPENDENCIES = [
  "dependencies",
  "devDependencies",
  "peerDependencies",
  "optionalDependencies",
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
  // Pi installs the packages that settings name into these.
  if (files.isFile(`${near[0]}/package.json`) || /^\.pi\/(npm|git)\//.test(near[0] ?? ""))
    return { to: "elsewhere" };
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

  const manifestIn = (folder: string) => files.json(path.join(folder, "package.json"));
  if (folders.some((folder) => manifestIn(folder).name === name)) return { to: "elsewhere" };

  const declaring =
    folders.find((folder) =>
      DEPENDENCIES.some((key) => name in asRecord(manifestIn(folder)[key])),
    ) ?? folders.find((folder) => wouldBring(files, folder, name));
  if (declaring) {
    const workspace = foldersAbove(declaring).find((folder) =>
      membersOf(files, folder).includes(files.relative(path.join(declaring, "package.json"))),
    );
    return { to: "uninstalled", folder: files.relative(workspace ?? declaring) || ".", name };
  }
  const next = "Correct the name, or declare it in .pi/package.json and install it.";
  return {
    to: "nothing",
    reason: `It imports ${specifier}, which is not installed and which Pi does not supply.`,
    next,
  };
}

/** The manifests of the workspace whose root is this folder. One install there serves them all. */
function membersOf(files: Files, folder: string): string[] {
  const { workspaces } = files.json(path.join(folder, "package.json"));
  const pnpm = yamlOrNone(files.text(path.join(folder, "pnpm-workspace.yaml")) ?? "");
  return strings(asRecord(pnpm).packages ?? asRecord(workspaces).packages ?? workspaces).flatMap(
    (glob) => files.glob(path.posix.join(files.relative(folder), glob, "package.json")),
  );
}

/** Whether a package that is not declared comes along with others, or is a workspace. pnpm keeps those out of reach. */
function wouldBring(files: Files, folder: string, name: string): boolean {
  if (files.shape(path.join(folder, "node_modules"))) return false;
  if (membersOf(files, folder).some((member) => files.json(member).name === name)) return true;
  const lock = (file: string) => files.text(path.join(folder, file)) ?? "";
  return (
    lock("package-lock.json").includes(`"node_modules/${name}"`) ||
    lock("bun.lock").includes(`\n    "${name}": [`) ||
    [`\n${name}@`, `\n"${name}@`].some((start) => lock("yarn.lock").includes(start))
  );
}

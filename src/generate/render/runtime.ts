// Our code in a project's `.pi/lib/`. The build makes it from the entry points in `src/runtime/lib/`.
import { readFileSync } from "node:fs";
import path from "node:path";
import { remember } from "../../shared/input/remember.ts";
import { textOrNone } from "../../shared/input/text.ts";
import { inPackage } from "../../shared/package.ts";
import { LIB_FOLDER } from "../../shared/paths.ts";
import type { Catalog } from "../modules/catalog.ts";
import type { RenderedFile } from "./file.ts";

/** The module that the lock names for files in `.pi/lib/`, which serve whoever imports them. */
export const LIB = "lib";

export interface Bundle {
  /** The names of the other bundles that it loads. */
  imports: string[];
  /** Of an entry point: all that a user's code may import. */
  publicNames?: string[];
}

/** By file name, as the build lists them. */
export type Bundles = Record<string, Bundle>;

const listedIn = remember((file) => {
  const listed: Bundles = JSON.parse(readFileSync(inPackage(file), "utf8"));
  return new Map(Object.entries(listed).map(([name, bundle]) => [LIB_FOLDER + name, bundle]));
});

/** This release's bundles, by their paths in a project. */
export const bundles = (): Map<string, Bundle> => listedIn("dist/bundles.json");

export const isBundle = (file: string): boolean => bundles().has(file);

export const bundlePath = (part: string): string => `${LIB_FOLDER}harness-${part}.ts`;

const builtCopy = (file: string): string => inPackage(`dist/lib/${path.posix.basename(file)}`);

/** Whether a project has a guard, and its engine is not this release's. */
export function hasOtherEngine(root: string): boolean {
  const files = new Set([bundlePath("guard")]);
  for (const file of files)
    for (const name of bundles().get(file)?.imports ?? []) files.add(LIB_FOLDER + name);
  const theirs = (file: string) => textOrNone(path.join(root, file));
  return (
    theirs(bundlePath("guard")) !== "" &&
    [...files].some((file) => theirs(file) !== textOrNone(builtCopy(file)))
  );
}

/** This release's bundle for a path, if it has one. */
export function runtimeFile(file: string, catalog: Catalog): RenderedFile | undefined {
  if (!isBundle(file)) return undefined;
  return { path: file, module: LIB, text: catalog.read(builtCopy(file)), generated: true };
}

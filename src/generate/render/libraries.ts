// Finds the files of `.pi/lib/` that rendered code imports: our runtime, and the `lib/` of a team's modules.

import path from "node:path";
import { UserError } from "../../shared/errors.ts";
import { nearest } from "../../shared/input/suggest.ts";
import { LIB_FOLDER } from "../../shared/paths.ts";
import type { Catalog, Library, Module } from "../modules/catalog.ts";
import type { RenderedFile } from "./file.ts";
import { relativeImports } from "./imports.ts";
import { bundles, isBundle, LIB, runtimeFile } from "./runtime.ts";

interface Supplied {
  file: RenderedFile;
  /** The module whose code this is, or on whose behalf it came. */
  owner: string;
  /** Absent for ours. */
  library?: Library;
}

export function librariesOf(
  files: RenderedFile[],
  modules: Module[],
  catalog: Catalog,
): RenderedFile[] {
  const written = new Set(files.map((file) => file.path));
  const supplied = new Map<string, Supplied>();
  const importers: Supplied[] = files.map((file) => ({ file, owner: file.module }));
  for (const importer of importers) {
    for (const target of relativeImports(importer.file.path, importer.file.text)) {
      if (written.has(target)) continue;
      const library = teamLibrary(target, importer, modules, catalog);
      const earlier = supplied.get(target);
      if (earlier?.library && library && earlier.library !== library)
        throw new UserError(
          `${target}  would be ${earlier.library.source} for ${earlier.owner}, and ${library.source} for ${importer.owner}. Rename the team's file, and its imports.`,
        );
      if (earlier) continue;
      const file = library
        ? { path: target, module: LIB, text: catalog.read(library.source) }
        : runtimeFile(target, catalog);
      if (!file) refuseMisspeltBundle(target, importer);
      if (!file) continue;
      const found = { file, owner: library?.owner ?? importer.owner, library };
      supplied.set(target, found);
      importers.push(found);
    }
  }
  return [...supplied.values()].map(({ file }) => file);
}

/** A module means its own file first, then its team's shared one or that of a module it needs. */
function teamLibrary(
  target: string,
  { file, owner }: Supplied,
  modules: Module[],
  catalog: Catalog,
): Library | undefined {
  if (file.generated) return undefined;
  const candidates = catalog.libraries.filter((library) => library.path === target);
  const own = candidates.find((library) => library.owner === owner);
  if (own && isBundle(target)) {
    throw new UserError(`${own.source}  has the name of a file of the runtime. Rename it.`);
  }
  if (own || isBundle(target)) return own;

  const needs = modules.find(({ name }) => name === owner)?.needs ?? [];
  const isShared = (library: Library) =>
    !catalog.modules.some(({ name }) => name === library.owner);
  const near = candidates.find((library) => isShared(library) || needs.includes(library.owner));
  if (near) return near;
  const installed = candidates.find((library) =>
    modules.some(({ name }) => name === library.owner),
  );
  return installed ?? candidates[0];
}

/** Any other file that no module has may be the project's own. */
function refuseMisspeltBundle(target: string, { file, owner }: Supplied): void {
  const { dir, base } = path.posix.parse(target);
  const names = [...bundles().keys()].map((bundle) => path.posix.basename(bundle));
  const meant = `${dir}/` === LIB_FOLDER && base.endsWith(".ts") && nearest(base, names, 2);
  if (meant)
    throw new UserError(
      `${file.path}  of the module ${owner} imports ${base}, which is no part of the runtime. Did you mean ${meant}?`,
    );
}

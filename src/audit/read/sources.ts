// Each script of the harness, read once, with its imports resolved.

import { type Catalog, isShipped } from "../../generate/modules/catalog.ts";
import { isSame } from "../../generate/plan/edited.ts";
import { importsIn, relativeImports } from "../../generate/render/imports.ts";
import { isBundle, runtimeFile } from "../../generate/render/runtime.ts";
import type { Files } from "../../shared/input/files.ts";
import { remember } from "../../shared/input/remember.ts";
import { isScript } from "../../shared/input/script.ts";
import type { Records } from "../inventory/records.ts";
import { placeholderIn } from "../judgement.ts";
import { type Code, opaque, readCode } from "./code.ts";
import type { Import } from "./imports.ts";
import { type Resolved, resolveImport } from "./resolve.ts";
import { lostRuntime } from "./runtime.ts";

export interface Source extends Code {
  file: string;
  links: (Import & Resolved)[];
  /** The project's files from which it takes only types. */
  typeFiles: string[];
}

/** A larger script is a bundle, whose tree would cost more memory than it is worth. */
const LARGEST_PARSED = 512 * 1024;

export function sourceReader(
  files: Files,
  records: Records,
  catalog: Catalog,
): (file: string) => Source {
  const { lock, fresh } = records;
  const isExpected = (file: string) => lock.has(file) || fresh.has(file) || isBundle(file);

  function codeOf(file: string): Code {
    if (!isScript(file)) return opaque(file);
    const text = files.text(file);
    if (isBundle(file)) {
      const isReleased = isSame(
        file,
        runtimeFile(file, catalog)?.text,
        text ?? lostRuntime(file, lock, catalog),
      );
      // Another release's copy may import other bundles.
      const imported = isReleased
        ? relativeImports(file, "")
        : importsIn(file, text ?? "").filter((one) => files.shape(one));
      return { ...opaque(file, imported), factory: "works", isReleased };
    }
    // What a lost file used to import still says which files are waiting for it.
    if (text === undefined) return opaque(file, relativeImports(file, lock.get(file)?.base ?? ""));
    const [module, template] = [records.moduleOf(file), fresh.get(file)?.text];
    const isOurs = template && module && isShipped(module) && !placeholderIn(template);
    // Parsing is the largest cost of a static audit, and our tests have parsed our own code.
    if (isOurs && isSame(file, template, text))
      return { ...opaque(file, relativeImports(file, template)), factory: "works" };
    return text.length > LARGEST_PARSED
      ? { ...opaque(file), factory: "works", importsMore: true, moreTools: true }
      : readCode(file, text);
  }

  return remember((file) => {
    const code = codeOf(file);
    const links = code.imports.map((found) => ({
      ...found,
      ...resolveImport(files, file, found.specifier, isExpected),
    }));
    const typeFiles = filesAmong(links.filter(({ risk }) => risk === "types"));
    return { ...code, file, links: links.filter(({ risk }) => risk !== "types"), typeFiles };
  });
}

export const filesAmong = (links: Resolved[]): string[] =>
  links.flatMap((link) => (link.to === "file" ? link.file : []));

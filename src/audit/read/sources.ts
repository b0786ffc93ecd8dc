// Each script of the harness, read once, with its imports resolved.

import { isSameButForFormatting } from "../../generate/merge/formatting.ts";
import type { Catalog } from "../../generate/modules/catalog.ts";
import { isShipped } from "../../generate/modules/catalog.ts";
import { isBundle } from "../../generate/render/runtime.ts";
import type { Files } from "../../shared/input/files.ts";
import { isScript } from "../../shared/input/script-name.ts";
import type { Records } from "../inventory/records.ts";
import { releasedText } from "../inventory/records.ts";
import { placeholderIn } from "../judgement.ts";
import { type Code, readCode, skim } from "./code.ts";
import type { Import } from "./imports.ts";
import { type Resolved, resolveImport } from "./resolve.ts";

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
  const sources = new Map<string, Source>();
  const isExpected = (file: string) => lock.has(file) || fresh.has(file) || isBundle(file);
  const isOurs = (name: string) =>
    catalog.modules.some((module) => module.name === name && isShipped(module));

  function codeOf(file: string): Code {
    const text = files.text(file);
    if (!isScript(file)) return skim(file, "");
    // Parsing is the largest cost of a static audit, and our tests have parsed our own code.
    const released = releasedText(file, records, catalog);
    if (released) return { ...skim(file, released), factory: "works" };
    // What a lost file used to do still says which files are waiting for it.
    if (text === undefined) return skim(file, lock.get(file)?.base ?? "");
    const { module = "", text: template } = fresh.get(file) ?? {};
    if (
      template &&
      isOurs(module) &&
      !placeholderIn(template) &&
      isSameButForFormatting(file, template, text)
    ) {
      return { ...skim(file, template), factory: "works" };
    }
    return text.length > LARGEST_PARSED
      ? { ...skim(file, ""), factory: "works", importsMore: true, moreTools: true }
      : readCode(file, text);
  }

  return (file) => {
    let source = sources.get(file);
    if (!source) {
      const code = codeOf(file);
      const links = code.imports.map((found) => ({
        ...found,
        ...resolveImport(files, file, found.specifier, isExpected),
      }));
      const typeFiles = links.flatMap((link) =>
        link.risk === "types" && link.to === "file" ? link.file : [],
      );
      source = { ...code, file, links: links.filter(({ risk }) => risk !== "types"), typeFiles };
      sources.set(file, source);
    }
    return source;
  };
}

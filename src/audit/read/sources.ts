// Each script of the harness, read once, with its imports resolved.
import path from "node:path";
import { isScript } from "../../input/script.ts";
import { inPackage } from "../../package.ts";
import { isVendored } from "../../paths.ts";
import type { Catalog } from "../../render/modules.ts";
import type { Files } from "../inventory/files.ts";
import type { Records } from "../inventory/records.ts";
import { type Code, type Import, readCode, skim } from "./code.ts";
import { type Resolved, resolveImport } from "./resolve.ts";

export interface Source extends Code {
  file: string;
  links: (Import & Resolved)[];
}

/** A larger script is a bundle, whose tree would cost more memory than it is worth. */
const LARGEST_PARSED = 512 * 1024;

export function sourceReader(
  files: Files,
  { lock, fresh }: Records,
  catalog: Catalog,
): (file: string) => Source {
  const sources = new Map<string, Source>();
  const isExpected = (file: string) => lock.has(file) || fresh.has(file);
  const ours = catalog.modules.filter(
    ({ folder }) => path.dirname(folder) === inPackage("templates"),
  );
  const copied = new Set(ours.flatMap((module) => module.files.map(({ from }) => `.pi/${from}`)));
  const isShipped = (file: string) => copied.has(file) || file.startsWith(".pi/lib/");

  function codeOf(file: string): Code {
    const text = files.text(file);
    if (!isScript(file)) return skim(file, "");
    // What a lost file used to do still says which files are waiting for it.
    if (text === undefined) return skim(file, lock.get(file)?.base ?? "");
    // Parsing is the largest cost of a static audit, and our tests have parsed these very bytes.
    if (text === fresh.get(file)?.text && isShipped(file)) {
      return { ...skim(file, isVendored(file) ? "" : text), factory: "works" };
    }
    return text.length > LARGEST_PARSED
      ? { ...skim(file, ""), factory: "works", importsMore: true, moreTools: true }
      : readCode(file, text);
  }

  return (file) => {
    let source = sources.get(file);
    if (!source) {
      const code = codeOf(file);
      const imports = code.imports.filter(({ specifier }) => !specifier.endsWith(".LICENSE"));
      const links = imports.map((found) => ({
        ...found,
        ...resolveImport(files, file, found.specifier, isExpected),
      }));
      source = { ...code, file, links };
      sources.set(file, source);
    }
    return source;
  };
}

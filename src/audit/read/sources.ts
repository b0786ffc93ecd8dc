// Each script of the harness, read once, with its imports resolved.
import { isScript } from "../../input/script.ts";
import { isVendored } from "../../paths.ts";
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

export function sourceReader(files: Files, { lock, fresh }: Records): (file: string) => Source {
  const sources = new Map<string, Source>();
  const isExpected = (file: string) => lock.has(file) || fresh.has(file);

  function codeOf(file: string): Code {
    const text = files.text(file);
    if (!isScript(file)) return skim(file, "");
    // What a lost file used to do still says which files are waiting for it.
    if (text === undefined) return skim(file, lock.get(file)?.base ?? "");
    const isOurs = file.startsWith(".pi/lib/") && text === fresh.get(file)?.text;
    if (isOurs) return skim(file, isVendored(file) ? "" : text);
    return text.length > LARGEST_PARSED
      ? { ...skim(file, ""), importsMore: true, moreTools: true }
      : readCode(file, text);
  }

  return (file) => {
    let source = sources.get(file);
    if (!source) {
      const code = codeOf(file);
      const imports = code.imports.filter(({ specifier }) => !specifier.endsWith(".LICENSE"));
      const links = imports.map((found) => ({ ...found, ...resolveImport(files, file, found.specifier, isExpected) }));
      source = { ...code, file, links };
      sources.set(file, source);
    }
    return source;
  };
}

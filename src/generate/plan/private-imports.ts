// Finds where a user's code imports more of the runtime than its entry points export. Pi would give it `undefined`.
import path from "node:path";
import { attempt } from "../../shared/disk.ts";
import { readScopes, type Scopes, usesOf } from "../../shared/input/scopes.ts";
import { parseScript } from "../../shared/input/script.ts";
import { lineAt } from "../../shared/yaml-slip.ts";
import { pathsMeant, pathsNamed } from "../render/imports.ts";
import { bundles } from "../render/runtime.ts";
import { membersAnywhere, nameIn, namesTaken, specifierAt } from "./names-taken.ts";

export interface PrivateImport {
  line?: number;
  reason: string;
  next: string;
}

/** The runtime that an update is about to replace. */
export interface Earlier {
  isGone(file: string): boolean;
  textOf(bundle: string): string | undefined;
}

export function privateImports(file: string, text: string, earlier?: Earlier): PrivateImport[] {
  const specifierOf = (bundle: string) =>
    path.posix.relative(path.posix.dirname(file), bundle).replace(/^(?!\.)/, "./");
  const homesOf = (name: string) =>
    [...bundles()].flatMap(([bundle, { publicNames }]) =>
      publicNames?.includes(name) ? `Import ${name} from ${specifierOf(bundle)}.` : [],
    );
  const scopes = attempt(() => readScopes(parseScript(file, text)));

  const isPrivate = (target: string) =>
    earlier?.isGone(target) || (bundles().has(target) && !bundles().get(target)?.publicNames);
  const files = pathsNamed(file, text)
    .filter(({ target, offset }) => isPrivate(target) && (!scopes || runs(offset, scopes)))
    .map(({ target, offset }) => {
      const before = text.slice(Math.max(0, offset - 2000), offset);
      const names = /\{([^{}]*)\}\s*from\s*["']$/.exec(before)?.[1];
      const ways = [
        ...(names?.match(/\w+/g) ?? []).flatMap(homesOf),
        "Copy what no entry point has into a file of your own.",
      ];
      const reason = `${target} is no entry point of this release's runtime.`;
      return { line: lineAt(text, offset), reason, next: ways.join(" ") };
    });

  const names = scopes?.sites.flatMap((site) => {
    const bundle = pathsMeant(file, specifierAt(site.node) ?? "").find((one) => bundles().has(one));
    const publicNames = bundle && bundles().get(bundle)?.publicNames;
    if (!publicNames) return [];
    const { names, escapes } = namesTaken(site, scopes);
    if (escapes) {
      const exported = exportsOf(earlier?.textOf(bundle) ?? "");
      names.push(...membersAnywhere(scopes).filter((node) => exported.has(nameIn(node) ?? "")));
    }
    return names.flatMap((node) => {
      const name = nameIn(node);
      if (!name || publicNames.includes(name)) return [];
      const next =
        homesOf(name)[0] ??
        `Copy it into a file of your own, or use one of ${publicNames.join(", ")}.`;
      const reason = `${name} is no public name of ${path.posix.basename(bundle)}.`;
      return { line: node.loc?.start.line, reason, next };
    });
  });
  return [...files, ...(names ?? [])];
}

/** Whether a place in the text is in a string of code that runs: no comment, and no import of types. */
function runs(offset: number, scopes: Scopes): boolean {
  const string = scopes.sites.find(
    ({ node: { type, start, end } }) =>
      /^(StringLiteral|TemplateElement)$/.test(type) &&
      (start ?? 0) <= offset &&
      offset < (end ?? 0),
  );
  const outer = string?.parent?.node;
  if (outer?.type !== "ImportDeclaration" || outer.specifiers.length === 0) return !!string;
  return outer.specifiers.some(({ local }) => usesOf(local, scopes).length > 0);
}

/** A bundle starts each export on a line of its own. */
function exportsOf(bundle: string): Set<string> {
  const lists = bundle.match(
    /(?<=^export (async )?(function|const|class) )\w+|(?<=^export \{)[^}]*/gm,
  );
  return new Set(lists?.join().match(/\w+/g));
}

// Judges extensions and the code that they import.

import { privateImports } from "../../generate/plan/private-imports.ts";
import { contract, piEvents } from "../../pi/contract.ts";
import { isScript } from "../../shared/input/script.ts";
import { nearest } from "../../shared/input/suggest.ts";
import { isPartial } from "../finding.ts";
import {
  allOf,
  broken,
  built,
  design,
  type Judgement,
  unknown,
  unlessNewer,
} from "../judgement.ts";
import { hiddenClaims } from "./claims.ts";
import { FORMER_STARTS } from "./code.ts";
import { readData } from "./data.ts";
import type { Harness } from "./harness.ts";
import type { Import } from "./imports.ts";
import type { Source } from "./sources.ts";

export function readLibrary(file: string, text: string, harness: Harness): Judgement {
  if (!isScript(file)) return readData(file, text);
  const source = harness.sourceOf(file);
  // The project's own code is not ours to call a sketch.
  const fault = faultOf(source, harness);
  return fault && (fault.status === "broken" || file.startsWith(".pi/"))
    ? fault
    : built("It parses.");
}

export function readExtension(file: string, _text: string, harness: Harness): Judgement {
  const source = harness.sourceOf(file);
  const fault = faultOf(source, harness);
  if (fault?.status === "broken" && !isPartial(fault)) return fault;
  if (source.isOpaque && source.importsMore) return built("It is a bundle, too large to parse.");
  if (!source.factory || source.factory === "not a function") {
    const next =
      "Export a default function, or move the file out of Pi's way, such as to .pi/lib/.";
    return broken(
      "no-factory",
      "It has no function as its default export, so Pi will not start.",
      next,
    );
  }
  if (fault) return fault;
  const spare = source.events.filter(({ isLeftOver }) => isLeftOver).map(({ name }) => name);
  if (spare.length > 0)
    return built(`Pi no longer sends ${spare.join(" or ")}, but session_start does that work.`);
  if (source.factory === "works") return built("It parses, and reading found no fault.");
  const isLibrary = source.exports?.some((name) => name !== "default");
  return isLibrary
    ? built("It is a library, with an empty factory for Pi.")
    : design("stub", "Its factory is empty.", "Write it, or remove the file.");
}

function faultOf(source: Source, harness: Harness): Judgement | undefined {
  if (source.isOpaque) return source.fault;
  const byContract = [deadEvents(source, harness), absentFromPi(source), ...source.breaches];
  return allOf([
    source.fault,
    badImport(source, harness) ?? privateImport(source, harness) ?? lostExport(source, harness),
    ...byContract.map((fault) => fault && unlessNewer(fault, harness.pi)),
    ...hiddenClaims(source, harness),
    doubtfulImport(source),
  ]);
}

/** Pi's loader gives `undefined` for a name that a package lacks, so it fails only where it is used. */
function absentFromPi({ links }: Source): Judgement | undefined {
  for (const { specifier, names, line, to } of links) {
    const exported =
      to === "supplied" &&
      specifier.startsWith("@") &&
      contract().exports[specifier.replace(/^@[^/]+\//, "")];
    const absent = exported ? names.filter((name) => !exported.includes(name)) : [];
    const reason = `It imports ${absent.join(" and ")}, which ${specifier} does not export.`;
    if (absent.length > 0)
      return broken(
        "unknown-member",
        reason,
        "See Pi's CHANGELOG.md for what took its place.",
        line,
      );
  }
  return undefined;
}

/** A helper may load a package that is optional, and leave it to its caller to catch the failure. */
const isDoubtful = ({ risk, specifier }: Import): boolean =>
  risk === "unseen" && !specifier.startsWith(".");

function doubtfulImport({ links }: Source): Judgement | undefined {
  const link = links.find((one) => one.to === "nothing" && isDoubtful(one));
  if (!link) return undefined;
  const reason = `It may come to import ${link.specifier}, which is not installed, and audit cannot see whether it expects that.`;
  return unknown(
    "import-not-found",
    reason,
    "Declare and install it, unless it is optional.",
    link.line,
  );
}

/** It is as we wrote it, so a mismatch is the other file's doing. */
const isUntouched = (file: string, { files, records }: Harness) =>
  records.lock.get(file)?.base === files.text(file);

function badImport({ file, links }: Source, harness: Harness): Judgement | undefined {
  for (const link of links) {
    if (link.to === "nothing" && link.risk !== "caught" && !isDoubtful(link)) {
      const fault = broken("import-not-found", link.reason, link.next, link.line);
      return link.specifier.startsWith("@earendil-works/") ? unlessNewer(fault, harness.pi) : fault;
    }
    if (link.to !== "file" || isUntouched(file, harness)) continue;
    const name = absentName(link.names, harness.sourceOf(link.file));
    if (name)
      return broken(
        "export-not-found",
        `It imports ${name}, which ${link.file} does not export.`,
        "Correct the name.",
        link.line,
      );
  }
  return undefined;
}

/** What `update` would stop at. Until it has run, another release's runtime has other names. */
function privateImport(
  { file, links }: Source,
  { files, sourceOf }: Harness,
): Judgement | undefined {
  if (!links.some((link) => link.to === "file" && sourceOf(link.file).isReleased)) return undefined;
  const [found] = privateImports(file, files.text(file) ?? "");
  return found && broken("export-not-found", found.reason, found.next, found.line);
}

function lostExport(source: Source, harness: Harness): Judgement | undefined {
  if (!harness.records.lock.has(source.file)) return undefined;
  for (const importer of harness.sources) {
    const names = importer.links.flatMap((link) =>
      link.to === "file" && link.file === source.file ? link.names : [],
    );
    const name = isUntouched(importer.file, harness) && absentName(names, source);
    if (name)
      return broken(
        "export-not-found",
        `It no longer exports ${name}, which ${importer.file} imports.`,
        `Export ${name} again.`,
      );
  }
  return undefined;
}

const absentName = (names: string[], { exports }: Source) =>
  exports && names.find((name) => !exports.includes(name));

function deadEvents({ events, file }: Source, { records }: Harness): Judgement | undefined {
  const known = events.length > 0 ? piEvents() : [];
  // We never wrote such a handler, so in a file of ours it has taken the place of one that worked.
  const dead = events.filter(
    ({ name, isLeftOver }) => !known.includes(name) && (!isLeftOver || records.lock.has(file)),
  );
  if (dead.length === 0) return undefined;
  const names = [...new Set(dead.map(({ name }) => name))];
  const meant = names.map((name) =>
    FORMER_STARTS.test(name)
      ? "session_start"
      : name === "session_end"
        ? "session_shutdown"
        : nearest(name, known, 3),
  );
  const choices = new Set(meant.map((name) => name ?? "an event from Pi's docs/extensions.md"));
  const effect = dead.length > 1 ? "those handlers never run" : "that handler never runs";
  return broken(
    "dead-event",
    `Pi has no event ${names.join(" or ")}, so ${effect}.`,
    `Use ${[...choices].join(", and ")}.`,
    dead[0]?.line,
  );
}

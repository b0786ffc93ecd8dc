// A built file turns into a promise when the project moves on. Only what git shows is gone counts, so an example does not.
import path from "node:path";
import { isOutside } from "../../input/files.ts";
import { contextFiles } from "../../pi/resources.ts";
import { gitIgnores } from "../../project/git-ignores.ts";
import { repositoryTop } from "../../project/repository.ts";
import { names } from "../../runtime/shared/git.ts";
import { asRecord, strings } from "../../runtime/shared/narrow.ts";
import type { AuditWarning, Finding, Kind } from "../finding.ts";
import { askGit } from "../history.ts";
import { lineWith } from "../judgement.ts";
import type { Harness } from "../read/harness.ts";
import { runsOurs } from "../read/program.ts";
import { parseData } from "../read/yaml.ts";
import { fateOf } from "./gone-paths.ts";
import { goneTasks } from "./gone-tasks.ts";
import { type Reference, type Runner, referencesIn } from "./references.ts";

const INSTRUCTIONS: Kind[] = ["conventions", "expertise", "persona", "chain"];
/** Skills and prompts are often written for any project, and then speak of docs/ or PLAN.md in general. */
const IN_ANY_PROJECT = /^([\w-]+|\.github\/\w+)\/$|^[A-Z_]+\.md$/;
const TASKS: Record<Runner, string> = {
  script: "package script",
  make: "make target",
  just: "just recipe",
};

interface Mention extends Reference {
  file: string;
  /** Where a path may lead: from the root, or from the file. */
  places: string[];
}

export async function staleReferences(
  harness: Harness,
  findings: Finding[],
): Promise<AuditWarning[]> {
  const { files } = harness;
  if (!repositoryTop(files.root)) return [];
  const isIgnored = gitIgnores(files.root);
  const reported = new Set(findings.map((finding) => finding.path));
  // What git ignores is made or put there by each person. What the report lists has its own line.
  const mayBeThere = (place: string) =>
    files.shape(place) || reported.has(place) || isIgnored(`${place}/`);
  const mentions = mentionsIn(harness, findings).filter(({ places }) => !places.some(mayBeThere));
  if (mentions.length === 0) return [];

  // `S` marks a file that a sparse checkout leaves out.
  const index = names(await askGit(files.root, ["ls-files", "-zt"]));
  const tracked = index.map((entry) => entry.slice(2));
  const sparse = index.flatMap((entry) => (entry.startsWith("S") ? `${entry.slice(2)}/` : []));
  const named = new Set(mentions.flatMap(({ places }) => places));
  const isMentioned = (file: string) => named.has(file) || named.has(file.replace(/\/.*/, ""));
  const parts = new Set(
    tracked.filter((file) => !isMentioned(file)).flatMap((file) => file.split("/")),
  );
  const absent = mentions.filter(
    ({ name, runner, places }) =>
      !runner &&
      // A bare name may be that of a file in any folder.
      !parts.has(name.replace(/\/$/, "")) &&
      !sparse.some((file) => places.some((place) => file.startsWith(`${place}/`))),
  );
  const goneBy = (runner: Runner) =>
    goneTasks(
      files,
      runner,
      mentions.flatMap((one) => (one.runner === runner ? one.name : [])),
      tracked,
    );
  const [fates, script, make, just] = await Promise.all([
    fateOf(files, [...new Set(absent.flatMap(({ places }) => places))], tracked),
    goneBy("script"),
    goneBy("make"),
    goneBy("just"),
  ]);

  const warnings = new Map<string, AuditWarning>();
  function warn({ file, line }: Mention, what: string, advice: string): void {
    const message = `${file}:${line} names ${what}. ${advice}`;
    if (!warnings.has(file + what))
      warnings.set(file + what, { code: "stale-reference", message, path: file, line });
  }
  // As in "src/, lib/ or app/", of which the project may once have had one.
  const isFolderName = ({ name }: Mention) => /^[^/]+\/$/.test(name);
  const examples = absent.filter(
    (one) => isFolderName(one) && !one.places.some((place) => fates.has(place)),
  );
  const isAmongExamples = (mention: Mention) =>
    isFolderName(mention) &&
    examples.some(({ file, line }) => file === mention.file && line === mention.line);
  for (const mention of absent.filter((one) => !isAmongExamples(one))) {
    const place = mention.places.find((one) => fates.has(one));
    const to = place && fates.get(place);
    if (to) warn(mention, `${place}, which was renamed to ${to}`, "Use the new path.");
    else if (place) warn(mention, `${place}, which was deleted`, "Bring that line up to date.");
  }
  for (const mention of mentions) {
    const { runner, name } = mention;
    if (runner && { script, make, just }[runner].has(name))
      warn(mention, `the ${TASKS[runner]} ${name}, which is gone`, "Bring that line up to date.");
  }
  return [...warnings.values()];
}

function mentionsIn(harness: Harness, findings: Finding[]): Mention[] {
  const { files, programs, global, isIgnored } = harness;
  const working = findings.filter(({ status }) => status === "built" || status === "design");
  const ofKind = (kinds: Kind[]) =>
    working.filter(({ kind }) => kinds.includes(kind)).map((finding) => finding.path);
  const context = contextFiles(files, global.folder).filter((file) => !isOutside(file));
  const withTools = programs
    .filter((program) => program.sources[0]?.tools.length || runsOurs(program, "project-tools"))
    .map(({ entry }) => entry);

  const from = (file: string, references: Reference[], folders: string[]) =>
    references.flatMap((reference): Mention[] => {
      const places = folders
        .map((folder) => path.posix.join(folder, reference.name).replace(/\/$/, ""))
        .filter((place) => !isOutside(place));
      if (reference.runner) return [{ ...reference, file, places: [] }];
      return places.length > 0 ? [{ ...reference, file, places }] : [];
    });
  const textOf = (file: string) => files.text(file) ?? "";
  const inProse = (file: string) =>
    from(file, referencesIn(textOf(file)), [".", path.posix.dirname(file)]);
  return [
    ...[...context, ...ofKind(INSTRUCTIONS)].flatMap(inProse),
    ...ofKind(["skill", "prompt"])
      .flatMap(inProse)
      .filter(({ name }) => !IN_ANY_PROJECT.test(name)),
    ...withTools.flatMap((file) => from(file, referencesIn(onlyStrings(textOf(file))), ["."])),
    ...ofKind(["rules"]).flatMap((file) => from(file, guardedPaths(file, textOf(file)), ["."])),
  ].filter(({ file }) => !isIgnored(file) && !/\/(CHANGE|HISTORY)\w*\.md$/.test(file));
}

/** The string literals of a script, each on its own line. */
function onlyStrings(code: string): string {
  return code
    .split("\n")
    .map((line) =>
      /^\s*(\/\/|\/?\*|import\b)/.test(line) ? [] : (line.match(/(["'`]).*?\1/g) ?? []),
    )
    .map((literals) => literals.join(" ").replace(/["'`], ?["'`]|["'`] ["'`]/g, " "))
    .join("\n");
}

/** A secret ought to be gone, and what is disposable may be. */
function guardedPaths(file: string, text: string): Reference[] {
  const rules = asRecord(parseData(file, text).value);
  return ["readOnlyPaths", "addOnlyPaths", "noDeletePaths", "zeroAccessPaths"]
    .flatMap((key) =>
      strings(rules[key]).filter((glob) => key !== "zeroAccessPaths" || /\w\//.test(glob)),
    )
    .map((glob) => ({ name: glob.replace(/[^/]*[*?{[].*/, ""), line: lineWith(text, glob) ?? 1 }))
    .filter(({ name }) => /^[\w.]/.test(name));
}

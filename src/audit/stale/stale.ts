// A built file turns into a promise when the project moves on. Only what git shows is gone counts, so an example does not.
import path from "node:path";
import { gitIgnores } from "../../generate/project/git-ignores.ts";
import { repositoryTop } from "../../generate/project/repository.ts";
import { splitOnNul } from "../../shared/git.ts";
import type { Files } from "../../shared/input/files.ts";
import type { AuditWarning, Finding } from "../finding.ts";
import { askGit } from "../history.ts";
import type { Harness } from "../read/harness.ts";
import { fateOf } from "./gone-paths.ts";
import { goneTasks } from "./gone-tasks.ts";
import { type Mention, mentionsIn } from "./mentions.ts";
import type { Runner } from "./references.ts";

const TASKS: Record<Runner, string> = {
  script: "package script",
  make: "make target",
  just: "just recipe",
};

interface Stale extends Mention {
  what: string;
  advice?: string;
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

  const index = splitOnNul(await askGit(files.root, ["ls-files", "-zt"]));
  const tracked = index.map((entry) => entry.slice(2));
  // `S` marks a file that a sparse checkout leaves out.
  const sparse = index
    .filter((entry) => entry.startsWith("S"))
    .map((entry) => `${entry.slice(2)}/`);
  const isLeftOut = (place: string) => sparse.some((file) => file.startsWith(`${place}/`));
  const paths = mentions.filter(({ runner, places }) => !runner && !places.some(isLeftOut));
  const found = await Promise.all([
    stalePaths(files, paths, tracked),
    staleTasks(files, mentions, tracked),
  ]);

  const warnings = new Map<string, AuditWarning>();
  for (const { file, line, what, advice = "Bring that line up to date." } of found.flat()) {
    const message = `${file}:${line} names ${what}. ${advice}`;
    if (!warnings.has(file + what))
      warnings.set(file + what, { code: "stale-reference", message, path: file, line });
  }
  return [...warnings.values()];
}

async function stalePaths(files: Files, mentions: Mention[], tracked: string[]): Promise<Stale[]> {
  if (mentions.length === 0) return [];
  const inIndex = withFolders(tracked);
  // A bare name may be that of a file in any folder.
  const named = new Set(mentions.flatMap(({ places }) => places));
  const bareName = ({ name }: Mention) => name.replace(/\/$/, "");
  const bareNames = new Set(mentions.map(bareName));
  const elsewhere = new Set(
    [...inIndex]
      .filter((file) => bareNames.has(path.posix.basename(file)))
      .filter((file) => !named.has(file) && !named.has(file.replace(/\/.*/, "")))
      .map((file) => path.posix.basename(file)),
  );
  const absent = mentions.filter((mention) => !elsewhere.has(bareName(mention)));
  const fates = await fateOf(files, [...new Set(absent.flatMap(({ places }) => places))], inIndex);

  // As in "src/, lib/ or app/", of which the project may once have had one.
  const isFolderName = ({ name }: Mention) => /^[^/]+\/$/.test(name);
  const examples = absent.filter(
    (one) => isFolderName(one) && !one.places.some((place) => fates.has(place)),
  );
  const isAmongExamples = (mention: Mention) =>
    isFolderName(mention) &&
    examples.some(({ file, line }) => file === mention.file && line === mention.line);
  return absent.flatMap((mention): Stale[] => {
    const place = mention.places.find((one) => fates.has(one));
    if (!place || isAmongExamples(mention)) return [];
    const to = fates.get(place);
    if (!to) return [{ ...mention, what: `${place}, which was deleted` }];
    return [
      { ...mention, what: `${place}, which was renamed to ${to}`, advice: "Use the new path." },
    ];
  });
}

/** These files, and each folder above one. Unlike `foldersAbove` it stops at a known folder, which counts in a large index. */
function withFolders(tracked: string[]): Set<string> {
  const all = new Set<string>();
  for (const file of tracked)
    for (let place = file; !all.has(place); place = path.posix.dirname(place)) all.add(place);
  return all;
}

async function staleTasks(files: Files, mentions: Mention[], tracked: string[]): Promise<Stale[]> {
  const runners = Object.keys(TASKS) as Runner[];
  const found = await Promise.all(runners.map((one) => goneTasks(files, one, mentions, tracked)));
  const gone = new Set(found.flat());
  return mentions.flatMap((mention) => {
    const { runner, name } = mention;
    if (!runner || !gone.has(mention)) return [];
    return { ...mention, what: `the ${TASKS[runner]} ${name}, which is gone` };
  });
}

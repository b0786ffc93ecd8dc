// Which mentions name something that is gone. Only what git shows is gone counts, so an example does not.
// Git is asked about the named paths alone, so that the cost does not grow with the project.
import path from "node:path";
import { gitIgnores } from "../../generate/project/git-ignores.ts";
import { splitOnNul } from "../../shared/git.ts";
import type { Files } from "../../shared/input/files.ts";
import type { AuditWarning } from "../finding.ts";
import { askGit } from "../history.ts";
import { fateOf } from "./gone-paths.ts";
import { goneTasks } from "./gone-tasks.ts";
import type { Mention, Runner } from "./references.ts";

const TASKS: Record<Runner, string> = {
  script: "package script",
  make: "make target",
  just: "just recipe",
};

interface Stale extends Mention {
  what: string;
  advice?: string;
}

/** `history` tells `git log` which commits to look at. */
export async function goneReferences(
  files: Files,
  mentions: Mention[],
  history: string[],
): Promise<AuditWarning[]> {
  const isIgnored = gitIgnores(files.root);
  // What git ignores is made or put there by each person.
  const mayBeThere = (place: string) => files.shape(place) || isIgnored(`${place}/`);
  const paths = mentions.filter(({ runner, places }) => !runner && !places.some(mayBeThere));
  const found = await Promise.all([
    stalePaths(files, paths, history),
    staleTasks(files, mentions, history),
  ]);

  const warnings = new Map<string, AuditWarning>();
  for (const { file, line, what, advice = "Bring that line up to date." } of found.flat()) {
    const message = `${file}:${line} names ${what}. ${advice}`;
    if (!warnings.has(file + what))
      warnings.set(file + what, { code: "stale-reference", message, path: file, line });
  }
  return [...warnings.values()];
}

async function stalePaths(files: Files, mentions: Mention[], history: string[]): Promise<Stale[]> {
  const named = new Set(mentions.flatMap(({ places }) => places));
  const fates = await fateOf(files, [...named], history);
  const isGone = ({ places }: Mention) => places.some((place) => fates.has(place));
  const lineOf = ({ file, line }: Mention) => `${file}:${line}`;
  const lines = new Set(mentions.filter(isGone).map(lineOf));
  const suspects = mentions.filter((mention) => lines.has(lineOf(mention)));

  // A bare name may be that of a file in any folder.
  const bareName = ({ name }: Mention) => name.replace(/\/$/, "");
  const bareNames = suspects.map(bareName).filter((name) => !name.includes("/"));
  const elsewhere = new Set(
    [...withFolders(await trackedWithName(files, bareNames))]
      .filter((file) => !named.has(file) && !named.has(file.replace(/\/.*/, "")))
      .map((file) => path.posix.basename(file)),
  );
  const absent = suspects.filter((mention) => !elsewhere.has(bareName(mention)));

  // As in "src/, lib/ or app/", of which the project may once have had one.
  const isFolderName = ({ name }: Mention) => /^[^/]+\/$/.test(name);
  const withExamples = new Set(
    absent.filter((one) => isFolderName(one) && !isGone(one)).map(lineOf),
  );
  return absent.flatMap((mention): Stale[] => {
    const place = mention.places.find((one) => fates.has(one));
    if (!place || (isFolderName(mention) && withExamples.has(lineOf(mention)))) return [];
    const to = fates.get(place);
    if (!to) return [{ ...mention, what: `${place}, which was deleted` }];
    return [
      { ...mention, what: `${place}, which was renamed to ${to}`, advice: "Use the new path." },
    ];
  });
}

/** The tracked files that may have one of these names, or lie in a folder that does. */
async function trackedWithName({ root }: Files, names: string[]): Promise<string[]> {
  if (names.length === 0) return [];
  const pathspecs = [...new Set(names)].map((name) => `*${name.replace(/[[\]]/g, "?")}*`);
  return splitOnNul(await askGit(root, ["ls-files", "-z", "--", ...pathspecs]));
}

/** These files, and each folder above one. Unlike `foldersAbove` it stops at a known folder, which counts in a large index. */
function withFolders(tracked: string[]): Set<string> {
  const all = new Set<string>();
  for (const file of tracked)
    for (let place = file; !all.has(place); place = path.posix.dirname(place)) all.add(place);
  return all;
}

async function staleTasks(files: Files, mentions: Mention[], history: string[]): Promise<Stale[]> {
  const runners = Object.keys(TASKS) as Runner[];
  const found = await Promise.all(runners.map((one) => goneTasks(files, one, mentions, history)));
  const gone = new Set(found.flat());
  return mentions.flatMap((mention) => {
    const { runner, name } = mention;
    if (!runner || !gone.has(mention)) return [];
    return { ...mention, what: `the ${TASKS[runner]} ${name}, which is gone` };
  });
}

// Which mentions name something that is gone. Only what git shows is gone counts, so an example does not.
// Git is asked about the named paths alone, so that the cost does not grow with the project.

import path from "node:path";
import { gitIgnores } from "../../generate/project/git-ignores.ts";
import { splitOnNul } from "../../shared/git.ts";
import { groupBy } from "../../shared/group-by.ts";
import { isScript } from "../../shared/input/script.ts";
import type { AuditWarning } from "../finding.ts";
import { editing, type TextEdit } from "../fix/fix.ts";
import { type History, incomplete, unanswered } from "../history.ts";
import { fateOf, type Repository } from "./gone-paths.ts";
import { goneTasks } from "./gone-tasks.ts";
import type { Mention, Runner } from "./references.ts";

const TASKS: Record<Runner, string> = {
  script: "package script",
  make: "make target",
  just: "just recipe",
};

const CHECK = "The search for stale references";
/** They go to git on one command line. */
const MOST_PATHS = 4000;

interface Stale extends Mention {
  what: string;
  /** Of a rename: the path that it had, and the one that it has now. */
  from?: string;
  to?: string;
}

export async function goneReferences(
  repository: Repository,
  mentions: Mention[],
): Promise<AuditWarning[]> {
  const { files, git } = repository;
  const isIgnored = gitIgnores(files.root);
  // What git ignores is made or put there by each person.
  const mayBeThere = (place: string) => files.shape(place) || isIgnored(`${place}/`);
  const paths = mentions.filter(({ runner, places }) => !runner && !places.some(mayBeThere));
  const named = [...new Set(paths.flatMap(({ places }) => places))];
  const gaps: AuditWarning[] = [];
  const orGap = <Item>(work: Promise<Item[]>) =>
    work.catch((error): Item[] => {
      gaps.push(unanswered(CHECK, error));
      return [];
    });
  const found = await Promise.all([
    orGap(stalePaths(repository, paths, new Set(named.slice(0, MOST_PATHS)))),
    orGap(staleTasks(repository, mentions)),
  ]);
  if (named.length > MOST_PATHS)
    gaps.push(
      incomplete(CHECK, `it looks up ${MOST_PATHS} paths. Leave some files out with audit.ignore.`),
    );
  const needsHistory = paths.length > 0 || mentions.some(({ runner }) => runner);
  if (needsHistory && (await orGap(shallowness(git))).includes("true"))
    gaps.push(incomplete(CHECK, "this clone is shallow. Run `git fetch --unshallow`."));

  const groups = groupBy(found.flat(), ({ file, what }) => file + what).values();
  return [...[...groups].flatMap(warningOf), ...gaps.slice(0, 1)];
}

const shallowness = async (git: History): Promise<string[]> =>
  (await git.ask(["rev-parse", "--is-shallow-repository"])).split("\n");

/** The mentions of one thing in one file. */
function warningOf(group: Stale[]): AuditWarning[] {
  return group.slice(0, 1).map(({ file, line, what, to }) => {
    const edits = group.flatMap(renaming);
    return {
      code: "stale-reference",
      message: `${file}:${line} names ${what}. ${to ? "Use the new path." : "Bring that line up to date."}`,
      path: file,
      line,
      fix: edits.length === group.length ? editing(file, edits) : undefined,
    };
  });
}

/** The new path, written from where the old one was. */
function renaming({ file, line, name, places, to, from = "" }: Stale): TextEdit[] {
  // In code, a path may be put together from parts.
  if (!to || isScript(file)) return [];
  const isFromFile =
    path.posix.join(".", name).replace(/\/$/, "") !== from && places.includes(from);
  const fresh = isFromFile ? path.posix.relative(path.posix.dirname(file), to) : to;
  const start = name.startsWith("./") && !fresh.startsWith("../") ? "./" : "";
  return [{ line, from: name, to: start + fresh + (name.endsWith("/") ? "/" : "") }];
}

async function stalePaths(
  repository: Repository,
  mentions: Mention[],
  named: Set<string>,
): Promise<Stale[]> {
  const fates = await fateOf(repository, [...named]);
  const isGone = ({ places }: Mention) => places.some((place) => fates.has(place));
  const lineOf = ({ file, line }: Mention) => `${file}:${line}`;
  const lines = new Set(mentions.filter(isGone).map(lineOf));
  const suspects = mentions.filter((mention) => lines.has(lineOf(mention)));

  // A bare name may be that of a file in any folder.
  const bareName = ({ name }: Mention) => name.replace(/\/$/, "");
  const bareNames = suspects.map(bareName).filter((name) => !name.includes("/"));
  const elsewhere = new Set(
    [...withFolders(await trackedWithName(repository.git, bareNames))]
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
    return [{ ...mention, what: `${place}, which was renamed to ${to}`, from: place, to }];
  });
}

/** The tracked files that may have one of these names, or lie in a folder that does. */
async function trackedWithName(git: History, names: string[]): Promise<string[]> {
  if (names.length === 0) return [];
  const pathspecs = [...new Set(names)].map((name) => `*${name.replace(/[[\]]/g, "?")}*`);
  return splitOnNul(await git.ask(["ls-files", "-z", "--", ...pathspecs]));
}

/** These files, and each folder above one. Unlike `foldersAbove` it stops at a known folder, which counts in a large index. */
function withFolders(tracked: string[]): Set<string> {
  const all = new Set<string>();
  for (const file of tracked)
    for (let place = file; !all.has(place); place = path.posix.dirname(place)) all.add(place);
  return all;
}

async function staleTasks(repository: Repository, mentions: Mention[]): Promise<Stale[]> {
  const runners = Object.keys(TASKS) as Runner[];
  const found = await Promise.all(runners.map((one) => goneTasks(repository, one, mentions)));
  const gone = new Set(found.flat());
  return mentions.flatMap((mention) => {
    const { runner, name } = mention;
    if (!runner || !gone.has(mention)) return [];
    return { ...mention, what: `the ${TASKS[runner]} ${name}, which is gone` };
  });
}

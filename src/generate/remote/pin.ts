// Decides which commit of a team's repository a run uses, and fetches it only if the project lacks it.
import { UserError } from "../../shared/errors.ts";
import { ANSWERS, FETCHED_MODULES, MODULES_LOCK } from "../../shared/paths.ts";
import type { Catalog, Pinned } from "../modules/catalog.ts";
import { filesWith } from "../modules/module-files.ts";
import { openDisk } from "../plan/disk.ts";
import { catalogWith } from "../team-modules.ts";
import { FetchFailed, NoSuchRef, withFetched } from "./fetch.ts";
import { parseModulesLock } from "./modules-lock.ts";
import { pickModules } from "./pick.ts";
import { labelOf, parseSource, type Source, short } from "./source.ts";

export interface Wanted {
  from: string;
  /** `fromCommit` of the same answers. */
  commit?: unknown;
  /** The answers file that names it. Absent for `--from`, which moves the pin. */
  file?: string;
}

export interface Access {
  /** The modules that this run may install. */
  needs: string[] | "any";
  /** Git may ask for a password. */
  mayPrompt: boolean;
  /** Called before the network is used. It throws if that is not allowed. */
  beforeFetch(from: string): void;
}

export async function pinnedCatalog(
  root: string,
  wanted: Wanted,
  access: Access,
): Promise<Catalog> {
  const source = parseSource(wanted.from, wanted.file ? `${wanted.file}  from:` : "--from");
  const disk = openDisk(root);
  const [kept, whole] = [MODULES_LOCK, FETCHED_MODULES].map((file) =>
    parseModulesLock(disk.read(file)?.text),
  );
  const commit = pinOf(wanted, source, kept);
  for (const pinned of [whole, kept]) {
    if (pinned?.from !== source.from || pinned.commit !== (commit ?? source.ref)) continue;
    const catalog = catalogOf(pinned, source);
    if (!lacksAny(access.needs, pinned, catalog)) return catalog;
  }
  return catalogOf(await fetchPinned(source, commit, access), source);
}

/** A module that is not here keeps its name, so that `list` shows it and a template may ask whether it is installed. */
function catalogOf(pinned: Pinned, source: Source): Catalog {
  const label = labelOf(source, pinned.commit);
  const absent = pinned.others.map(
    (name) => [`${name}/module.yaml`, "summary: the team's, and fetched when you add it"] as const,
  );
  const files = filesWith(label, new Map([...pinned.files, ...absent]));
  return { ...catalogWith(label, files), from: source.from, pinned };
}

function lacksAny(needs: Access["needs"], { others }: Pinned, { modules }: Catalog): boolean {
  const needed = new Set(needs === "any" ? others : needs.map((name) => name.trim().toLowerCase()));
  for (const name of needed)
    for (const need of modules.find((module) => module.name === name)?.needs ?? [])
      needed.add(need);
  return others.some((name) => needed.has(name));
}

/** Undefined if the ref is to be looked up. */
function pinOf({ commit, file }: Wanted, { from }: Source, kept?: Pinned): string | undefined {
  if (!file) return undefined;
  if (commit === undefined || commit === null) return kept?.from === from ? kept.commit : undefined;
  if (typeof commit !== "string" || !/^[0-9a-f]{40}$/.test(commit))
    throw new UserError(
      `${file}  fromCommit: is not a commit's 40 digits. Correct it, or remove it.`,
    );
  // Someone has edited `from`, and the commit beside it is still that of the old one.
  const isStale = file === ANSWERS && kept?.commit === commit && kept.from !== from;
  return isStale ? undefined : commit;
}

async function fetchPinned(
  source: Source,
  pin: string | undefined,
  access: Access,
): Promise<Pinned> {
  access.beforeFetch(source.from);
  try {
    return await withFetched(
      { ...source, ref: pin ?? source.ref },
      access.mayPrompt,
      ({ commit, tree }) => ({
        from: source.from,
        commit,
        others: [],
        files: pickModules(tree, labelOf(source, commit)),
      }),
    );
  } catch (error) {
    if (!(error instanceof FetchFailed)) throw error;
    throw new UserError(
      (pin ? pinFailure(error, source, pin) : refFailure(error, source)).join("\n"),
    );
  }
}

const quoted = ({ message }: FetchFailed): string => message.replace(/^/gm, "  ");

function refFailure(error: FetchFailed, { url, ref }: Source): string[] {
  if (!(error instanceof NoSuchRef))
    return [
      `${url}  could not be fetched:`,
      quoted(error),
      `Check the URL, the network and your access: \`git ls-remote ${url}\` must work.`,
    ];
  return [
    ref
      ? `${url}  has no branch, tag or commit ${ref}. \`git ls-remote ${url}\` lists its names.`
      : `${url}  has no default branch. Name a branch, tag or commit after #.`,
  ];
}

function pinFailure(error: FetchFailed, { url, from }: Source, pin: string): string[] {
  const lack = `${MODULES_LOCK}  lacks a module that is needed here, as the pinned commit ${short(pin)} has it`;
  const restore = "Restore that file from git if it was changed";
  return error instanceof NoSuchRef
    ? [
        `${lack}, and ${url} does not have that commit.`,
        `${restore}, or move the pin: npx create-harness update --from ${from}`,
      ]
    : [
        `${lack}, and ${url} could not be fetched:`,
        quoted(error),
        `${restore}, or run this again where \`git ls-remote ${url}\` works.`,
      ];
}

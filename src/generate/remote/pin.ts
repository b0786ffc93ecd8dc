// Decides which commit of a team's repository a run uses, and fetches it only if the project lacks it.
import { UserError } from "../../shared/errors.ts";
import { ANSWERS, MODULES_LOCK } from "../../shared/paths.ts";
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
  const kept = parseModulesLock(openDisk(root).read(MODULES_LOCK)?.text);
  const commit = pinOf(wanted, source, kept);
  const isKept = kept?.from === source.from && kept.commit === (commit ?? source.ref);
  const pinned = isKept ? kept : await fetchPinned(source, commit, access);
  const label = labelOf(source, pinned.commit);
  return { ...catalogWith(label, filesWith(label, pinned.files)), from: source.from, pinned };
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
  const lack = `${MODULES_LOCK}  is missing, changed or of another commit than the pinned ${short(pin)}`;
  const restore = "Restore that file from git";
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

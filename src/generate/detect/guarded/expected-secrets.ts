// The files of secrets that git's ignore rules name. They are closed before they exist, since each teammate makes their own.
import path from "node:path";
import { globRegExp, isGlob } from "../../../guard/rules/glob.ts";
import { isCheapGlob } from "../../../guard/rules/limits.ts";
import { matchPath } from "../../../guard/rules/paths.ts";
import { placeAt } from "../../../runtime/project/place.ts";
import { isTestOrExample } from "../side-folders.ts";
import type { Evidence, GitLine } from "./evidence.ts";
import { except, fromGitPattern, type Guarded, withFewLines } from "./globs.ts";
import {
  ALREADY_CLOSED,
  ALREADY_OPEN,
  CREDENTIALS,
  DEBUG_KEYSTORE,
  ENV_FILE,
  EXAMPLE_NAME,
  FOR_TESTS,
  isOneOf,
  MAYBE_KEY,
  SETTINGS,
} from "./secret-kinds.ts";

const SECRET_FOLDER = /^(\.kube|\.?secrets)$/i;
const PUBLIC_PART = /(^|[._-])(ca|ca-?certs?|certs?|chain|fullchain|pub(lic)?|trust\w*)[._-]/i;
/** A wider rule, such as `.env*` or `.*`, may ignore these without naming them. */
const OFTEN_IGNORED = [".envrc", ".npmrc"];
/** A pattern that needs more lines of exceptions than this is not about secrets here. */
const MOST_EXCEPTIONS = 12;

/** `secret` are the files that get no exception, even if they are committed. */
export function expectedSecrets(
  evidence: Evidence,
  secret: string[],
): { lines: Guarded[]; covers(file: string): boolean } {
  const named = evidence.linesOf("ignore").flatMap(secretsNamedBy);
  const caught = OFTEN_IGNORED.flatMap((glob) => {
    const source = evidence.ignores(glob)?.source;
    return source && !named.some((line) => line.glob.endsWith(glob)) ? { glob, source } : [];
  });
  const wanted = [...named, ...caught].filter(({ glob }) => isCheapGlob(glob));
  if (wanted.length === 0) return { lines: [], covers: () => false };

  const place = placeAt(evidence.files.root);
  const coveredBy = (globs: string[]) => (file: string) =>
    !!matchPath(globs, `${place.root}/${file}`, place);
  const harmless = filesNamedLike(wanted, evidence).filter(
    (file) => !secret.includes(file) && isHarmless(file, evidence),
  );
  const usable = wanted.filter(
    ({ glob }) => withFewLines(harmless.filter(coveredBy([glob]))).length <= MOST_EXCEPTIONS,
  );
  // Drop a path that a wildcard already covers, as `*.key` covers `./age.key`.
  const byWildcard = coveredBy(
    usable.map(({ glob }) => glob).filter((glob) => /^\*[^/]*$/.test(glob)),
  );
  const kept = usable.filter(({ glob }) => isGlob(glob) || !byWildcard(glob));
  const globs = kept.map(({ glob }) => glob);
  const debug = kept
    .filter(({ glob }) => globRegExp(path.posix.basename(glob)).test(DEBUG_KEYSTORE))
    .map(({ source }) => ({ glob: DEBUG_KEYSTORE, source }));
  const exceptions = [...debug, ...withFewLines(harmless.filter(coveredBy(globs)))].map(except);
  const lines = [...kept, ...exceptions];
  return { lines, covers: coveredBy(lines.map(({ glob }) => glob)) };
}

function secretsNamedBy({ text, file, folder }: GitLine): Guarded[] {
  if (text.startsWith("!") || isTestOrExample(text)) return [];
  const pattern = text.replace(/\/\*{1,2}$/, "/");
  const name = path.posix.basename(pattern).replace(/\[(\w)\w*\]/g, "$1");
  const samples = ["", "x"].map((any) => name.replaceAll("*", any));
  const isSecret = (sample: string) =>
    SECRET_FOLDER.test(sample) ||
    (!pattern.endsWith("/") && isOneOf([...SETTINGS, ...CREDENTIALS, MAYBE_KEY], sample));
  const isLeft = (sample: string) =>
    sample === DEBUG_KEYSTORE || isOneOf([EXAMPLE_NAME, FOR_TESTS, PUBLIC_PART], `.${sample}`);
  const isSettled = name.startsWith(".env.") || ALREADY_CLOSED.test(name);
  if (isSettled || !samples.some(isSecret) || samples.some(isLeft)) return [];
  return [{ glob: fromGitPattern(pattern, folder), source: file }];
}

/** The files that have the last name of one of these globs, or lie in a folder that has. */
function filesNamedLike(lines: Guarded[], { files, folders }: Evidence): string[] {
  const names = lines.map(({ glob }) => globRegExp(path.posix.basename(glob)).source);
  const pattern = new RegExp(names.join("|"));
  const inFolders = folders
    .filter((folder) => folder.split("/").some((name) => pattern.test(name)))
    .flatMap((folder) => files.namesIn(folder).map((name) => `${folder}/${name}`));
  return [...new Set([...files.named(pattern), ...inFolders])];
}

/** What the default rules close is decided elsewhere, and must get no exception here. */
function isHarmless(file: string, evidence: Evidence): boolean {
  const name = path.posix.basename(file);
  const isDecided = isOneOf([ENV_FILE, ALREADY_CLOSED], name) && !ALREADY_OPEN.test(name);
  if (isDecided || name === DEBUG_KEYSTORE) return false;
  return evidence.files.isTracked(file) || (EXAMPLE_NAME.test(name) && evidence.isKept(file));
}

// Finds files of secrets, and the committed files that the guard's own `.env.*` would close for nothing.
import path from "node:path";
import { findSecrets } from "../../runtime/rules/secrets.ts";
import { isMadeUp } from "../side-folders.ts";
import type { Evidence } from "./evidence.ts";
import { except, fromGitPattern, type Guarded, literal, namesakes } from "./globs.ts";

const ENV_FILE = /^\.env(\..+)?$/;
const CREDENTIALS =
  /^(\.dev\.vars|\.netrc|\.pgpass|master\.key|id_(rsa|ecdsa|ed25519)|\.?(secrets?|credentials)\.(json|ya?ml|toml)|(service[_-]?account|client_secret)[\w.-]*\.json)$/i;
const SECRET_ENDING = /\b\.(env|p12|pfx|secret\.exs)$/i;
/** A certificate or a slide deck may have such a name too. */
const MAYBE_KEY = /\.(pem|key)$/i;
export const SECRET_NAMES = [ENV_FILE, CREDENTIALS, SECRET_ENDING, MAYBE_KEY];

/** The rules template opens these itself. */
const ALREADY_OPEN = /^\.env\.((.*\.)?example|sample|template)$/;
const BLANK_FORM = /(^|[._-])(example|sample|template|tpl|dist|defaults?|schema)([._-]|$)/i;
const FOR_TESTS = /[._-](test(s|ing)?|ci|e2e|cypress)([._-]|$)/i;
const FOR_DEVELOPMENT = /[._-](dev|development|docker)([._-]|$)/i;
/** Where people put their own keys, even if the file is committed. */
const PERSONAL = /^\.env$|\.local$/;
const SET_SECRET = /^[^#=\n]*(KEY|SECRET|TOKEN|PASS|PWD|CREDENTIAL)\w*[ \t]*=[ \t]*["']?[^\s"'$]/im;
const MOST_READ = 100;

export function findSecretFiles(evidence: Evidence): Guarded[] {
  const { files } = evidence;
  const nameOf = (file: string) => path.posix.basename(file);
  const envFiles = evidence
    .named(ENV_FILE)
    .filter((file) => !ALREADY_OPEN.test(nameOf(file)))
    .slice(0, MOST_READ);
  const open = envFiles.filter((file) => isFixture(file, evidence));

  const isPrivate = (file: string) =>
    !files.isTracked(file) && !isMadeUp(file) && !BLANK_FORM.test(nameOf(file));
  const keys = evidence.named(MAYBE_KEY).filter(isPrivate).slice(0, MOST_READ);
  const closed = [
    ...envFiles.filter((file) => !open.includes(file)),
    ...evidence.named(CREDENTIALS, SECRET_ENDING).filter(isPrivate),
    ...keys.filter((file) => evidence.head(file).includes("PRIVATE KEY")),
  ];
  const present = namesakes(closed).map(({ glob, source }) =>
    // The template closes these at any depth already.
    ENV_FILE.test(source) ? { glob: literal(source), source } : { glob, source },
  );
  const isNew = ({ glob }: Guarded) => !closed.some((file) => nameOf(file) === nameOf(glob));
  return [...present, ...expectedIn(evidence).filter(isNew), ...namesakes(open).map(except)];
}

function isFixture(file: string, evidence: Evidence): boolean {
  const name = path.posix.basename(file);
  if (BLANK_FORM.test(name)) return evidence.isKept(file);
  if (!evidence.files.isTracked(file)) return false;
  if (isMadeUp(path.posix.dirname(file))) return true;
  if (PERSONAL.test(name)) return false;
  if (FOR_TESTS.test(name)) return true;
  const text = evidence.files.text(file);
  return findSecrets(text).length === 0 && (FOR_DEVELOPMENT.test(name) || !SET_SECRET.test(text));
}

/** The files of secrets that .gitignore names outright, unless one of that name is committed. */
function expectedIn(evidence: Evidence): Guarded[] {
  const committed = evidence
    .named(CREDENTIALS, SECRET_ENDING)
    .filter((file) => evidence.files.isTracked(file));
  return evidence.linesOf("ignore").flatMap(({ text, file, folder }) => {
    const name = path.posix.basename(text);
    const isPlain = !/^!|[*?[]|\/$/.test(text) && !FOR_TESTS.test(`.${name}`);
    if (!isPlain || !(CREDENTIALS.test(name) || SECRET_ENDING.test(name))) return [];
    if (committed.some((other) => path.posix.basename(other) === name)) return [];
    return { glob: fromGitPattern(text, folder), source: file };
  });
}

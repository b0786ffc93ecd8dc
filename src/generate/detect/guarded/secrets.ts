// Finds files of secrets, and harmless committed files that the guard's default rules would close.
import path from "node:path";
import { findSecrets } from "../../../guard/masks/secrets.ts";
import { isTestOrExample } from "../side-folders.ts";
import type { Evidence } from "./evidence.ts";
import { expectedSecrets } from "./expected-secrets.ts";
import { except, foldedByName, type Guarded, literal, withFewLines } from "./globs.ts";
import {
  ALREADY_CLOSED,
  ALREADY_OPEN,
  ANY_NAME,
  CREDENTIALS,
  DEBUG_KEYSTORE,
  ENV_FILE,
  EXAMPLE_NAME,
  FOR_TESTS,
  holdsSecret,
  KEY_TEXT,
  PERSONAL_ENV,
  SET_SECRET,
  SETTINGS,
} from "./secret-kinds.ts";

export const SECRET_NAMES = [ENV_FILE, ...SETTINGS, ...CREDENTIALS, ALREADY_CLOSED];

const FOR_DEVELOPMENT = /[._-](dev|development|docker)([._-]|$)/i;
const MOST_READ = 100;

const nameOf = (file: string) => path.posix.basename(file);
const isSample = (file: string) => isTestOrExample(file) || EXAMPLE_NAME.test(nameOf(file));

export function findSecretFiles(evidence: Evidence): Guarded[] {
  const envFiles = evidence
    .named(ENV_FILE)
    .filter((file) => !ALREADY_OPEN.test(nameOf(file)))
    .slice(0, MOST_READ);
  const open = envFiles.filter((file) => isFixture(file, evidence));
  // The template closes these at any depth already.
  const closedEnv = foldedByName(envFiles.filter((file) => !open.includes(file))).map(
    ({ glob, source }) => ({ glob: ENV_FILE.test(source) ? literal(source) : glob, source }),
  );

  const present = presentSecrets(evidence);
  const expected = expectedSecrets(evidence, present);
  const fixtures = evidence
    .named(ALREADY_CLOSED)
    .filter((file) => isSample(file) && evidence.files.isTracked(file));
  return [
    ...closedEnv,
    ...expected.lines,
    ...foldedByName(present.filter((file) => !expected.covers(file))),
    ...[...withFewLines(fixtures), ...foldedByName(open)].map(except),
  ];
}

function presentSecrets(evidence: Evidence): string[] {
  const { files } = evidence;
  const isReal = (file: string) =>
    !isSample(file) && nameOf(file) !== DEBUG_KEYSTORE && !ENV_FILE.test(nameOf(file));
  const settings = evidence
    .named(...SETTINGS)
    .filter(isReal)
    .slice(0, MOST_READ);
  const unnamed = [...files.onDisk(ANY_NAME), ".kube/config"]
    .filter((file) => !files.isTracked(file) && isReal(file))
    // Those that git ignores first, since before the first commit every file is untracked.
    .sort((a, b) => +evidence.isKept(a) - +evidence.isKept(b))
    .slice(0, MOST_READ);
  const found = [
    ...evidence.named(...CREDENTIALS).filter((file) => isReal(file) && !files.isTracked(file)),
    ...settings.filter(
      (file) => evidence.isPrivate(file) || holdsSecret(evidence.files.head(file)),
    ),
    ...unnamed.filter((file) => KEY_TEXT.test(evidence.files.head(file))),
  ];
  return [...new Set(found)];
}

function isFixture(file: string, evidence: Evidence): boolean {
  const name = nameOf(file);
  if (EXAMPLE_NAME.test(name)) return evidence.isKept(file);
  if (!evidence.files.isTracked(file)) return false;
  if (isTestOrExample(path.posix.dirname(file))) return true;
  if (PERSONAL_ENV.test(name)) return false;
  if (FOR_TESTS.test(name)) return true;
  const text = evidence.files.text(file);
  return findSecrets(text).length === 0 && (FOR_DEVELOPMENT.test(name) || !SET_SECRET.test(text));
}

// Finds database files: those on the disk, and those that .gitignore expects.
import path from "node:path";
import { globRegExp } from "../../../guard/rules/glob.ts";
import { isTestOrExample } from "../side-folders.ts";
import type { Evidence, GitLine } from "./evidence.ts";
import { braces, except, fromGitPattern, type Guarded, literal, siblings } from "./globs.ts";

export const DATABASE = /\.(db|sqlite3?|duckdb)$/i;

/** What Windows and editors leave about, and what tests and caches make again. */
const NOT_DATA =
  /thumbs(_vista)?\.db$|\.vc\.db$|(^|[/._-])(test(s|ing)?|te?mp|scratch|cache|coverage)[/._\d-]|(^|\/)\.(vs|idea|vscode)\//i;
const SCRATCH_FOLDERS = "{test,tests,tmp,node_modules,.venv,.*cache}";
const SCRATCH_NAMES = "{test*,*[._-]test*,tmp*,Thumbs}";

export function findDatabases(evidence: Evidence): Guarded[] {
  const expected = evidence.linesOf("ignore").flatMap((line) => expectedBy(line, evidence));
  const patterns = expected.map(({ glob }) => globRegExp(glob.replace(/^\.\/|\*\*\//g, "")));
  const present = evidence
    .named(DATABASE)
    .filter((file) => !isScratch(file) && !patterns.some((pattern) => pattern.test(file)));
  const listed =
    present.length > 3
      ? siblings(present)
      : present.map((file) => ({ glob: literal(file), source: file }));
  return [...expected, ...scratchUnder(expected), ...listed];
}

const isScratch = (file: string): boolean => NOT_DATA.test(file) || isTestOrExample(file);

function expectedBy({ text, file, folder, heading }: GitLine, { files }: Evidence): Guarded[] {
  // `*.sqlite3*` takes in the journal too, which the guard covers by itself.
  const pattern = text.replace(/\*$/, "");
  if (text.startsWith("!") || !DATABASE.test(pattern) || isScratch(pattern)) return [];
  // The usual .gitignore for Python has this section, whether or not the project uses Django.
  const isBoilerplate = /django stuff/i.test(heading) && files.named(/^manage\.py$/i).length === 0;
  return isBoilerplate ? [] : [{ glob: fromGitPattern(pattern, folder), source: file }];
}

/** `*.db` also matches what a test makes and deletes. */
function scratchUnder(expected: Guarded[]): Guarded[] {
  const wild = expected.filter(({ glob }) => path.posix.basename(glob).startsWith("*"));
  const source = wild[0]?.source;
  if (!source) return [];
  const endings = braces([...new Set(wild.map(({ glob }) => path.posix.extname(glob).slice(1)))]);
  const globs = [`${SCRATCH_NAMES}.${endings}`, `**/${SCRATCH_FOLDERS}/**/*.${endings}`];
  return globs.map((glob) => except({ glob, source }));
}

import type { Answers } from "../answers/schema.ts";
import type { Folder } from "./folder.ts";

const DATABASE = /\.(db|sqlite3?|duckdb)$/i;
const NOT_DATA = /(^|\/)(thumbs\.db$|(tests?|fixtures|testdata)\/)/i;
const SECRETS = /(^|\/)\.env(\.(?!(.*\.)?(example|sample|template|dist|defaults)$).+)?$/i;
const MIGRATIONS = /(^|\/)(migrations|db\/migrate|alembic\/versions)$/;
const LOCK_FILE =
  /^((uv|poetry|pdm|Pipfile|yarn|bun|deno|Cargo|Gemfile|composer|flake)\.lock|bun\.lockb|package-lock\.json|pnpm-lock\.yaml|go\.sum)$/;

/** The paths worth guarding, at the root and one folder down. */
export function detectGuarded(folder: Folder): Answers["guard"] {
  const top = folder.folders();
  const files = ["", ...top].flatMap((name) => folder.files(name));
  const folders = [...top, ...top.flatMap((name) => folder.folders(name))];
  const found = {
    noDelete: files.filter((file) => DATABASE.test(file) && !NOT_DATA.test(file)),
    readOnly: files.filter((file) => LOCK_FILE.test(file)),
    addOnly: folders.filter((name) => MIGRATIONS.test(name)).map((name) => `${name}/`),
    noAccess: files.filter((file) => SECRETS.test(file)),
  };
  const lists = Object.entries(found).filter(([, paths]) => paths.length > 0);
  return lists.length
    ? Object.fromEntries(lists.map(([rule, paths]) => [rule, paths.map(asGlob)]))
    : undefined;
}

/** Rules are globs, so a character that a glob would act on becomes "any one character". */
const asGlob = (file: string): string => file.replace(/^[!~]|[*[\]{}\\]/g, "?");

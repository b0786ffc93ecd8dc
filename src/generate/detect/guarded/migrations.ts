// Finds folders of database migrations. A folder's name is not enough: it must hold migrations, and not code or docs about them.
import path from "node:path";
import { escapeRegExp, globRegExp } from "../../../guard/rules/glob.ts";
import { groupBy } from "../../../shared/group-by.ts";
import { folderOf } from "../project-files.ts";
import { DOCS, isTestOrExample } from "../side-folders.ts";
import { globsOf, ofAllStacks, patternOf, STACKS } from "../stacks.ts";
import type { Evidence } from "./evidence.ts";
import { except, folders, type Guarded, siblings } from "./globs.ts";

const MARKERS: [marker: string, folder: string][] = [
  ["atlas.sum", "."],
  ["sqitch.plan", "deploy"],
  ...STACKS.flatMap(({ files }) => files?.migrationMarkers ?? []),
];
const NUMBERED_SQL = /^(V\d[\d._]*__|0*1[_-]|\d{12,}[_-]).*\.sql$/;

/** Only a migration tool writes such names, so they count in a folder of any name. */
export const MIGRATION_SIGNS = [
  NUMBERED_SQL,
  ...MARKERS.map(([marker]) => new RegExp(`^${escapeRegExp(path.posix.basename(marker))}$`)),
];

const NAMED_FOR_IT =
  /^([^/]*migrations?([._-][^/]*)?|([^/]*[_-])?migrate|evolutions|change(log|set)s?|liquibase|flyway)$/i;
const MAY_BE_NAMED_FOR_IT = /migrat|evolutions|change(log|set)|liquibase|flyway/i;
const TOOLS_OWN = /(^|\/)(seed(s|ers)?|queries|templates?|generators?|\.[^/]+)(\/|$)/i;

/** `0001_initial`, `V2__users`, `m20240101_init`, `Version20240101`, `v283`, `Migration_3`. */
const NUMBERED = /^_?(\d|[mvu]_?\d|(version|migration|change(log|set))[_-]?\d)/i;
const SCRIPT = new RegExp(`\\.(${patternOf("migrations", "{sql,cql,clj,edgeql}")})$`, "i");
const MIGRATION_TEXTS = ofAllStacks(({ files }) => files?.migrationText);
const MOST_READ = 100;
const CHANGELOG = /\.(xml|ya?ml|json)$/i;

/** Rewritten with each new migration, by the tool or by hand, even where the name looks like a migration's. */
const REWRITTEN = /master|^(db\.)?changelog\.\w+$|^(schema|structure|current|latest)\.sql$|^R__/i;
/** Nobody edits these, so they need no exception. */
const INERT = /^(__init__\.py|\.(git)?keep|\.DS_Store)$/;
/** The same in every folder, so one line serves them all. */
const EDITABLE_ANYWHERE = globsOf("besideMigrations");
const MOST_EXCEPTIONS = 6;

interface Migrations {
  folder: string;
  /** The files in it that are no migrations. */
  editable: string[];
}

export function findMigrations(evidence: Evidence): { roots: string[]; globs: Guarded[] } {
  const candidates = candidatesIn(evidence);
  const found: Migrations[] = [];
  for (const [folder, inner] of candidates) {
    if (isTestOrExample(folder) || DOCS.test(folder) || TOOLS_OWN.test(folder)) continue;
    if (found.some((outer) => folder.startsWith(`${outer.folder}/`))) continue;
    found.push(...migrationsIn(folder, inner, evidence));
  }
  const roots = [...new Set(found.map(({ folder }) => folder))];
  const holdsOtherFiles = (folder: string) =>
    !roots.includes(folder) && filesIn(candidates.get(folder) ?? [], evidence).length > 0;
  const others = [...candidates.keys()].filter(holdsOtherFiles);
  const all = roots.flatMap((root) => filesIn(candidates.get(root) ?? [root], evidence));
  const general = EDITABLE_ANYWHERE.flatMap((glob) => {
    const pattern = globRegExp(`*/${glob}`);
    const source = all.find((file) => pattern.test(file));
    return source ? except({ glob, source }) : [];
  });
  // A bare name matches at any depth, so it serves only while no other folder has it.
  const isNameShared = (glob: string) =>
    evidence.folders.some((folder) => `${folder}/`.includes(glob.slice(1)));
  const wanted = folders(roots, others).map(({ glob, source }) => ({
    glob: /^\.\/[\w-]+\/$/.test(glob) && !isNameShared(glob) ? glob.slice(2) : glob,
    source,
  }));
  const globs = [...wanted, ...general, ...found.flatMap(exceptionsFor)];
  return { roots, globs };
}

/** Each folder that may hold migrations, with the folders at and below it. Outer ones come first. */
function candidatesIn(evidence: Evidence): Map<string, string[]> {
  const signed = new Set(
    evidence.named(...MIGRATION_SIGNS).flatMap((file) => signOf(file, evidence)),
  );
  const starts = [...signed].map((folder) => `${folder}/`);
  const pairs = evidence.folders
    .filter(
      (folder) =>
        MAY_BE_NAMED_FOR_IT.test(folder) || starts.some((start) => `${folder}/`.startsWith(start)),
    )
    .flatMap((folder) =>
      folder.split("/").flatMap((name, depth, names) => {
        const outer = names.slice(0, depth + 1).join("/");
        return NAMED_FOR_IT.test(name) || signed.has(outer) ? { outer, folder } : [];
      }),
    );
  const groups = [...groupBy(pairs, ({ outer }) => outer)].sort(([a], [b]) => (a < b ? -1 : 1));
  return new Map(groups.map(([outer, all]) => [outer, all.map(({ folder }) => folder)]));
}

/** The folder of migrations that this file gives away. */
function signOf(file: string, evidence: Evidence): string[] {
  for (const [marker, inner] of MARKERS)
    if (`/${file}`.endsWith(`/${marker}`))
      return [path.posix.join(file.slice(0, -marker.length), inner)];
  const folder = folderOf(file);
  const name = path.posix.basename(file);
  if (!/\.sql$/i.test(name)) return [];
  // People also number scripts that they run by hand and edit freely.
  const isPlain = /^\d{1,11}[_-]/.test(name) && !name.endsWith(".up.sql");
  if (isPlain && !/\+(goose|migrate) up|migrate:up/i.test(evidence.files.head(file))) return [];
  const home = /(^|\/)\d{8,}[^/]*$/.test(folder) ? folderOf(folder) : folder;
  return home ? [home] : [];
}

function filesIn(inner: string[], { files }: Evidence): string[] {
  return inner.flatMap((folder) =>
    files.namesIn(folder).flatMap((name) => (INERT.test(name) ? [] : `${folder}/${name}`)),
  );
}

function migrationsIn(folder: string, inner: string[], evidence: Evidence): Migrations[] {
  const excepted = ["__pycache__/*", ...EDITABLE_ANYWHERE].map((glob) => globRegExp(`*/${glob}`));
  const all = filesIn(inner, evidence).filter((file) => !excepted.some((one) => one.test(file)));
  // Alembic names its files by hash, and keeps its own set-up beside them.
  const isAlembic = (at: string) =>
    at.endsWith("versions") && evidence.files.has(path.posix.join(folderOf(at), "env.py"));
  if (isAlembic(folder)) return [{ folder, editable: [] }];
  const versions = inner.filter(isAlembic).map((at) => ({ folder: at, editable: [] }));
  if (versions.length > 0) return versions;

  const takesChangelogs = /(^|\/)(db|database|liquibase|resources)\//i.test(`${folder}/`);
  const isMigration = (file: string) => {
    const names = file.slice(folder.length + 1).split("/");
    const name = names.at(-1) ?? "";
    if (REWRITTEN.test(name) && !NUMBERED.test(name)) return false;
    if (/\.sql$/i.test(name)) return true;
    if (takesChangelogs && CHANGELOG.test(name) && /change|liquibase/i.test(file)) return true;
    return SCRIPT.test(name) && names.some((part) => NUMBERED.test(part));
  };
  const byName = all.filter(isMigration);
  const byText = () =>
    all
      .slice(0, MOST_READ)
      .filter((file) => SCRIPT.test(file) && definesMigration(evidence.files.head(file)));
  const migrations = new Set(byName.length > 0 ? byName : byText());
  const [first] = migrations;
  if (!first || !evidence.isKept(first)) return [];

  const belongsToOne = (file: string) =>
    migrations.has(file) || /\/_?v?\d/i.test(file.slice(folder.length));
  const editable = all.filter((file) => !belongsToOne(file));
  if (editable.length <= MOST_EXCEPTIONS) return [{ folder, editable }];
  // With so many other files here, the migrations are either in subfolders of their own or are not database migrations.
  const homes = groupBy([...migrations], folderOf);
  const rest = groupBy(editable, folderOf);
  return [...homes]
    .filter(([home, inside]) => inside.length > (rest.get(home)?.length ?? 0))
    .map(([home]) => home)
    .filter((home, _, kept) => !kept.some((outer) => home.startsWith(`${outer}/`)))
    .map((home) => ({
      folder: home,
      editable: editable.filter((file) => file.startsWith(`${home}/`)),
    }));
}

const definesMigration = (text: string): boolean => MIGRATION_TEXTS.some((one) => one.test(text));

function exceptionsFor({ folder, editable }: Migrations): Guarded[] {
  if (editable.length <= MOST_EXCEPTIONS) return siblings(editable).map(except);
  const tops = editable.map((file) => file.slice(folder.length + 1).split("/")[0] ?? "");
  return siblings([...new Set(tops)].map((top) => `${folder}/${top}`)).map(except);
}

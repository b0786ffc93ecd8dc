// Finds the files that a program writes and people must not: lock files and generated code.
import path from "node:path";
import { expandBraces, globRegExp, globSource } from "../../../guard/rules/glob.ts";
import { groupBy } from "../../../shared/group-by.ts";
import { remember } from "../../../shared/input/remember.ts";
import { folderOf } from "../project-files.ts";
import { CODE, DOCS, isTestOrExample, OUTPUT } from "../side-folders.ts";
import { globsOf } from "../stacks.ts";
import type { Evidence } from "./evidence.ts";
import { except, folders, fromGitPattern, type Guarded, literal, siblings } from "./globs.ts";

const LOCK_FILES = globsOf("locks", "flake.lock");
const SURE_NAMES = globsOf("generated");
const LIKELY_NAMES = globsOf("maybeGenerated");

/** All of those, as patterns. A leading `*` is left unanchored, which is far quicker over many names. */
export const GENERATED_NAMES = [...LOCK_FILES, ...SURE_NAMES, ...LIKELY_NAMES].map((glob) => {
  const ending = /^\??\*(.*)/.exec(glob)?.[1];
  return new RegExp(`${ending ? globSource(ending) : `^${globSource(glob)}`}$`);
});

/** In any language, a file with such a name is worth a look at its header. */
export const SUSPECT_NAMES = [
  /[._-](auto)?gen(erated)?\.(\w+\.)?\w+$/,
  /^(auto)?gen(erated)?[._-]/,
  /^(schema|bindings|openapi|graphql|parser)\./,
];

const GENERATED_FOLDER = /^(.*?(?:^|\/)_*generated_*)(?:\/|$)/i;
const LIKELY_FOLDER = /(^|\/)(gen|mocks?|sqlc|db|ent|protos?|pb|api|client|openapi|graphql|gql)$/;
const NO_EDITS = /(do not|don't) (manually )?(edit|modify|change|make direct changes)/i;
const HEADER_LINES = 20;
const MOST_FOLDERS_SAMPLED = 60;
const MOST_HEADERS = 300;

/** `migrations` are the folders to which files are added by hand, whatever else is said of them. */
export function findGenerated(evidence: Evidence, migrations: string[]): Guarded[] {
  const isInMigrations = (file: string) =>
    migrations.some((folder) => `${file}/`.startsWith(`${folder}/`));
  const isOwn = (file: string) =>
    !isTestOrExample(file) && !OUTPUT.test(file) && !isInMigrations(file);
  const named = evidence.named(...GENERATED_NAMES, ...SUSPECT_NAMES).filter(isOwn);
  const byName = (globs: string[], isProof: (files: string[]) => boolean) =>
    globs.flatMap((glob) => {
      const pattern = globRegExp(glob);
      const files = named.filter((file) => pattern.test(file.slice(file.lastIndexOf("/") + 1)));
      const source = files.slice(0, 20).find((file) => evidence.isKept(file));
      return source && isProof(files) ? { glob, source } : [];
    });
  const haveHeaders = (files: string[]) =>
    files.slice(0, 30).every((file) => hasHeader(evidence.files.head(file)));

  const locks = byName(LOCK_FILES, () => true);
  const names = [...byName(SURE_NAMES, () => true), ...byName(LIKELY_NAMES, haveHeaders)];
  const declared = declaredIn(evidence, migrations).filter(
    ({ glob }) => !LOCK_FILES.includes(path.posix.basename(glob)),
  );
  const isDeclared = coveredBy(declared);
  const wholeFolders = generatedFolders(evidence, isOwn).filter(
    (folder) => !isDeclared(`${folder}/any`),
  );
  const known = [...locks, ...names, ...folders(wholeFolders, []), ...declared];
  const isKnown = coveredBy(known);
  return [...known, ...sampled(evidence, named, (file) => isOwn(file) && !isKnown(file))];
}

function coveredBy(guarded: Guarded[]): (file: string) => boolean {
  const patterns = guarded.flatMap(({ glob }) => {
    const anyDepth = /\/./.test(glob) ? "" : "**/";
    const plain = glob.replace(/^!?(\.\/)?|\/$/g, "");
    return expandBraces(plain).map((one) => new RegExp(`^${globSource(anyDepth + one)}(/|$)`));
  });
  return (file) => patterns.some((pattern) => pattern.test(file));
}

/** What .gitattributes calls generated, but for what is marked only to keep it out of GitHub's language bar. */
function declaredIn(evidence: Evidence, migrations: string[]): Guarded[] {
  const lines = evidence.linesOf("attributes").flatMap(({ text, file, folder }) => {
    const [, quoted, bare, attributes = ""] = /^(?:"(.*?)"|(\S+))(.*)/.exec(text) ?? [];
    const [mark] = /\s[-!]?linguist-generated(=\S+)?(?!\S)/.exec(attributes) ?? [];
    const glob = fromGitPattern(quoted ?? bare ?? "", folder).replace(/\/\*\*(\/\*)?$/, "/");
    if (!mark || text.startsWith("[attr]")) return [];
    const guarded = { glob, source: file };
    if (/^\s[-!]|=false/.test(mark)) return except(guarded);
    const isBlanket = /^(\*\*\/)?\*+(\.\w+)?$/.test(glob) || /^(\.\/)?\.(pi|yarn)\//.test(glob);
    const isBeside = isTestOrExample(glob) || OUTPUT.test(glob) || /(^|\/)vendor\//.test(glob);
    const isAllDocs = DOCS.test(path.posix.basename(glob.replace(/\/\*$/, "")));
    const covers = coveredBy([guarded]);
    const blocksMigrations = migrations.some(
      (root) => covers(`${root}/1.sql`) || glob.startsWith(`${root}/`),
    );
    return isBlanket || isBeside || isAllDocs || blocksMigrations ? [] : guarded;
  });
  const first = lines.findIndex(({ glob }) => !glob.startsWith("!"));
  return first < 0 ? [] : lines.slice(first);
}

function generatedFolders(evidence: Evidence, isOwn: (file: string) => boolean): string[] {
  const found = evidence.folders.flatMap((folder) => {
    const outer = /generated/i.test(folder) && GENERATED_FOLDER.exec(folder)?.[1];
    if (!outer || !isOwn(outer)) return [];
    const name = evidence.files.namesIn(folder).find((file) => !file.startsWith("."));
    return name && evidence.isKept(`${folder}/${name}`) ? outer : [];
  });
  return [...new Set(found)];
}

/**
 * A small project's headers are all read. In a larger one, those of the `suspects` and of the ends of some folders' lists are,
 * and the whole of a folder where one of those has a header.
 */
function sampled(
  evidence: Evidence,
  suspects: string[],
  isOpen: (file: string) => boolean,
): Guarded[] {
  const { files } = evidence;
  const isOpenCode = (file: string) => CODE.test(file) && isOpen(file);
  const byFolder = groupBy(suspects.slice(0, MOST_HEADERS).filter(isOpenCode), folderOf);
  const likely = evidence.folders.filter((folder) => LIKELY_FOLDER.test(folder));
  const order = [...likely.slice(0, MOST_FOLDERS_SAMPLED), ...evidence.folders.slice(0, 500)];
  const isSmall =
    evidence.folders.reduce((sum, one) => sum + files.namesIn(one).length, 0) <= MOST_HEADERS;
  const others = [...new Set(order)]
    .filter(isOpen)
    .slice(0, isSmall ? undefined : MOST_FOLDERS_SAMPLED);
  let reads = MOST_HEADERS;
  const isGenerated = remember(
    (file) => reads-- > 0 && hasHeader(files.head(file)) && evidence.isKept(file),
  );
  // These are read first, so that a large folder does not use up the reads.
  const found = [...byFolder.values()]
    .flat()
    .slice(0, MOST_HEADERS / 3)
    .filter(isGenerated);

  return [...new Set([...found.map(folderOf), ...others])].flatMap((folder) => {
    const names = files.namesIn(folder).slice(0, MOST_HEADERS);
    const inside = found.filter((file) => folderOf(file) === folder);
    const paths = names.map((name) => (folder ? `${folder}/${name}` : name));
    const first = LIKELY_FOLDER.test(folder)
      ? paths.filter(isOpenCode).slice(0, 4)
      : [paths.find(isOpenCode)];
    const tried = [...first, paths.findLast(isOpenCode)];
    if (!isSmall && !tried.some((file) => file && isGenerated(file))) return siblings(inside);
    const open = [...new Set([...paths.filter(isOpenCode), ...inside])];
    return shortest(folder, open.filter(isGenerated), open);
  });
}

/** Where nearly all of a folder is generated, it takes fewer words to name the rest. */
function shortest(folder: string, generated: string[], all: string[]): Guarded[] {
  const [source = ""] = generated;
  const ending = path.posix.extname(source);
  const written = all.filter((file) => file.endsWith(ending) && !generated.includes(file));
  const isMost = generated.length > 3 * (written.length + 1);
  if (!isMost || !generated.every((file) => file.endsWith(ending))) return siblings(generated);
  const glob = `${literal(folder) || "."}/*${ending}`;
  return [{ glob, source }, ...siblings(written).map(except)];
}

/** The comment that opens the file says that it is generated and must not be edited. */
function hasHeader(text: string): boolean {
  const lines = text.split("\n", HEADER_LINES).map((line) => line.trim());
  const end = lines.findIndex((line) => line && !/^(\/[/*]|\*|#|%|--|<\?php|"""|<!--)/.test(line));
  const comment = lines.slice(0, end < 0 ? undefined : end).join(" ");
  return /@generated\b/.test(comment) || (/generated/i.test(comment) && NO_EDITS.test(comment));
}

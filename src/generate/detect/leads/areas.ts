// Cuts a project's code into areas, by where it lies.

import { gitList } from "../../../shared/git.ts";
import { isPartialClone, repositoryTop } from "../../project/repository.ts";
import { folderOf, type ProjectFiles } from "../project-files.ts";
import { CODE, DOCS, EXAMPLES, FIXTURES, TESTS } from "../side-folders.ts";
import { patternOf } from "../stacks.ts";

/** A folder that holds code, at any depth. */
export interface Area {
  folder: string;
  /** Its files, those below it included. */
  size: number;
  inner: Area[];
}

/** Folders that only hold the real parts. */
export const CONTAINER = /^(apps|packages|services|libs|crates|modules|projects|sources)$/i;

const NOT_CODE =
  /(^|\/)(\.[^/]+|dist|target|coverage|_*generated_*|gen|vendored|[^/]+[_-](samples|examples)|extern(al)?|deps|(db\/)?migrat(e|ions)|alembic|locales?|static|public|wwwroot|bench(es|marks?)?)(\/|$)/i;
/** Deeper in, such a name may well be code: `src/data/`. */
const NOT_CODE_AT_TOP = new RegExp(
  `^(data(sets?)?|notebooks?|notes|wiki|support|scripts?|bin|tools|hack|build|out|tmp|assets|config|db|database|ci|templates?|typings|snapshots|${patternOf("supportFolders")}|${patternOf("buildFolders")})(/|$)`,
  "i",
);
const BESIDE_CODE = [NOT_CODE, NOT_CODE_AT_TOP, DOCS, EXAMPLES, FIXTURES];
const SET_UP = new RegExp(`\\.(config|conf|d)\\.\\w+$|^\\.|^(${patternOf("setUp")})$`);
const NAMES_SAMPLED = 30;
const COMMITS = 100;

export const isCode = (name: string): boolean => CODE.test(name) && !SET_UP.test(name);

export class Tree {
  /** By their folders. The root's is "". */
  readonly areas = new Map<string, Area>();

  at(folder: string): Area {
    const known = this.areas.get(folder);
    if (known) return known;
    const area = { folder, size: 0, inner: [] };
    this.areas.set(folder, area);
    if (folder) this.at(folderOf(folder)).inner.push(area);
    return area;
  }

  add(folder: string, size: number): void {
    this.at(folder).size += size;
    if (folder) this.add(folderOf(folder), size);
  }
}

/** The project's own code, and apart from it the tests. */
export function areasOf(files: ProjectFiles): { code: Tree; tests: Tree } {
  const code = new Tree();
  const tests = new Tree();
  for (const folder of files.folders()) {
    const names = files.namesIn(folder);
    const sample = folder ? names.slice(0, NAMES_SAMPLED) : names;
    const first = sample.findIndex(isCode);
    if (first < 0) continue;
    if (BESIDE_CODE.some((kind) => kind.test(folder))) continue;
    const size = folder ? names.length - first : names.filter(isCode).length;
    (TESTS.test(folder) ? tests : code).add(folder, size);
  }
  return { code, tests };
}

/** The files of code that each of the latest commits changed. */
export function recentChanges(root: string): string[][] {
  const top = repositoryTop(root);
  if (!top || isPartialClone(top)) return [];
  const log = gitList(root, [
    ...["log", "-z", `-${COMMITS}`, "--min-parents=1", "--no-merges", "--format=%x01"],
    ...["--name-only", "--relative", "--no-renames", "--no-show-signature", "--no-ext-diff"],
  ]);
  const commits = log.join("\n").split("\x01").slice(1);
  return commits.map((commit) => commit.split("\n", 200).filter((file) => CODE.test(file)));
}

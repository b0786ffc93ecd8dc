// The parts of a project that could each have a lead, going by its folders.
import path from "node:path";
import { foldersAbove } from "../../../shared/input/files.ts";
import { sizeOf } from "../code-size.ts";
import { toSlug } from "../name.ts";
import type { ProjectFiles } from "../project-files.ts";
import { TESTS } from "../side-folders.ts";
import { patternOf } from "../stacks.ts";
import { type Area, CONTAINER, isCode, type Tree } from "./areas.ts";

export interface Candidate {
  name: string;
  /** Folders end in `/`. */
  owns: string[];
  size: number;
  source: string;
}

export const MOST_OWNED = 6;
/** A folder with less of the code than this gets no lead. */
const LEAST_SHARE = { folder: 0.04, workspace: 0.01 };
/** A folder with fewer files than this is not cut up. */
const LARGE = 40;
/** Such a name says nothing of what the code is. */
const GENERIC = /^(src|source|main|java|kotlin|scala|)$/i;
/** With one folder in it and nothing else, such a folder is only the way to the code. */
const WRAPPER = /(^|\/)(src|source|main|lib|include)$|(^|\/)(java|kotlin|scala)(\/|$)/i;
const DATA = /^(data|notes|assets|content)$/i;
const MANIFEST = new RegExp(`^(${patternOf("packages")})$`);

export function fromLayout(files: ProjectFiles, code: Area, workspaces: string[]): Candidate[] {
  const declared = new Set(workspaces);
  const aboveDeclared = new Set(workspaces.flatMap(foldersAbove));
  const isLarge = ({ folder, size }: Area) =>
    size >= code.size * LEAST_SHARE[declared.has(folder) ? "workspace" : "folder"];
  const partsOf = ({ inner }: Area) =>
    inner.filter((area) => isLarge(area) && !DATA.test(lastName(area)));
  const isPackage = ({ folder }: Area) =>
    declared.has(folder) || files.namesIn(folder).some((name) => MANIFEST.test(name));
  const holdsPackages = (area: Area) =>
    !isPackage(area) && (CONTAINER.test(lastName(area)) || aboveDeclared.has(area.folder));

  /** Goes down to where the code first branches. `peers` counts the large folders beside this one. */
  function cut(area: Area, peers: number): Candidate[] {
    const parts = partsOf(area);
    const inside = () => parts.flatMap((part) => cut(part, peers + parts.length - 1));
    if (holdsPackages(area) && area.inner.length > 0)
      return parts.length > 0 ? inside() : area.inner.map(whole);
    if (parts.length === 0 || (isPackage(area) && peers > 0)) return [whole(area)];
    const leftOver = area.size - sizeOf(parts);
    const wrapsOne = parts.length === 1 && leftOver === 0;
    const isMost = area.size >= LARGE && area.size > code.size * (peers === 0 ? 0.6 : 0.8);
    const isWrapper = wrapsOne && WRAPPER.test(area.folder);
    if (!(isMost || isWrapper) || leftOver > area.size / 2) return [whole(area)];
    const found = inside();
    // One part alone is the folder under a longer name.
    if (found.length === 1 && !isWrapper) return [whole(area)];
    return leftOver > area.size / 5 ? [...found, { ...whole(area), size: leftOver }] : found;
  }

  const top = partsOf(code);
  const folders = top.flatMap((area) => cut(area, top.length - 1));
  const atRoot = files.namesIn("").filter(isCode);
  if (folders.length > 0 && atRoot.length < Math.max(3, code.size / 5)) return folders;
  if (atRoot.length === 0) return code.inner.map(whole);
  const owns = [...new Set(atRoot.map((name) => `./*${path.posix.extname(name)}`))];
  return [{ name: "core", owns, size: atRoot.length, source: atRoot[0] ?? "" }, ...folders];
}

/** The package or the folder of code that holds these migrations, however small. Else their own parent, such as `db/`. */
export function aroundMigrations(folder: string, code: Tree, workspaces: string[]): Candidate {
  const above = foldersAbove(folder.replace(/\/$/, ""))
    .filter((one) => one && one !== ".")
    .sort((a, b) => b.length - a.length);
  const home =
    above.find((one) => workspaces.includes(one)) ?? above.find((one) => code.areas.has(one));
  if (home) return whole(code.areas.get(home) ?? { folder: home, size: 0, inner: [] });
  const owned = above[0] ? `${above[0]}/` : folder;
  return { name: "db", owns: [owned], size: 0, source: folder };
}

/** Tests have a lead only where they are kept apart from the code that they test. */
export function fromTests(tests: Tree, code: Tree): Candidate[] {
  const beside = tests.at("").inner.flatMap((area) => {
    if (area.folder === "src") return tests.areas.get("src/test") ?? [];
    return code.areas.has(area.folder) || !TESTS.test(area.folder) ? [] : area;
  });
  const owns = beside.slice(0, MOST_OWNED).map(({ folder }) => `${folder}/`);
  return owns[0] ? [{ name: "tests", owns, size: sizeOf(beside), source: owns[0] }] : [];
}

/** The last name in the path that says something: `web/src` is `web`. */
export function nameOf(folder: string): string {
  const names = folder.split("/").map(toSlug);
  return names.findLast((name) => !GENERIC.test(name) && !CONTAINER.test(name)) ?? "core";
}

function whole({ folder, size }: Area): Candidate {
  return { name: nameOf(folder), owns: [`${folder}/`], size, source: `${folder}/` };
}

const lastName = ({ folder }: Area): string => path.posix.basename(folder);

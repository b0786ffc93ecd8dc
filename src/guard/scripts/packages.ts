// The package that a folder lies in, and the other packages of its workspace.

import { child, parentOf, resolve, within } from "../../shared/disk.ts";
import { expandBraces, expandGlob, globRegExp, quote } from "../rules/glob.ts";
import { interruptible } from "../shell/deadline.ts";
import type { ShellState } from "../shell/shell-state.ts";
import { foldersUpFrom, scriptReader } from "./script-files.ts";

export interface Package {
  folder: string;
  name: string;
  scripts: Map<string, string>;
  workspaces: string[];
}

interface Manifest {
  name?: unknown;
  scripts?: Record<string, unknown>;
  workspaces?: string[] | { packages?: string[] };
}

const readManifest = scriptReader((text) => {
  const { name, scripts, workspaces }: Manifest = JSON.parse(text);
  const texts = Object.entries(scripts ?? {}).map(([key, value]) => [key, `${value}`] as const);
  const globs = Array.isArray(workspaces) ? workspaces : (workspaces?.packages ?? []);
  return { name: `${name ?? ""}`, scripts: new Map(texts), workspaces: globs.map(String) };
});

/** The `packages` of pnpm-workspace.yaml, as a list of lines or in brackets. */
const readPnpmWorkspace = scriptReader((text) => {
  const list = /^packages:(.*(\n([\s-].*|$))*)/m.exec(text.replace(/#.*/g, ""))?.[1] ?? "";
  return list.replace(/^\s*-\s/gm, "").match(/(\{[^}]*\}|[^\s"',[\]])+/g) ?? [];
});

function packageIn(folder: string, shell: ShellState): Package | undefined {
  const manifest = readManifest(child(folder, "package.json"), shell);
  return manifest && { folder, ...manifest };
}

export function nearestPackage(shell: ShellState): Package | undefined {
  for (const folder of foldersUpFrom(shell.cwd)) {
    const found = packageIn(folder, shell);
    if (found) return found;
  }
}

export function nearestWorkspace(
  shell: ShellState,
): { folder: string; globs: string[] } | undefined {
  for (const folder of foldersUpFrom(shell.cwd)) {
    const globs =
      readPnpmWorkspace(child(folder, "pnpm-workspace.yaml"), shell) ??
      packageIn(folder, shell)?.workspaces;
    if (globs?.length) return { folder, globs };
  }
}

/** Where a package of some name was last found from some folder. Looking through a large workspace is slow. */
const lastFoundIn = new Map<string, string>();

/** The packages that the filters choose, by name or by folder. With no filter, all but the root. */
export function workspacePackages(filters: string[], shell: ShellState): Package[] {
  const key = [shell.cwd, ...filters].join("\0");
  const folder = lastFoundIn.get(key);
  const last = folder && packageIn(folder, shell);
  if (last && last.name === filters[0]) return [last];
  const found = interruptible(true, () => searchWorkspace(filters, shell));
  if (filters.length === 1 && found.length === 1 && found[0]) lastFoundIn.set(key, found[0].folder);
  return found;
}

function searchWorkspace(filters: string[], shell: ShellState): Package[] {
  const { folder: root, globs } = nearestWorkspace(shell) ?? { folder: shell.cwd, globs: [] };
  const [wanted, unwanted] = splitExceptions(globs).map((list) =>
    list
      .flatMap(expandBraces)
      .flatMap((glob) => expandGlob(child(glob, "package.json"), root))
      .map((file) => parentOf(resolve(root, file))),
  );
  const [chosen = [], excluded = []] = splitExceptions(filters).map((list) =>
    list.map((filter) => packageFilter(filter, shell.cwd)),
  );
  const folders = new Set([...(chosen.length > 0 ? [root] : []), ...(wanted ?? [])]);
  return [...folders]
    .filter((folder) => !unwanted?.includes(folder))
    .flatMap((folder) => packageIn(folder, shell) ?? [])
    .filter((one) => chosen.length === 0 || chosen.some((matches) => matches(one)))
    .filter((one) => !excluded.some((matches) => matches(one)));
}

const splitExceptions = (globs: string[]): string[][] => [
  globs.filter((glob) => !glob.startsWith("!")),
  globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1)),
];

/** Of `api...` and `api[main]`, which go by dependencies and by commits, only the name counts. */
function packageFilter(filter: string, cwd: string): (one: Package) => boolean {
  const text = filter.replace(/^\.{3}\^?|\^?\.{3}$|\[.*\]/g, "").replace(/^\{(.*)\}$/, "$1") || "*";
  const place = resolve(quote(cwd), text);
  const [byName, byFolder] = [globRegExp(text), globRegExp(place)];
  return ({ name, folder }) =>
    byName.test(name) ||
    byName.test(name.replace(/^@.*\//, "")) ||
    (!text.startsWith("*") && (byFolder.test(folder) || (text !== "." && within(folder, place))));
}

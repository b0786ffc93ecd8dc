// Finds the project's code that may import from `.pi/lib/`.
import path from "node:path";
import { readSettings } from "../../pi/installed.ts";
import { entries, isFolder, real } from "../../shared/disk.ts";
import { gitList } from "../../shared/git.ts";
import { isScript } from "../../shared/input/script.ts";
import { repositoryTop } from "../project/repository.ts";

/** Installed packages, and what Pi keeps as it runs. */
const NOT_THE_PROJECTS = /^\.pi\/(npm|git|agent|\.writing)$|\/(node_modules|\.git|sessions)$/;
const MOST_FOLDERS = 2000;

/** The scripts under `.pi/`, and those that its settings name. */
export function harnessScripts(root: string): string[] {
  const named = [readSettings(path.join(root, ".pi")).extensions ?? []].flat();
  const places = new Set([".pi", ...named.map((entry) => path.posix.join(".pi", String(entry)))]);
  const seen = new Set([real(root)]);
  for (const place of places) {
    const folder = path.join(root, place);
    if (NOT_THE_PROJECTS.test(place) || seen.size > MOST_FOLDERS || !isFolder(folder)) continue;
    if (seen.has(real(folder))) continue;
    seen.add(real(folder));
    for (const { name } of entries(folder)) places.add(path.posix.join(place, name));
  }
  return [...places].filter((place) => isScript(place) && !isFolder(path.join(root, place)));
}

/** The scripts outside `.pi/` that mention its `lib/`, less those that git ignores. None if git is not installed. */
export function scriptsMentioningLib(root: string): string[] {
  const scope = repositoryTop(root) ? ["--untracked"] : ["--no-index", "--exclude-standard"];
  const scripts = ["ts", "js", "mts", "mjs", "cts", "cjs", "tsx", "jsx"].map(
    (ending) => `*.${ending}`,
  );
  const outside = [".pi", ".harness", "*node_modules/*"].map((folder) => `:(exclude)${folder}`);
  return gitList(root, [
    "grep",
    ...scope,
    "-lF",
    "-z",
    "-e",
    ".pi/lib/",
    "--",
    ...scripts,
    ...outside,
  ]);
}

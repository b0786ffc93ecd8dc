// How Pi looks through one folder of extensions, skills, prompts or themes.
import path from "node:path";
import ignore from "ignore";
import type { Files } from "../shared/input/files.ts";
import { remember } from "../shared/input/remember.ts";
import { asRecord, strings } from "../shared/narrow.ts";

type Type = keyof typeof ENDINGS;

export interface Found {
  path: string;
  /** The folder that it stands for: all else in there is part of it. */
  folder?: string;
  /** The ignore file that hides it from Pi. */
  hiddenBy?: string;
}

const ENDINGS = { extensions: /\.[jt]s$/, skills: /\.md$/, prompts: /\.md$/, themes: /\.json$/ };
const MOST_FOLDERS = 2000;

/** Pi heeds these inside the folder that it looks through, but not above it. */
export const PI_IGNORE_FILES = [".gitignore", ".ignore", ".fdignore"];

/** Whether Pi finds a project's script by its place, if nothing hides it. */
export const isExtensionPlace = (file: string): boolean =>
  /^\.pi\/extensions\/([^/]+|[^/]+\/index)\.[jt]s$/.test(file);

/** In one of the folders where Pi looks by itself. A link that leads nowhere is given too. */
export function resourcesFoundIn(files: Files, type: Type, top: string): Found[] {
  if (files.shape(top) === "dangling") return [{ path: top }];
  if (type !== "extensions") return search(files, type, top, { deep: type === "skills" });
  // The folder's own index does not make its other files parts of one extension.
  return extensionsIn(files, top).map((one) =>
    one.folder === top ? { ...one, folder: undefined } : one,
  );
}

/** At a file or a folder that settings, a package or a flag names. */
export function resourcesAt(files: Files, type: Type, place: string): Found[] {
  if (!files.shape(place)) return [];
  if (files.shape(place) === "folder")
    return type === "extensions" ? extensionsIn(files, place) : search(files, type, place, {});
  if (type !== "extensions" && !ENDINGS[type].test(place)) return [];
  const isSkill = type === "skills" && isSkillFile(place);
  return [{ path: place, folder: isSkill ? path.posix.dirname(place) : undefined }];
}

/** In `.agents/skills`, where a skill of one file is found only in a subfolder. */
export const skillsSharedIn = (files: Files, top: string): Found[] =>
  search(files, "skills", top, { isShared: true });

const isSkillFile = (file: string): boolean => path.posix.basename(file) === "SKILL.md";

function search(files: Files, type: Type, top: string, { deep = true, isShared = false }): Found[] {
  const found: Found[] = [];
  const seen = new Set<string>();
  const hiderOf = ignoreFilesUnder(files, top);
  const isWanted = (file: string, isAtTop: boolean) => {
    if (files.shape(file) === "dangling")
      return type === "skills" ? isAtTop : ENDINGS[type].test(file);
    if (type !== "skills") return ENDINGS[type].test(file);
    return isAtTop !== isShared && ENDINGS.skills.test(file) && isLoneSkill(files.head(file));
  };

  function visit(folder: string): void {
    if (files.shape(folder) !== "folder" || seen.size >= MOST_FOLDERS) return;
    if (seen.has(files.real(folder)) || (folder !== top && leadsBack(files, folder))) return;
    // A hidden folder must not use up a link to it that Pi does follow.
    seen.add(hiderOf(`${folder}/`) ? folder : files.real(folder));
    const inside = files.visible(folder);
    const skill = type === "skills" ? inside.find(isSkillFile) : undefined;
    if (skill) found.push({ path: skill, folder, hiddenBy: hiderOf(skill) });
    if (skill && !hiderOf(skill)) return;
    for (const file of inside.filter((file) => file !== skill)) {
      if (files.shape(file) === "folder") {
        if (deep) visit(file);
      } else if (isWanted(file, folder === top))
        found.push({ path: file, hiddenBy: hiderOf(file) });
    }
  }
  visit(top);
  return found;
}

/** Pi passes over other Markdown without a word. One with a name and no description is meant as a skill too. */
const isLoneSkill = (text: string): boolean =>
  /^---\n(?:(?!---).*\n)*?["']?(?:name|description)["']?:/.test(text.slice(0, 20_000));

/** A link to the project, to `.pi/` or to a folder above them. */
export function leadsBack(files: Files, folder: string): boolean {
  const real = `${files.real(folder).replace(/\/$/, "")}/`;
  return folder !== ".pi" && `${files.real(".pi")}/`.startsWith(real);
}

function extensionsIn(files: Files, top: string): Found[] {
  const own = entriesOf(files, top);
  if (own.length > 0) return own.map((file) => ({ path: file, folder: top }));
  const hiderOf = ignoreFilesUnder(files, top);
  return files.visible(top).flatMap((file): Found[] => {
    if (files.shape(file) === "folder") {
      const hiddenBy = hiderOf(`${file}/`);
      return entriesOf(files, file).map((entry) => ({ path: entry, folder: file, hiddenBy }));
    }
    const isWanted = ENDINGS.extensions.test(file) || files.shape(file) === "dangling";
    return isWanted ? [{ path: file, hiddenBy: hiderOf(file) }] : [];
  });
}

/** What a folder's package.json names, or else its index. */
function entriesOf(files: Files, folder: string): string[] {
  const named = strings(asRecord(files.json(`${folder}/package.json`).pi).extensions);
  const index = (place: string) =>
    ["index.ts", "index.js"]
      .map((name) => path.posix.join(place, name))
      .filter((file) => files.shape(file))
      .slice(0, 1);
  const there = named
    .map((file) => files.relative(path.join(folder, file)))
    .flatMap((file) => (files.isFile(file) ? [file] : index(file)));
  return there.length > 0 ? there : index(folder);
}

/**
 * Gives a function that names the ignore file that hides a path. A folder's path ends in `/`.
 * Unlike git, Pi drops a pattern's leading `/`, and ties the patterns of a subfolder's file to that folder.
 */
function ignoreFilesUnder(files: Files, top: string): (file: string) => string | undefined {
  const rules = ignore({ allowRelativePaths: true });
  const readIn = remember((prefix) => {
    for (const mark of PI_IGNORE_FILES.map((name) => path.posix.join(top, prefix, name))) {
      const lines = (files.text(mark) ?? "").split("\n").filter((line) => /^\s*[^#\s]/.test(line));
      for (const line of lines)
        rules.add({ pattern: line.replace(/^(!?)\/?/, (_, not) => not + prefix), mark });
    }
  });
  return (file) => {
    const parts = path.posix.relative(top, file).split("/");
    if (parts[0] === "") return undefined;
    for (let depth = 0; depth < parts.length; depth++)
      readIn(parts.slice(0, depth).join("/") + (depth > 0 ? "/" : ""));
    const { ignored, rule } = rules.test(parts.join("/") + (file.endsWith("/") ? "/" : ""));
    return ignored ? rule?.mark : undefined;
  };
}

// Finds extensions, skills, prompts and themes by Pi's own rules.
import path from "node:path";
import type { Files } from "./files.ts";

export const RESOURCES = {
  extensions: "extension",
  skills: "skill",
  prompts: "prompt",
  themes: "theme",
} as const;
export type Resource = keyof typeof RESOURCES;

const ENDINGS: Record<Resource, RegExp> = {
  extensions: /\.[jt]s$/,
  skills: /\.md$/,
  prompts: /\.md$/,
  themes: /\.json$/,
};
const MOST_FOLDERS = 2000;

export interface Found {
  path: string;
  /** The folder that it stands for: all else in there is part of it. */
  folder?: string;
}

export const strings = (value: unknown): string[] =>
  Array.isArray(value) ? value.filter((entry) => typeof entry === "string") : [];

/** `deep` is for a folder that settings name: Pi looks through all of it. */
export function resourcesIn(files: Files, resource: Resource, top: string, deep = false): Found[] {
  if (resource === "extensions") return extensionsIn(files, top);
  const found: Found[] = [];
  const seen = new Set<string>();
  const queue = [top];
  for (const folder of queue) {
    const real = files.real(folder);
    if (seen.has(real) || seen.size >= MOST_FOLDERS || leadsBack(files, folder)) continue;
    seen.add(real);
    const inside = visible(files, folder);
    if (resource === "skills" && inside.includes(`${folder}/SKILL.md`)) {
      found.push({ path: `${folder}/SKILL.md`, folder });
      continue;
    }
    for (const file of inside) {
      if (files.shape(file) === "folder") {
        if (deep || resource === "skills") queue.push(file);
      } else if (
        resource === "skills" ? isLoneSkill(files, file, top) : ENDINGS[resource].test(file)
      ) {
        found.push({ path: file });
      }
    }
  }
  return found;
}

/** A link to the project, to `.pi/` or to a folder above them. */
export function leadsBack(files: Files, folder: string): boolean {
  return (
    folder !== ".pi" &&
    `${files.real(".pi")}/`.startsWith(`${files.real(folder).replace(/\/$/, "")}/`)
  );
}

function isLoneSkill(files: Files, file: string, top: string): boolean {
  if (path.posix.dirname(file) !== top) return false;
  return (
    files.shape(file) === "dangling" ||
    (ENDINGS.skills.test(file) && /^---\n/.test(files.text(file) ?? ""))
  );
}

function extensionsIn(files: Files, top: string): Found[] {
  const own = entriesOf(files, top);
  if (own.length > 0)
    return own.map((file) => ({ path: file, folder: top === ".pi/extensions" ? undefined : top }));
  return visible(files, top).flatMap((file): Found[] => {
    if (files.shape(file) === "folder")
      return entriesOf(files, file).map((entry) => ({ path: entry, folder: file }));
    return ENDINGS.extensions.test(file) || files.shape(file) === "dangling"
      ? [{ path: file }]
      : [];
  });
}

/** What a folder's package.json names, or else its index. */
function entriesOf(files: Files, folder: string): string[] {
  const named = strings(Object(files.json(`${folder}/package.json`).pi).extensions);
  const index = (place: string) =>
    [`${place}/index.ts`, `${place}/index.js`].filter((file) => files.shape(file)).slice(0, 1);
  const there = named
    .map((file) => files.relative(path.join(folder, file)))
    .flatMap((file) => (files.isFile(file) ? [file] : index(file)));
  return there.length > 0 ? there : index(folder);
}

function visible(files: Files, folder: string): string[] {
  return files.list(folder).filter((file) => !/(^|\/)(\.[^/]*|node_modules)$/.test(file));
}

// Reads who owns which folders, from GitHub's or GitLab's CODEOWNERS.
import type { ProjectFiles } from "../project-files.ts";

/** Only the first that exists counts. */
const PLACES = [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"];
const SECTION = /^\^?\[(.+?)\](?:\[\d+\])?(?=\s|$)(.*)/;
const ENTRY = /^((?:\\.|\S)+)(.*)/;

interface Owned {
  folder: string;
  /** The section's or the team's name. A person's is never used. */
  team?: string;
  source: string;
}

export function readCodeowners(files: ProjectFiles): Owned[] {
  const source = PLACES.find((file) => files.text(file));
  if (!source) return [];
  const owned = new Map<string, Owned>();
  let section: { name?: string; owners?: string } = {};
  for (const raw of files.text(source).split("\n")) {
    const line = raw.replace(/(^|\s)#.*/, "").trim();
    const [, name, defaults] = SECTION.exec(line) ?? [];
    if (name) section = { name, owners: defaults };
    const [, pattern, own] = (!name && ENTRY.exec(line)) || [];
    if (!pattern) continue;
    const folder = pattern.replace(/^\/|(\/\*{0,2})+$/g, "").replace(/\\(.)/g, "$1");
    const owners = own || section.owners;
    const team = section.name ?? /@[\w.-]+(?:\/[\w.-]+)*\/([\w.-]+)/.exec(owners ?? "")?.[1];
    // A later line overrules an earlier one, and one without owners leaves the path to nobody.
    if (owners) owned.set(folder, { folder, team, source });
    else owned.delete(folder);
  }
  // The team that owns `*` is named again beside others. It has no part of its own.
  const everyone = owned.get("*")?.team;
  return [...owned.values()].map((one) => (one.team === everyone ? { ...one, team: "" } : one));
}

// Proposes a handful of leads: the teams in CODEOWNERS, then the workspaces and the largest and busiest folders of code.
import path from "node:path";
import { groupBy } from "../../shared/group-by.ts";
import { orNone } from "../../shared/narrow.ts";
import type { Answers } from "../answers/schema.ts";
import { sizeOf } from "./code-size.ts";
import type { Found } from "./found.ts";
import { type Area, areasOf, CONTAINER, recentChanges, type Tree } from "./leads/areas.ts";
import { readCodeowners } from "./leads/codeowners.ts";
import type { Facts } from "./leads/facts.ts";
import {
  aroundMigrations,
  type Candidate,
  fromLayout,
  fromTests,
  MOST_OWNED,
  nameOf,
} from "./leads/layout.ts";
import { toSlug } from "./name.ts";
import type { ProjectFiles } from "./project-files.ts";

type Lead = Candidate & { lessons: string[] };

const MOST_LEADS = 5;

/** Each costs a few reads. */
const MOST_TRIED = 15;

/** `workspaces` are the folders of the packages that the project declares. A part of which nothing is known gets no lead. */
export function detectLeads(
  files: ProjectFiles,
  workspaces: string[],
  { factsOf, migrations }: Facts,
): { leads: Answers["leads"]; found: Found[] } {
  const { code: tree, tests } = areasOf(files);
  const code = tree.at("");
  if (code.size === 0) return { leads: undefined, found: [] };

  const { teams, personal } = fromCodeowners(files, tree);
  const isCovered = ({ owns }: Candidate, by: Candidate[]) =>
    owns.every((owned) => by.some((other) => other.owns.some((outer) => owned.startsWith(outer))));
  const parts = [...fromLayout(files, code, workspaces), ...fromTests(tests, tree)];
  const rest = [...personal, ...parts.filter((part) => !isCovered(part, [...teams, ...personal]))];
  const holds = ({ owns }: Candidate, folder: string) =>
    owns.some((owned) => folder.startsWith(owned));
  const hasMigrations = (one: Candidate) => migrations.some((folder) => holds(one, folder));
  for (const folder of migrations) {
    const isOwned = [...teams, ...rest].some((one) => holds(one, folder));
    if (!isOwned) rest.push(aroundMigrations(folder, tree, workspaces));
  }
  const needsHistory = teams.length + rest.length > MOST_LEADS;
  const commits = needsHistory ? recentChanges(files.root) : [];
  // Where the schema lives matters, however little code is there.
  const schemaFirst = (group: Candidate[]) =>
    ranked(group, code, commits).sort(
      (a, b) => Number(hasMigrations(b)) - Number(hasMigrations(a)),
    );
  const best: Lead[] = [];
  for (const candidate of [teams, rest].flatMap(schemaFirst).slice(0, MOST_TRIED)) {
    const lessons = best.length < MOST_LEADS ? factsOf(candidate.owns) : [];
    if (lessons.some((fact) => !best.some((lead) => lead.lessons.includes(fact))))
      best.push({ ...candidate, lessons });
  }
  const testsLast = best.sort((a, b) => Number(a.name === "tests") - Number(b.name === "tests"));
  const chosen = withOwnNames(testsLast);
  return {
    leads: orNone(chosen.map(({ name, owns, lessons }) => ({ name, owns, lessons }))),
    found: chosen.map(({ name, owns, source }) => ({ key: "leads", value: name, source, owns })),
  };
}

/** A team's lead has the team's name. A folder that a person owns gives its own name. */
function fromCodeowners(
  files: ProjectFiles,
  code: Tree,
): Record<"teams" | "personal", Candidate[]> {
  const owned = readCodeowners(files).flatMap(({ folder, team = "", source }) => {
    const area = folder && code.areas.get(folder);
    const name = toSlug(team).replace(/^team-|-(team|(code)?owners|maintainers|reviewers)$/g, "");
    return area ? { area, name: CONTAINER.test(name) ? "" : name, source } : [];
  });
  const byTeam = groupBy(owned, ({ name }) => name);
  // One team that owns everything does not divide the project.
  const isOneTeam =
    byTeam.size === 1 && sizeOf(owned.map(({ area }) => area)) > code.at("").size * 0.9;
  const source = owned[0]?.source ?? "";
  const lead = (name: string, areas: Area[]): Candidate => {
    const owns = areas.slice(0, MOST_OWNED).map(({ folder }) => `${folder}/`);
    return { name, owns, size: sizeOf(areas), source };
  };

  const teams: Candidate[] = [];
  const personal: Candidate[] = [];
  for (const [name, entries] of byTeam) {
    const areas = entries.map(({ area }) => area);
    if (name && !isOneTeam) teams.push(lead(name, outermost(areas)));
    else {
      const parts = areas.filter(({ folder }) => !CONTAINER.test(path.posix.basename(folder)));
      personal.push(...outermost(parts).map((area) => lead(nameOf(area.folder), [area])));
    }
  }
  return { teams, personal };
}

/** Those that lie in none of the others, the largest first. */
function outermost(areas: Area[]): Area[] {
  const isInside = (area: Area) => areas.some(({ folder }) => area.folder.startsWith(`${folder}/`));
  return areas.filter((area) => !isInside(area)).sort((a, b) => b.size - a.size);
}

/** A part's share of the code and its share of the latest commits count alike. */
function ranked(candidates: Candidate[], code: Area, commits: string[][]): Candidate[] {
  const scoreOf = ({ owns, size }: Candidate) => {
    const isOwned = (file: string) =>
      owns.some((owned) => (owned.endsWith("/") ? file.startsWith(owned) : !file.includes("/")));
    const touching = commits.filter((changed) => changed.some(isOwned));
    return size / code.size + touching.length / (commits.length || 1);
  };
  return candidates
    .map((candidate) => ({ candidate, score: scoreOf(candidate) }))
    .sort((a, b) => b.score - a.score || (a.candidate.name < b.candidate.name ? -1 : 1))
    .map(({ candidate }) => candidate);
}

/** `apps/auth` and `packages/auth` become `auth` and `packages-auth`. */
function withOwnNames(candidates: Lead[]): Lead[] {
  const used = new Set<string>();
  return candidates.map((candidate, index) => {
    const fromPath = toSlug(candidate.owns[0]?.split("/").slice(-3).join("-") ?? "");
    const choices = [candidate.name, fromPath];
    const name =
      choices.find((choice) => choice && !used.has(choice) && !CONTAINER.test(choice)) ??
      `${candidate.name}-${index + 1}`;
    used.add(name);
    return { ...candidate, name };
  });
}

// Chooses a project's commands: what the team has written down comes before a language's default.
import type { Found } from "../found.ts";
import type { ProjectFiles } from "../project-files.ts";
import { type Commands, ROLES, type Role, shellPath } from "../stacks/stack.ts";
import { findParts, type Part } from "../stacks.ts";
import {
  type Candidate,
  fromCi,
  fromManifest,
  fromScriptFiles,
  fromTaskRunners,
} from "./candidates.ts";
import { type CiStep, ciSteps } from "./ci.ts";
import { Follower, UNREAD } from "./follow.ts";
import {
  changesFiles,
  does,
  isIdle,
  needsBrowser,
  onlyChecks,
  reachesOut,
  watches,
} from "./tools.ts";

export interface Toolchain {
  /** As the manifest at the root gives them. */
  name?: unknown;
  description?: unknown;
  stack?: { language: string; packageManager?: string };
  commands?: Commands;
  found: Found[];
}

/** A longer chain is no command that a person would type. */
const MOST_PARTS = 8;

interface Evidence {
  follower: Follower;
  ci: CiStep[];
  parts: Part[];
}

type Choice = Candidate & { part?: Part };

export function detectToolchain(files: ProjectFiles): Toolchain {
  const parts = findParts(files);
  const evidence = { follower: new Follower(files), ci: ciSteps(files), parts };
  const commands: Commands = {};
  const found: Found[] = [];
  const working = new Set<Part | undefined>();
  for (const role of ROLES) {
    const choices = choose(evidence, role);
    if (choices.length === 0) continue;
    const value = [...new Set(choices.map(fromRoot))].join(" && ");
    commands[role] = value;
    found.push({
      key: `commands.${role}`,
      value,
      source: listed(
        choices.map((one) => one.source),
        ", ",
      ),
    });
    if (role === "test" || role === "build") for (const { part } of choices) working.add(part);
  }

  const [main] = parts;
  // Beside the main stack, one with nothing to test or build only brings a tool.
  const shown = parts.filter((part) => part === main || working.has(part) || main?.place.folder);
  const languages = shown.map((part) => part.language);
  const language = listed(
    languages.filter((one) => one !== "JavaScript" || !languages.includes("TypeScript")),
  );
  const packageManager = listed(shown.flatMap((part) => part.packageManager ?? [])) || undefined;
  const sources = shown.filter((part) => part === shown.find((one) => one.family === part.family));
  if (main)
    found.unshift({
      key: "stack.language",
      value: language,
      source: listed(
        sources.map((part) => part.source),
        ", ",
      ),
    });

  const root = main?.place.folder === "" ? main : undefined;
  return {
    name: root?.name,
    description: root?.description,
    stack: main && { language, packageManager },
    commands: Object.keys(commands).length > 0 ? commands : undefined,
    found,
  };
}

function choose(evidence: Evidence, role: Role): Choice[] {
  const { follower, parts } = evidence;
  const forAll = fromTaskRunners(follower, "", role).find((one) => suits(follower, one, role));
  if (forAll) return [forAll];

  const choices: Choice[] = [];
  for (const part of parts) {
    const isCovered = choices.some(
      (one) => one.part?.family === part.family && !one.part.place.folder,
    );
    const choice = isCovered ? undefined : chooseFor(evidence, part, role);
    if (choice) choices.push({ ...choice, part });
    if (choices.length > MOST_PARTS) return choices.filter((one) => !one.folder);
  }
  return choices;
}

function chooseFor(
  { follower, ci, parts }: Evidence,
  part: Part,
  role: Role,
): Candidate | undefined {
  const { folder } = part.place;
  const isMain = part === parts[0];
  const isFirstHere = part === parts.find((one) => one.place.folder === folder);
  // Beside a main stack at the root, a default needs more than a manifest: it may belong to a binding or a tool.
  const usual =
    isMain ||
    parts[0]?.place.folder ||
    follower.members.includes(folder) ||
    (!folder && part.family !== "js")
      ? part.defaults[role]
      : undefined;
  const sources = [
    () => (folder ? fromTaskRunners(follower, folder, role) : []),
    () => fromManifest(follower, part, role),
    () => (isFirstHere ? fromScriptFiles(part, role) : []),
    () => fromCi(follower, ci, part, role),
    () => (usual ? [{ command: usual, folder, source: part.source }] : []),
  ];
  const isBrowserTest = (one: Candidate) =>
    follower.programsOf(one.command, one.folder).some(needsBrowser);
  for (const candidates of sources) {
    const choice = candidates().find(
      (one) => suits(follower, one, role) && (isMain || !isBrowserTest(one)),
    );
    if (choice) return choice;
  }
  return undefined;
}

function suits(follower: Follower, { command, folder }: Candidate, role: Role): boolean {
  const steps = follower.programsOf(command, folder);
  const isPlaceholder = steps.some(({ text }) => text.includes("no test specified"));
  if (isPlaceholder || steps.every(isIdle) || steps.some(watches) || steps.some(reachesOut))
    return false;

  const writes = steps.some(changesFiles);
  if (role === "lint") return !writes && !steps.some(({ words }) => words[0] === UNREAD);
  if (role === "typecheck") return !writes;
  if (role === "format")
    return writes || !steps.some((step) => onlyChecks(step) || does(step, "lint"));
  return true;
}

const fromRoot = ({ command, folder }: Candidate): string =>
  folder ? `(cd ${shellPath(folder)} && ${command})` : command;

const listed = (names: string[], separator = " and "): string =>
  [...new Set(names)].join(separator);

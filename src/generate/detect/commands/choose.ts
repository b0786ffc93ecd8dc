// Chooses a project's commands: what the team has written down comes before a language's default.
import type { Answers } from "../../answers/schema.ts";
import type { Found } from "../found.ts";
import { describeStack } from "../language.ts";
import { findParts, type Part } from "../parts.ts";
import type { ProjectFiles } from "../project-files.ts";
import { type Commands, ROLES, type Role, shellPath } from "../stacks/stack.ts";
import {
  type Candidate,
  fromCi,
  fromManifest,
  fromRootTasks,
  fromScriptFiles,
  fromTasks,
} from "./candidates.ts";
import { ciSteps } from "./ci.ts";
import { Follower, UNREAD } from "./follow.ts";
import {
  changesFiles,
  does,
  doesFor,
  hasSideEffects,
  installsDependencies,
  isIdle,
  needsBrowser,
  onlyChecks,
  watches,
} from "./tools.ts";

interface Toolchain {
  /** As the manifest at the root gives them. */
  name?: unknown;
  description?: unknown;
  stack?: Answers["stack"];
  commands?: Commands;
  found: Found[];
}

/** A longer chain is no command that a person would type. */
const MOST_PARTS = 8;

interface Evidence {
  follower: Follower;
  ci: Candidate[];
  parts: Part[];
}

type Choice = Candidate & { part?: Part };

export function detectToolchain(files: ProjectFiles): Toolchain {
  const parts = findParts(files);
  const evidence = { follower: new Follower(files), ci: ciSteps(files), parts };
  const { stack, found } = describeStack(parts.filter((part) => !onlyBringsTools(evidence, part)));

  const commands: Commands = {};
  for (const role of ROLES) {
    const choices = choose(evidence, role);
    if (choices.length === 0) continue;
    const value = unique(choices.map(fromRoot)).join(" && ");
    const source = unique(choices.map((one) => one.source)).join(", ");
    commands[role] = value;
    found.push({ key: `commands.${role}`, value, source });
  }

  const root = parts.find((part) => !part.dir.folder);
  return {
    name: root?.name,
    description: root?.description,
    stack,
    commands: Object.keys(commands).length > 0 ? commands : undefined,
    found,
  };
}

/** A package.json with nothing to test or build, beside another stack, is there for a formatter or a hook. */
function onlyBringsTools({ follower, parts }: Evidence, part: Part): boolean {
  const isAllJs = parts.every(({ stack }) => stack.name === "js");
  if (part.stack.name !== "js" || part.dir.folder || isAllJs) return false;
  const scripts = (["test", "build"] as const).flatMap((job) => fromManifest(follower, part, job));
  return scripts.every((one) => !suits(follower, one, "test"));
}

function choose(evidence: Evidence, role: Role): Choice[] {
  const { follower, parts } = evidence;
  const forAll = fromTasks(follower, "", role).find((one) => suits(follower, one, role));
  const covers = (choice: Choice, part: Part) =>
    (choice.part?.stack.name === part.stack.name && !choice.part.dir.folder) ||
    follower.programsOf(choice).some((step) => doesFor(step, role, part));
  // `make test` is the team's word for all of it. `make test-ci` may be for the front end alone.
  const skipsMainPart = (task: Choice) =>
    !task.command.endsWith(` ${role}`) && parts.findIndex((part) => covers(task, part)) > 0;
  if (forAll && !skipsMainPart(forAll)) return [forAll];

  const workOf = (choice: Choice) => JSON.stringify(follower.programsOf(choice));
  const choices: Choice[] = [];
  for (const part of parts) {
    if (choices.some((one) => covers(one, part))) continue;
    const choice = chooseFor(evidence, part, role);
    if (choice && !choices.map(workOf).includes(workOf(choice))) choices.push({ ...choice, part });
    if (choices.length > MOST_PARTS) return choices.filter((one) => !one.folder);
  }
  return choices;
}

function chooseFor(
  { follower, ci, parts }: Evidence,
  part: Part,
  role: Role,
): Candidate | undefined {
  const { folder } = part.dir;
  const isFirstHere = part === parts.find((one) => one.dir.folder === folder);
  const usual = part.defaults[role];
  const sources = [
    () => (folder ? fromTasks(follower, folder, role) : []),
    () => fromRootTasks(follower, part, role),
    () => fromManifest(follower, part, role),
    () => (isFirstHere ? fromScriptFiles(part, role) : []),
    () => fromCi(follower, ci, part, role),
    () => (usual ? [{ command: usual, folder, source: part.source }] : []),
  ];
  // Tests in a browser need a running server, so they are not added to another stack's tests.
  const isExtra = (one: Candidate) =>
    part !== parts[0] && follower.programsOf(one).some(needsBrowser);
  for (const candidates of sources) {
    const choice = candidates().find((one) => suits(follower, one, role) && !isExtra(one));
    if (choice) return choice;
  }
  return undefined;
}

function suits(follower: Follower, candidate: Candidate, role: Role): boolean {
  const steps = follower.programsOf(candidate);
  const isPlaceholder = steps.some(({ text }) => text.includes("no test specified"));
  // Tests and builds may first fetch what the manifest lists, as cargo and uv do unasked.
  const mayInstall = role === "test" || role === "build";
  const work = steps.filter((step) => !(mayInstall && installsDependencies(step)));
  if (isPlaceholder || work.every(isIdle) || work.some(watches) || work.some(hasSideEffects))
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

const unique = (names: string[]): string[] => [...new Set(names)];

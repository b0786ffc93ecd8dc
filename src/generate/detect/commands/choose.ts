// Chooses a project's commands: its guide comes first, then its tasks and its CI, and last a language's default.

import { isForbidden, plainSpelling } from "../../answers/forbids.ts";
import type { Answers } from "../../answers/schema.ts";
import type { Found } from "../found.ts";
import { commandsIn, type Given } from "../guide/commands.ts";
import type { Guide } from "../guide/guide.ts";
import { type Prohibition, prohibitionsIn } from "../guide/prohibitions.ts";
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
  toldNotToWatch,
  withRunner,
} from "./candidates.ts";
import { ciSteps } from "./ci.ts";
import { Follower, UNREAD } from "./follow.ts";
import { commandsToAsk } from "./forbidden.ts";
import { fromGuide, type Guided } from "./from-guide.ts";
import { lineOf, type Step } from "./steps.ts";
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

export interface Toolchain extends Pick<Answers, "stack" | "commands"> {
  /** As the manifest at the root gives them. */
  name?: unknown;
  description?: unknown;
  found: Found[];
  evidence: Evidence;
}

/** A longer chain is no command that a person would type. */
const MOST_PARTS = 8;
/** The commands of parts with less of the code than this do not stand for the project. */
const LEAST_SHARE = { ofPart: 0.03, ofAll: 0.2 };

const INSTALLS_TOOL =
  /^(go|cargo|pip3?|uv|poetry|mix|bundle|composer|npm|pnpm|yarn|bun|playwright)( pip| tool)? (install|sync|ci|deps\.get)\b/;

/** The rest of a README speaks to users, of their own projects. */
const FOR_DEVELOPERS = /^(local )?(develop|contribut|hacking|(run(ning)? )?(the )?tests$)/i;

export interface Evidence {
  files: ProjectFiles;
  follower: Follower;
  ci: Candidate[];
  parts: Part[];
  /** The guide's commands, but for those that it forbids. */
  given: Given[];
  prohibitions: Prohibition[];
  /** Those as patterns for the guard. */
  asked: string[];
  /** How a script of the root's package.json is called, if the name is one. */
  scriptCall(name: string): string | undefined;
  /** A guide that gives the commands for several jobs leaves out those that the project does not use. */
  isGuideWhole?: boolean;
}

type Choice = Guided;
/** A further demand on a command. */
type Accepts = (candidate: Candidate) => boolean;

export function detectToolchain(files: ProjectFiles, guide: Guide): Toolchain {
  const parts = findParts(files);
  const prohibitions = prohibitionsIn(guide.all);
  const forDevelopers = guide.readme.filter(({ headings }) =>
    headings.some((one) => FOR_DEVELOPERS.test(one)),
  );
  const mentioned = commandsIn([...guide.all, ...forDevelopers], files);
  const follower = new Follower(files);
  const scriptCall = (name: string) => {
    const call = parts.find(({ dir, taskCalls }) => !dir.folder && taskCalls?.npm)?.taskCalls?.npm;
    const isScript =
      /^(dev|start|build|test|lint|format|deploy|release)$|:/.test(name) &&
      follower.tasks("", "npm").some((task) => task.name === name);
    return call && isScript ? `${call.replace(/^(pnpm|yarn) run/, "$1")} ${name}` : undefined;
  };
  const asked = commandsToAsk(prohibitions, mentioned, { scriptCall }).map(({ value }) => value);
  const given = mentioned.filter(({ command }) => !isForbidden(command, asked));
  const evidence: Evidence = {
    asked,
    files,
    follower,
    scriptCall,
    ci: ciSteps(files),
    parts,
    given,
    prohibitions,
  };
  const { stack, found } = describeStack(
    parts.filter((part) => !onlyBringsTools(evidence, part)),
    files,
  );

  evidence.isGuideWhole =
    ROLES.filter((role) => fromGuide(evidence, given, role).length > 0).length > 2;

  const commands: Commands = {};
  const forLint: string[] = [];
  for (const role of ROLES) {
    const workOf = (choice: Choice) => JSON.stringify(evidence.follower.programsOf(choice));
    const choices = forProject(evidence, role, choose(evidence, role)).filter(
      (one) => role !== "typecheck" || !forLint.includes(workOf(one)),
    );
    if (role === "lint") forLint.push(...choices.map(workOf));
    if (choices.length === 0) continue;
    const source = unique(choices.map((one) => one.source)).join(", ");
    commands[role] = joined(choices);
    found.push({ key: `commands.${role}`, value: joined(choices), source });
  }

  const root = parts.find((part) => !part.dir.folder);
  return {
    name: root?.name,
    description: root?.description,
    stack,
    commands: Object.keys(commands).length > 0 ? commands : undefined,
    found,
    evidence,
  };
}

/** A side app's linter is not the project's. Its tests are, since nothing else would run them. */
function forProject(
  { parts: [main], follower }: Evidence,
  role: Role,
  choices: Choice[],
): Choice[] {
  if (role === "test" || !main?.share) return choices;
  const shareOf = (choice: Choice) =>
    !choice.part ||
    choice.part === main ||
    follower.programsOf(choice).some((step) => doesFor(step, role, main))
      ? 1
      : choice.part.share;
  const kept = choices.filter((choice) => shareOf(choice) >= LEAST_SHARE.ofPart);
  return kept.reduce((sum, choice) => sum + shareOf(choice), 0) < LEAST_SHARE.ofAll ? [] : kept;
}

/** For each of these commands that rewrites files, one that does not, or false. */
export function readOnlyCommands(
  evidence: Evidence,
  commands: Commands = {},
): Answers["readOnlyCommands"] {
  const onlyReads = (one: Pick<Candidate, "command" | "folder">) =>
    !evidence.follower.programsOf(one).some(changesFiles) &&
    !isForbidden(one.command, evidence.asked);
  const entries = ROLES.flatMap((role) => {
    const command = commands[role];
    if (
      !command ||
      role === "format" ||
      !evidence.follower.programsOf({ command, folder: "" }).some(changesFiles)
    )
      return [];
    return [[role, (role !== "build" && joined(choose(evidence, role, onlyReads))) || false]];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** A package.json with nothing to test or build, beside another stack, is there for a formatter or a hook. */
function onlyBringsTools({ follower, parts }: Evidence, part: Part): boolean {
  const isAllJs = parts.every(({ stack }) => stack.name === "js");
  if (part.stack.name !== "js" || part.dir.folder || isAllJs) return false;
  const scripts = (["test", "build"] as const).flatMap((job) => fromManifest(follower, part, job));
  return scripts.every((one) => !suits(follower, one, "test"));
}

/** The guide comes first. Where it gives several commands for a job, and our own choice is among them, that one is taken. */
function choose(evidence: Evidence, role: Role, accepts: Accepts = () => true): Choice[] {
  const { follower, given, parts } = evidence;
  const isFit = (one: Candidate) => suits(follower, one, role) && accepts(one);
  const guided = fromGuide(evidence, given, role)
    .flatMap((one) => [one, ...toldNotToWatch(follower, one)])
    .map((one: Guided) => (one.part ? { ...one, command: withRunner(one.command, one.part) } : one))
    .filter((one) => suits(follower, one, role, true) && accepts(one));
  const own = chooseAmong(evidence, role, isFit, []);
  if (guided.length === 0) return own.filter((one) => !isWayAround(evidence, role, one));
  const isOwn = (one: Candidate) =>
    own.some(
      ({ command, folder }) =>
        folder === one.folder && plainSpelling(command) === plainSpelling(one.command),
    );
  const isAsSure = (one: Candidate) => fileOf(one) === fileOf(guided[0] ?? one);
  const ordered = [...guided.filter((one) => isOwn(one) && isAsSure(one)), ...guided];
  const [best] = ordered.filter(({ part }) => !part || part === parts[0]);
  if (!best || best.part) return chooseAmong(evidence, role, isFit, ordered);
  // Where the guide gives another part its own command, this one is for the main part alone.
  const isLeftOut = ({ part }: Guided) =>
    part?.dir.folder && !follower.programsOf(best).some((step) => step.folder === part.dir.folder);
  const isForMain =
    !parts[0]?.dir.folder &&
    !/^(make|just|task|mise) /.test(best.command) &&
    ordered.some(isLeftOut);
  return isForMain
    ? chooseAmong(evidence, role, isFit, [{ ...best, part: parts[0] }, ...ordered])
    : [best];
}

const fileOf = ({ source }: Candidate): string => source.replace(/:\d+$/, "");

/** The guide forbids a command for this job and names no other. A guess of ours would only be that command by another name. */
function isWayAround({ follower, prohibitions }: Evidence, role: Role, choice: Choice): boolean {
  const linesOf = (command: string, folder: string) =>
    follower.programsOf({ command, folder }).map(lineOf);
  const own = linesOf(choice.command, choice.folder);
  return prohibitions.some(({ command, hasAlternative, isOnlyBare }) => {
    if (!command || hasAlternative || isOnlyBare || role === "test") return false;
    const theirs = linesOf(command, choice.folder);
    return theirs.length > 0 && theirs.every((line) => own.includes(line));
  });
}

function chooseAmong(evidence: Evidence, role: Role, isFit: Accepts, guided: Guided[]): Choice[] {
  const { follower, parts } = evidence;
  const isGuided = guided.some(({ part }) => part === parts[0]);
  const forAll = isGuided ? undefined : fromTasks(follower, "", role).find(isFit);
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
    const choice =
      guided.find((one) => one.part === part) ?? chooseFor(evidence, part, role, isFit);
    if (choice && !choices.map(workOf).includes(workOf(choice))) choices.push({ ...choice, part });
    if (choices.length > MOST_PARTS) return choices.filter((one) => !one.folder);
  }
  return choices;
}

function chooseFor(
  { follower, ci, parts, isGuideWhole }: Evidence,
  part: Part,
  role: Role,
  isFit: Accepts,
): Candidate | undefined {
  const { folder } = part.dir;
  const isFirstHere = part === parts.find((one) => one.dir.folder === folder);
  const usual = isGuideWhole && role !== "test" ? undefined : part.defaults[role];
  const sources = [
    () => (folder ? fromTasks(follower, folder, role) : []),
    () => fromRootTasks(follower, part, role),
    () => fromManifest(follower, part, role),
    () => (isFirstHere ? fromScriptFiles(part, role) : []),
    // Without its `-e`, which CI takes from a variable, tox runs every version of Python.
    () =>
      fromCi(follower, ci, part, role).filter(
        ({ command }) => !usual || !/\btox( run)?$/.test(command),
      ),
    () => (usual ? [{ command: usual, folder, source: part.source }] : []),
  ];
  // Tests in a browser need a running server, so they are not added to another stack's tests.
  const isExtra = (one: Candidate) =>
    (part !== parts[0] || parts.some(({ stack }) => stack.name !== part.stack.name)) &&
    follower.programsOf(one).some(needsBrowser);
  for (const candidates of sources) {
    const choice = candidates().find((one) => isFit(one) && !isExtra(one));
    if (choice) return choice;
  }
  return undefined;
}

/** What the guide gives may install its own tools first. */
function suits(follower: Follower, candidate: Candidate, role: Role, isGuided = false): boolean {
  const steps = follower.programsOf(candidate);
  const isPlaceholder = steps.some(({ text }) => text.includes("no test specified"));
  // Tests and builds may first fetch what the manifest lists, as cargo and uv do unasked.
  const mayInstall = role === "test" || role === "build";
  const isSetUp = (step: Step) =>
    (mayInstall && installsDependencies(step)) || (isGuided && INSTALLS_TOOL.test(lineOf(step)));
  const work = steps.filter((step) => !isSetUp(step));
  if (isPlaceholder || work.every(isIdle) || work.some(watches) || work.some(hasSideEffects))
    return false;

  const writes = steps.some(changesFiles);
  if (role === "lint") return !writes && !steps.some(({ words }) => words[0] === UNREAD);
  if (role === "typecheck") return !writes;
  if (role === "format")
    return writes || !steps.some((step) => onlyChecks(step) || does(step, "lint"));
  return true;
}

const joined = (choices: Choice[]): string => unique(choices.map(fromRoot)).join(" && ");

export const fromRoot = ({ command, folder }: Candidate): string =>
  folder ? `(cd ${shellPath(folder)} && ${command})` : command;

const unique = (names: string[]): string[] => [...new Set(names)];

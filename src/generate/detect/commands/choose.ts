// Chooses the command for one job: the guide comes first, then the project's tasks and its CI, and last a language's default.
import { plainSpelling } from "../../answers/forbids.ts";
import type { Part } from "../parts.ts";
import type { Role } from "../stacks/stack.ts";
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
import type { Evidence } from "./evidence.ts";
import { fromGuide, type Guided } from "./from-guide.ts";
import { lineOf, stepsOf, unwrap } from "./steps.ts";
import { suits } from "./suits.ts";
import { doesFor, needsBrowser } from "./tools.ts";

/** A longer chain is no command that a person would type. */
const MOST_PARTS = 8;

/** A further demand on a command. */
type Accepts = (candidate: Candidate) => boolean;

/** The guide comes first. Where it gives several commands for a job, and our own choice is among them, that one is taken. */
export function choose(evidence: Evidence, role: Role, accepts: Accepts = () => true): Guided[] {
  const { follower, given, parts } = evidence;
  const isFit = (one: Candidate) => suits(follower, one, role) && accepts(one);
  const guided = fromGuide(evidence, given, role)
    .flatMap((one) => [one, ...toldNotToWatch(follower, one)])
    .map((one: Guided) => ({ ...one, command: withRunner(one.command, one.part) }))
    .filter((one) => suits(follower, one, role, true) && accepts(one));
  // A guide that has lighter tests for every day keeps `make test` for its releases.
  const hasLighter = role === "test" && given.some(({ command }) => /test/i.test(command));
  const isEveryday = ({ command }: Candidate) =>
    !hasLighter || !evidence.forReleases.includes(command);
  const own = chooseAmong(evidence, role, (one) => isFit(one) && isEveryday(one), []);
  if (guided.length === 0) return own.filter((one) => !isWayAround(evidence, role, one));
  // To run every hook is a way to format only where there is no other.
  if (own.length > 0 && guided.every(({ command }) => /(pre-commit|prek) run/.test(command)))
    return own;
  const isOwn = (one: Candidate) =>
    own.some(
      ({ command, folder }) =>
        folder === one.folder && plainSpelling(command) === plainSpelling(one.command),
    );
  const isAsSure = ({ rank = 0 }: Guided) =>
    Math.floor(rank) <= Math.max(Math.floor(guided[0]?.rank ?? 0), 0);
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

/** Whether the choice runs a command that the guide forbids without offering an alternative. */
function isWayAround({ follower, prohibitions }: Evidence, role: Role, choice: Guided): boolean {
  const linesOf = (command: string, folder: string) =>
    follower.programsOf({ command, folder }).map(lineOf);
  const own = linesOf(choice.command, choice.folder);
  return prohibitions.some(({ command, hasAlternative, isOnlyBare }) => {
    if (!command || hasAlternative || isOnlyBare || role === "test") return false;
    const theirs = linesOf(command, choice.folder);
    return theirs.length > 0 && theirs.every((line) => own.includes(line));
  });
}

function chooseAmong(evidence: Evidence, role: Role, isFit: Accepts, guided: Guided[]): Guided[] {
  const { follower, parts } = evidence;
  const isGuided = guided.some(({ part }) => part === parts[0]);
  const forAll = isGuided ? undefined : fromTasks(follower, "", role).find(isFit);
  const covers = (choice: Guided, part: Part) =>
    (choice.part?.stack.name === part.stack.name && !choice.part.dir.folder) ||
    follower.programsOf(choice).some((step) => doesFor(step, role, part));
  // `make test` is assumed to cover the whole project. `make test-ci` may cover only the front end.
  const skipsMainPart = (task: Guided) =>
    !task.command.endsWith(` ${role}`) && parts.findIndex((part) => covers(task, part)) > 0;
  if (forAll && !skipsMainPart(forAll)) return [forAll];

  const workOf = (choice: Guided) => follower.workOf(choice);
  const choices: Guided[] = [];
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
  { follower, ci, parts, isGuideWhole, automation }: Evidence,
  part: Part,
  role: Role,
  isFit: Accepts,
): Candidate | undefined {
  const { folder } = part.dir;
  const isFirstHere = part === parts.find((one) => one.dir.folder === folder);
  const isLeftOut =
    isGuideWhole && !(role === "format" && BUILT_IN.test(part.defaults.format ?? ""));
  const isUsed = (command = "") => role === "build" || !automation || isRunBy(automation, command);
  const usual =
    role === "test" || (!isLeftOut && isUsed(part.defaults[role]))
      ? part.defaults[role]
      : undefined;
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

/** These come with their language, and suit any project in it. */
const BUILT_IN = /^(go (fmt|vet)|cargo fmt|mix format|deno|dart|flutter|terraform|tofu|helm)\b/;

/** A tool that is only installed or configured may well fail on the code as it stands. */
function isRunBy(automation: string, command: string): boolean {
  const [step] = stepsOf(command.replace(/^fvm /, ""), "").map(unwrap);
  const line = step ? lineOf(step).replace(/^yarn /, "") : "";
  if (BUILT_IN.test(line)) return true;
  if (line.startsWith("ruff check"))
    return /ruff (check|\.)|ruff-action|id: ruff(-check)?\s/.test(automation);
  const [, tool = ""] =
    /^(?:(?:cargo|mix|mvnw?|gradlew?) )?(dotnet \w+|ruff format|[a-z]+)/.exec(line) ?? [];
  return new RegExp(tool.replace(" ", "[ -]"), "i").test(automation);
}

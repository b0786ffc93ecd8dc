// Gives other arguments to one program that a command runs, and keeps the rest of how the project runs it.
import { type Candidate, withRunner } from "../commands/candidates.ts";
import { UNREAD } from "../commands/follow.ts";
import { lineOf, type Step, stepsOf } from "../commands/steps.ts";
import {
  changesFiles,
  does,
  hasSideEffects,
  installsDependencies,
  isIdle,
  starting,
  watches,
} from "../commands/tools.ts";
import type { Tool } from "../stacks/stack.ts";
import { inContainer, type Project, runs } from "./project.ts";

export interface Change {
  add: string;
  /** The operands that it has now are left out. */
  replacesOperands?: boolean;
  /** Its operand, if it has none. */
  fallback?: string;
}

const WORD = /(?:"[^"]*"|'[^']*'|\\.|[^\s"'\\])+/g;
/** Where a task would put its own arguments. */
const PASSED_ON =
  / "?(\$[@*]|\$\{@\}|\{\{ ?\.CLI_ARGS ?\}\}|\{(pos)?args[^}]*\}|@additional_args)"?/g;
/** A few tests cannot reach a threshold of coverage, and would overwrite the report. */
const COVERAGE = /^--?(cov|enable-code-coverage|experimental-test-coverage|min=)/;
const PROBE = "probe-word";

/** The project's own script if it passes arguments on, and otherwise the program's own line. */
export function rewrite(
  project: Project,
  candidate: Candidate,
  step: Step,
  tool: Tool,
  change: Change,
): Candidate | undefined {
  const written: string[] = step.text.replace(PASSED_ON, "").match(WORD) ?? [];
  const passed = step.text.match(PASSED_ON)?.length ?? 0;
  const matched = starting(tool.program).exec(lineOf(step))?.[0].trim().split(" ").length ?? 1;
  const start = written.length + passed - step.words.length + matched;
  const end = written.includes("--", start) ? written.indexOf("--", start) : written.length;
  const parts = optionsAndOperands(written.slice(start, end), tool);
  if (!parts) return undefined;

  const isOperand = (part: string) => !part.startsWith("-");
  const isLeftOut = (part: string) =>
    isOperand(part)
      ? change.replacesOperands
      : COVERAGE.test(part) || tool.replaced?.split(" ").includes(part.replace(/[ =].*/s, ""));
  const kept = parts.filter((part) => !isLeftOut(part));
  // What is left of a guide's other placeholders cannot be filled in.
  if ([...written.slice(0, start), ...kept].join().includes("{name}")) return undefined;
  const hasOperand = kept.some(isOperand);
  const added = [hasOperand ? "" : (change.fallback ?? ""), change.add].filter(Boolean);
  const goesFirst = tool.optionsFirst && hasOperand;

  if (kept.length === parts.length && end === written.length && !goesFirst) {
    const script = withArguments(project, candidate, tool, added.join(" "));
    if (script) return script;
  }
  const args = goesFirst ? [...added, ...kept] : [...kept, ...added];
  return alone(project, candidate, step, [
    ...written.slice(0, start),
    ...args,
    ...written.slice(end),
  ]);
}

/** Each option with its value. Nothing if a value is missing, as when only a run of make could tell it. */
function optionsAndOperands(
  words: string[],
  { valued = "", replaced = "" }: Tool,
): string[] | undefined {
  const parts: string[] = [];
  for (let at = 0; at < words.length; at++) {
    const [word = "", next = "-"] = words.slice(at);
    if (!valued.split(" ").includes(word)) parts.push(word);
    else if (!/^-|\.\.\.$/.test(next)) parts.push(`${word} ${words[++at]}`);
    else if (/^--(cov|parallel)$/.test(word) || replaced.split(" ").includes(word))
      parts.push(word);
    else return undefined;
  }
  return parts;
}

/** The command with more arguments, if they reach the tool as they are. A line of make or just would run them as shell text. */
function withArguments(
  project: Project,
  candidate: Candidate,
  tool: Tool,
  args: string,
): Candidate | undefined {
  const { command, folder } = candidate;
  const [only, ...more] = stepsOf(command, folder);
  if (only?.text !== command || more.length > 0) return undefined;
  const steps = project.follower.trace(candidate);
  if (!steps.every((step) => runs(step, tool) || isHarmless(step))) return undefined;
  if (!args) return candidate;
  const needsDashes = /^(\w+=\S* )*(npm|composer) /.test(command) && !/ --( |$)/.test(command);
  const start = `${command}${needsDashes ? " --" : ""}`;
  return reaches(project, { ...candidate, command: `${start} {name}` }, tool)
    ? { ...candidate, command: `${start} ${args}` }
    : undefined;
}

/** Whether the command's `{name}` gets to the tool as one word, directly or through one script. */
export function reaches(
  { follower }: Project,
  { command, folder }: Candidate,
  tool: Tool,
): boolean {
  return follower.trace({ command: command.replace("{name}", PROBE), folder }).some((step) => {
    const [caller, ...inner] = step.callers ?? [];
    const isPassed = !caller || (caller.passesArguments && inner.length === 0);
    return isPassed && runs(step, tool) && step.words.some((word) => word.endsWith(PROBE));
  });
}

/** The step's own line, if it works without the tasks that lead to it. */
function alone(
  project: Project,
  candidate: Candidate,
  step: Step,
  words: string[],
): Candidate | undefined {
  const steps = project.follower.trace(candidate);
  const at = steps.findIndex(({ text, folder }) => text === step.text && folder === step.folder);
  const needed = steps.slice(0, at).filter((one) => !isSkippable(one));
  // What the command itself does first is kept, as CMake's build is. What a task does first cannot be.
  const isKept = (one: Step) => !one.callers && one.folder === step.folder && isHarmless(one);
  if (!needed.every(isKept) || step.callers?.some((one) => one.setsEnvironment)) return undefined;

  const own = words.findIndex((word) => !/^\w+=/.test(word));
  const inherited = step.variables.filter((one) => !step.text.includes(one.replace(/=.*/s, "=")));
  const part = project.parts.find(({ dir, runner }) => dir.folder === step.folder && runner);
  const line = words.slice(own).join(" ");
  const call = step.callers ? withRunner(line, part) : line;
  const whole = [...inherited, ...words.slice(0, own), call].join(" ");
  const command = [...needed.map(({ text }) => text), whole].join(" && ");
  const result = { command, folder: step.folder, source: candidate.source };
  const isPlain = !/[$`<>\n]|\{\{/.test(command);
  return isPlain && !project.follower.trace(result).some(watches) ? result : undefined;
}

const isCheck = (step: Step): boolean =>
  (["test", "lint", "typecheck"] as const).some((role) => does(step, role));

/** The tool works as well without it. */
const isSkippable = (step: Step): boolean =>
  isIdle(step) || isCheck(step) || changesFiles(step) || installsDependencies(step);

const BUILDS = starting("cmake|mkdir|tsc|artisan config:clear");

/** Only steps known to be harmless count, because the guard does not check the command behind a tool. */
export const isHarmless = (step: Step): boolean =>
  (isIdle(step) || isCheck(step) || does(step, "build") || BUILDS.test(lineOf(step))) &&
  !changesFiles(step) &&
  !isUnfit(step);

export const isUnfit = (step: Step): boolean =>
  step.words[0] === UNREAD || watches(step) || hasSideEffects(step) || inContainer(step);

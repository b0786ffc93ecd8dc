// What programs do, judged by their command lines. Each stack lists its own, and those here serve any.
import type { Part } from "../parts.ts";
import type { Role, Stack } from "../stacks/stack.ts";
import { ofAllStacks, STACKS } from "../stacks.ts";
import { lineOf, type Step } from "./steps.ts";

/** Each pattern matches the start of a command line, up to the end of a word. */
export const starting = (...patterns: string[]): RegExp =>
  new RegExp(`^(${patterns.join("|")})( |$)`);

const SKIPS_TESTS = / (-DskipTests|-Dmaven\.test\.skip|-x test|--no-run|--collect-only|--version)/;

/** Whether the step does this job, for one of these stacks. */
export function does(step: Step, role: Role, stacks: Stack[] = STACKS): boolean {
  const line = lineOf(step);
  const patterns = stacks.flatMap(({ programs }) => programs?.[role] ?? []);
  return patterns.length > 0 && starting(...patterns).test(line) && !SKIPS_TESTS.test(line);
}

/** Whether the step does this job for the part: with its tools, in its folder. */
export const doesFor = (step: Step, role: Role, { stack, dir }: Part): boolean =>
  step.folder === dir.folder && does(step, role, [stack]);

const WATCHERS = starting(
  "watch|watchexec|entr",
  ...ofAllStacks(({ programs }) => programs?.watchers),
);
const WATCH_FLAG = / --(watch(All|-all)?|looponfail)(=(?!false)\S*)?( (?!false)|$)/;
const ONCE_FLAG = / (run|--run|--no-watch|--watch(All)?[= ]false|--single-run)( |$)/;

/** These watch unless they are told not to. The first ones also stop in CI. */
const WATCH_OUTSIDE_CI = starting("vitest", "(react-scripts|craco|react-app-rewired) test");
const WATCH_UNLESS_TOLD = starting("ng test");

export function watches(step: Step): boolean {
  const line = lineOf(step);
  if (WATCHERS.test(line) || WATCH_FLAG.test(line)) return true;
  if (ONCE_FLAG.test(line)) return false;
  const inCi = step.variables.some((one) => /^CI=(true|1)$/.test(one));
  return WATCH_UNLESS_TOLD.test(line) || (WATCH_OUTSIDE_CI.test(line) && !inCi);
}

/** The option that makes a watching test runner run once. */
export function onceFlag(step: Step): string {
  if (lineOf(step).startsWith("vitest")) return "--run";
  return WATCH_UNLESS_TOLD.test(lineOf(step)) ? "--watch=false" : "--watchAll=false";
}

const WRITE_FLAG =
  / --(fix(?!-dry-run|-type)[a-z-]*|write|apply(-unsafe)?|in-place|auto-?correct(-all)?)(=(?!false)\S*)?( |$)/;
const WRITERS = starting(
  "(shfmt|yamlfmt|codespell|typos|misspell|buf)( \\S+)* -[ls]?w[ls]?|(sed|perl)( \\S+)* -p?i\\S*",
  "pre[-_]commit|prek|lefthook|trunk (fmt|check)",
  ...ofAllStacks(({ programs }) => programs?.writers),
);
/** These write unless they are told to check. */
const FORMATTERS = starting(
  "stylua|yamlfmt|mdformat|taplo format|(dprint|taplo|zig) fmt",
  ...ofAllStacks(({ programs }) => programs?.formatters),
);
const CHECK_FLAG =
  / (--?(check\S*|diff|dry-run|test|lint|verify-no-changes|no-fix|mode[ =]check)|-c)( |$)/;

export function changesFiles(step: Step): boolean {
  const line = lineOf(step);
  if (/^(echo|printf) /.test(line)) return false;
  const formats = FORMATTERS.test(line) && !CHECK_FLAG.test(line);
  return formats || WRITE_FLAG.test(line) || WRITERS.test(line);
}

export const onlyChecks = (step: Step): boolean =>
  !changesFiles(step) &&
  (CHECK_FLAG.test(lineOf(step)) || / (--list-different|-l)\b/.test(lineOf(step)));

const SIDE_EFFECTS = starting(
  "(brew|apt|apt-get)( -\\S+)* (install|update|publish|push)|(docker|git) push|docker( \\S+)* --push",
  "(wrangler|netlify|firebase|fly|flyctl|serverless|cdk|vercel) (deploy|publish|--prod)|gh release",
  "kubectl apply|aws s3|rsync \\S*@|scp|codecov|coveralls",
  "docker[ -]compose( \\S+)* down( \\S+)* (-v|--volumes)|docker (volume rm|\\w+ prune)",
  ...ofAllStacks(({ programs }) => programs?.sideEffects),
);

/** It installs, deploys, publishes, or drops data. */
export const hasSideEffects = (step: Step): boolean => SIDE_EFFECTS.test(lineOf(step));

const INSTALLS = new RegExp(
  `^(${ofAllStacks(({ programs }) => programs?.install).join("|")})( --(?!global)\\S+)*$`,
);

/** It installs what the project's manifest lists, and nothing else. */
export const installsDependencies = (step: Step): boolean => INSTALLS.test(lineOf(step));

export const needsBrowser = (step: Step): boolean => /^(playwright|cypress) /.test(lineOf(step));

/** It only prints or exits, as npm's "no test specified" does. */
export const isIdle = (step: Step): boolean =>
  /^(echo|printf|exit|true|false|:|set|)( |$)/.test(lineOf(step));

const NARROWED = [
  / (-k|-pl|--(filter|tests|shard|only|grep|splits|partitions))\b| -Dtest=/,
  /\b(e2e|integration|smoke|bench\w*|fuzz\w*|system)\b/,
  ...ofAllStacks(({ programs }) => programs?.narrowed),
];

/** It runs only some of the tests, or a special kind. */
export const isNarrowed = (step: Step): boolean => NARROWED.some((one) => one.test(lineOf(step)));

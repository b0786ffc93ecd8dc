// What the answers say about the project, in the shape that the templates' prose needs.

import { CONTEXT_FILES } from "../../shared/paths.ts";
import { AGENT_RULE } from "../../shared/rule-scope.ts";
import { projectToolName } from "../../shared/tool-name.ts";
import { type Action, actionsOf, choreForReading } from "../answers/actions.ts";
import { checksOf, commandNamed, USUAL_COMMANDS } from "../answers/checks.ts";
import { ADD_A_TEST, DEFAULT_RETRIES } from "../answers/defaults.ts";
import { allowed } from "../answers/forbids.ts";
import type { Answers } from "../answers/schema.ts";
import { STACKS } from "../detect/stacks.ts";
import type { Values } from "../modules/values.ts";
import { codeIn, codes, codesExcept, isEmpty } from "./helpers.ts";

/** Of dependencies. DVC's is one of data. */
export const LOCK_FILE =
  /((?<!dvc)\.lock(b|file)?|[-.]lock\.(json|yaml|hcl)|\.sum|\.resolved|shrinkwrap\.json)$/;

const ONLY_MANAGER = /^(go|cargo|swift|dotnet|mix|bundler|composer)$/;

/** Pi fills these in wherever a prompt or a chain's step has them, so text with one cannot be quoted there. */
const PLACEHOLDER = /\$([\d@{]|ARGUMENTS|INPUT|ORIGINAL)/;

export interface ProjectValues {
  /** The commands that the model may be told to run: not one that the guard would stop. */
  commands: NonNullable<Answers["commands"]>;
  /** Those that a read-only agent may run, `test` first. None rewrites files. */
  checks: Record<string, string>;
  /** The checks but `build`, for a prompt to name. */
  quotableChecks: string[];
  /** The `done` answer, with a command for each name. */
  done?: {
    checks: Record<string, string | { run?: string; paths: string[] } | undefined>;
    retries: number;
  };
  /** The commands under names of the project's own. */
  otherCommands: Record<string, string>;
  /** Absent where the language has no other. */
  packageManager?: string;
  mistakes: string[];
  lockFiles: string[];
  /** The other read-only paths, such as generated code. */
  readOnly: string[];
  addOnly: string[];
  /** The exceptions to those two, for the helper `codesExcept`. */
  except: { readOnly: string[]; addOnly: string[] };
  /** The convention files that neither Pi nor the harness sends. */
  pointedTo: string[];
  views: Record<string, string>;
  /** How the conventions name each command. Every request pays for them, so a long one that is a view is named by that. */
  inEveryPrompt: Record<string, string>;
  actions: Action[];
  /** What the default skill does between its first step and its last. */
  featureSteps: string[];
  /** The leads that own something. */
  parts: NonNullable<Answers["leads"]>;
  /** What each step of the default chain is told besides: to plan, to make, to check. */
  stepNotes: string[];
}

export function projectValues(answers: Values): ProjectValues {
  const { stack, guard, tools, leads = [] } = answers;
  const commands = allowed(answers.commands, answers);
  const { test, lint, typecheck, build } = allowed(
    { ...commands, ...answers.readOnlyCommands },
    answers,
  );
  const readOnly = toName(guard?.readOnly);
  const values = {
    commands,
    pointedTo: pointedTo(answers),
    checks: present({ test, lint, typecheck, build, ...ownChecks(answers, commands) }),
    views:
      isEmpty(tools?.views) && isEmpty(tools?.actions)
        ? present({ test, lint, typecheck })
        : (tools?.views ?? {}),
    actions: actionsOf(answers),
    featureSteps: featureSteps(answers),
    except: { readOnly: exceptions(guard?.readOnly), addOnly: exceptions(guard?.addOnly) },
    quotableChecks: quotable([typecheck, lint, test]),
    done: doneValues(answers),
    otherCommands: Object.fromEntries(
      Object.entries(present(commands)).filter(([name]) => !USUAL_COMMANDS.includes(name)),
    ),
    packageManager:
      stack?.language && ONLY_MANAGER.test(stack.packageManager ?? "")
        ? undefined
        : stack?.packageManager,
    mistakes: STACKS.flatMap(({ reviewHints = [] }) => reviewHints).flatMap(([language, text]) =>
      language.test(stack?.language ?? "") ? text : [],
    ),
    lockFiles: readOnly.filter((glob) => LOCK_FILE.test(glob)),
    readOnly: readOnly.filter((glob) => !LOCK_FILE.test(glob)),
    addOnly: toName(guard?.addOnly),
    parts: leads.filter(({ owns }) => owns?.length),
  };
  return { ...values, inEveryPrompt: inEveryPrompt(values, answers), stepNotes: stepNotes(values) };
}

/** Pi loads the first context file. The others, and another agent's rules, are sent by the guard's extension. */
function pointedTo({ conventionFiles = [], has }: Values): string[] {
  const loaded = CONTEXT_FILES.find((file) => conventionFiles.includes(file));
  const isSent = (file: string) => CONTEXT_FILES.includes(file) || AGENT_RULE.test(file);
  return conventionFiles.filter((file) => file !== loaded && !(has.guard && isSent(file)));
}

const LONG_COMMAND = 160;

function inEveryPrompt(
  { commands, views }: Pick<ProjectValues, "commands" | "views">,
  { has, name = "" }: Values,
): Record<string, string> {
  const named = Object.entries(present(commands)).map(([role, command]) => {
    const isView = command.length > LONG_COMMAND && has.tools && views[role] === command;
    return [
      role,
      isView ? `the \`${role}\` view of ${projectToolName(name, "view")}` : codeIn(command),
    ];
  });
  return Object.fromEntries(named);
}

const present = (commands: Record<string, string | undefined>): Record<string, string> =>
  Object.fromEntries(
    Object.entries(commands).flatMap(([name, command]) => (command ? [[name, command]] : [])),
  );

function featureSteps(answers: Answers): string[] {
  const { migration, generate, oneTest } = allowed(answers.chores, answers);
  const shown = (run: string) => codeIn(choreForReading(run));
  return [
    migration &&
      `If the schema changes, make the migration with ${shown(migration)}, and check the result.`,
    generate && `If you change what code is generated from, run ${shown(generate)}.`,
    ...(answers.featureSteps ?? [ADD_A_TEST]).filter(
      (step) => step !== ADD_A_TEST || answers.commands?.test,
    ),
    oneTest && `While you work, run single tests with ${shown(oneTest)}.`,
  ].flatMap((step) => step || []);
}

/** The checks of `done` under names of the project's own. They run unasked anyway. */
function ownChecks(answers: Answers, commands: Answers["commands"]) {
  const names = checksOf(answers)
    .map(({ name }) => name)
    .filter((name) => !USUAL_COMMANDS.includes(name));
  return Object.fromEntries(names.map((name) => [name, commandNamed(commands, name)]));
}

function doneValues(answers: Answers): ProjectValues["done"] {
  if (!answers.done) return undefined;
  const checks = checksOf(answers).map(({ name, paths }) => {
    const run = commandNamed(answers.commands, name);
    return [name, paths ? { run, paths } : run];
  });
  return { checks: Object.fromEntries(checks), retries: answers.done.retries ?? DEFAULT_RETRIES };
}

function stepNotes(values: Omit<ProjectValues, "stepNotes" | "inEveryPrompt">): string[] {
  const {
    addOnly,
    readOnly,
    except,
    quotableChecks,
    commands: { test, format },
  } = values;
  const say = (texts: (string | undefined)[], sentence: (list: string) => string) =>
    quotable(texts).length > 0 ? [sentence(codes(quotable(texts)))] : [];
  const plan = [
    ...say(addOnly, () => `In ${codesExcept(addOnly, except.addOnly)}, plan only new files.`),
    ...say(readOnly, () => `Plan no edit by hand to ${codesExcept(readOnly, except.readOnly)}.`),
  ];
  const make = [
    ...say([test], (command) => `Test with ${command}.`),
    ...say([format], (command) => `Format with ${command}.`),
  ];
  const check = say(quotableChecks, (list) => `The change must not break ${list}.`);
  return [plan, make, check].map((sentences) => sentences.join(" "));
}

const quotable = (texts: (string | undefined)[]): string[] =>
  texts.flatMap((text) => (text && !PLACEHOLDER.test(text) ? text : []));

const toName = (globs: string[] = []): string[] =>
  quotable(globs).filter((glob) => !glob.startsWith("!"));

const exceptions = (globs: string[] = []): string[] =>
  quotable(globs).flatMap((glob) => (glob.startsWith("!") ? glob.slice(1) : []));

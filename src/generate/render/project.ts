// What the answers say about the project, in the shape that the templates' prose needs.

import { DEFAULT_RETRIES } from "../answers/defaults.ts";
import type { Answers } from "../answers/schema.ts";
import { STACKS } from "../detect/stacks.ts";
import { codes } from "./helpers.ts";

const LOCK_FILE = /(\.lock(b|file)?|[-.]lock\.(json|yaml|hcl)|\.sum|\.resolved|shrinkwrap\.json)$/;

/** Pi fills these in wherever a prompt or a chain's step has them, so text with one cannot be quoted there. */
const PLACEHOLDER = /\$([\d@{]|ARGUMENTS|INPUT|ORIGINAL)/;

export interface ProjectValues {
  /** The commands that a read-only agent may run, `test` first. Never `format`, which changes files. */
  checks: Record<string, string>;
  /** The checks but `build`, for a prompt to name. */
  quotableChecks: string[];
  /** The `done` answer, with a command for each name. */
  done?: { checks: Record<string, string | undefined>; retries: number };
  mistakes: string[];
  lockFiles: string[];
  /** The other read-only paths, such as generated code. */
  readOnly: string[];
  addOnly: string[];
  /** The leads that own something. */
  parts: NonNullable<Answers["leads"]>;
  /** What each step of the default chain is told besides: to plan, to make, to check. */
  stepNotes: string[];
}

export function projectValues(answers: Answers): ProjectValues {
  const { stack, commands = {}, guard, leads = [] } = answers;
  const { test, lint, typecheck, build } = commands;
  const checks = Object.entries({ test, lint, typecheck, build }).flatMap(([name, command]) =>
    command ? [[name, command]] : [],
  );
  const readOnly = toName(guard?.readOnly);
  const values = {
    checks: Object.fromEntries(checks),
    quotableChecks: quotable([typecheck, lint, test]),
    done: doneValues(answers),
    mistakes: STACKS.flatMap(({ reviewHints = [] }) => reviewHints).flatMap(([language, text]) =>
      language.test(stack?.language ?? "") ? text : [],
    ),
    lockFiles: readOnly.filter((glob) => LOCK_FILE.test(glob)),
    readOnly: readOnly.filter((glob) => !LOCK_FILE.test(glob)),
    addOnly: toName(guard?.addOnly),
    parts: leads.filter(({ owns }) => owns?.length),
  };
  return { ...values, stepNotes: stepNotes(values, commands) };
}

function doneValues({ done, commands }: Answers): ProjectValues["done"] {
  if (!done) return undefined;
  const byName: Record<string, string | undefined> = { ...commands };
  const checks = Object.fromEntries(done.checks.map((name) => [name, byName[name]]));
  return { checks, retries: done.retries ?? DEFAULT_RETRIES };
}

function stepNotes(
  { parts, addOnly, readOnly, quotableChecks }: Omit<ProjectValues, "stepNotes">,
  { test, format }: NonNullable<Answers["commands"]>,
): string[] {
  const say = (texts: (string | undefined)[], sentence: (list: string) => string) =>
    quotable(texts).length > 0 ? [sentence(codes(quotable(texts)))] : [];
  const owned = parts.length > 1 ? parts.flatMap(({ owns }) => owns) : [];
  const plan = [
    ...say(owned, (list) => `Say which of ${list} it touches.`),
    ...say(addOnly, (list) => `In ${list}, plan only new files.`),
    ...say(readOnly, (list) => `Plan no edit by hand to ${list}.`),
  ];
  const make = [
    ...say([test], (command) => `Test with ${command}.`),
    ...say([format], (command) => `Format with ${command}.`),
  ];
  const check = say(quotableChecks, (list) => `${list} must pass.`);
  return [plan, make, check].map((sentences) => sentences.join(" "));
}

const quotable = (texts: (string | undefined)[]): string[] =>
  texts.flatMap((text) => (text && !PLACEHOLDER.test(text) ? text : []));

const toName = (globs: string[] = []): string[] =>
  quotable(globs).filter((glob) => !glob.startsWith("!"));

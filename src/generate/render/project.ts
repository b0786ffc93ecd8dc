// What the answers say about the project, in the shape that the templates' prose needs.
import { type Answers, DEFAULT_RETRIES } from "../answers/schema.ts";
import { codes } from "./helpers.ts";

const LOCK_FILE = /(\.lock(b|file)?|[-.]lock\.(json|yaml|hcl)|\.sum|\.resolved|shrinkwrap\.json)$/;

/** What a reviewer of each language looks for first. */
const MISTAKES: [RegExp, string][] = [
  [
    /\bgo\b/i,
    "An error that is dropped, a context that is not passed on, or a goroutine that never ends.",
  ],
  [/typescript/i, "An `any` or a cast that hides a wrong type, or a promise that nobody awaits."],
  [/javascript/i, "A promise that nobody awaits, or a value that may be undefined."],
  [/python/i, "An `except` that hides an error, or a mutable default argument."],
  [/rust/i, "An `unwrap` or a panic that input can reach, or `unsafe` without its reason."],
  [
    /\b(java|kotlin)\b/i,
    "A null that is not handled, a swallowed exception, or a resource that is not closed.",
  ],
  [/ruby/i, "A `nil` that is not handled, or a `rescue` that hides an error."],
  [/php/i, "A loose comparison, or input that reaches SQL or HTML unescaped."],
  [/c#|\.net/i, "A task that is blocked on or never awaited, or an object that is not disposed."],
  [/elixir/i, "An `{:error, _}` that is not matched, or a process that nothing supervises."],
  [/swift/i, "A forced unwrap that input can reach, or a closure that keeps `self` alive."],
  [
    /\bc(\+\+|$)/i,
    "Memory that is used after it is freed or past its end, or an unchecked return value.",
  ],
];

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
    mistakes: MISTAKES.flatMap(([language, text]) =>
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

// Judges the Markdown that Pi or an extension puts before the model.

import { hasContent } from "../../runtime/shared/placeholders.ts";
import { frontmatter, syntaxError } from "../../shared/input/syntax.ts";
import { asRecord } from "../../shared/narrow.ts";
import {
  admission,
  allOf,
  broken,
  built,
  design,
  type Judgement,
  lineWith,
  placeholderIn,
  unparsable,
} from "../judgement.ts";
import { yamlOrNone } from "./data.ts";
import type { Harness } from "./harness.ts";
import { placeholderFaults } from "./placeholders.ts";
import { type Program, says } from "./program.ts";

export function keysOf(text: string): Record<string, unknown> {
  return asRecord(yamlOrNone(frontmatter(text).yaml));
}

/** A line that only promises content. */
const PROMISE =
  /^[ \t>*_([-]*(TODO|TBD|FIXME|WIP|coming soon|to be (written|done|filled)|(none|nothing( here)?|no \w+) yet|(empty|placeholder)\W*$).*/gim;

/** Only the start is looked at: the search for comments is slow on a huge file. */
export const saysSomething = (markdown: string): boolean =>
  hasContent(markdown.trimStart().slice(0, 20_000));

/** Why text is not yet what it is meant to be, if so. `next` says what to write. */
export function unwritten(text: string, next: string): Judgement | undefined {
  const { body } = frontmatter(text);
  const opening = text
    .split("\n", text.split("\n").length - body.split("\n").length + 4)
    .join("\n");
  const isEmpty = !saysSomething(body.replace(PROMISE, ""));
  return (
    placeholderIn(text) ??
    (isEmpty ? design("no-content", "It has no content yet.", next) : admission(opening))
  );
}

/** For a file that needs nothing but content. */
export const readProse = (next: string) => (_file: string, text: string) =>
  unwritten(text, next) ?? built("It has content.");

/** Between two pieces of work there is nothing to plan. */
export function readPlan(_file: string, text: string): Judgement {
  if (!saysSomething(text))
    return placeholderIn(text) ?? built("It is empty, as it is between plans.");
  return unwritten(text, "Write the goal and the steps.") ?? built("It has content.");
}

export function readPrompt(file: string, text: string, { programs }: Harness): Judgement {
  const flaw = syntaxError(file, text);
  const fills = (program: Program) =>
    program.reads.includes(file) ||
    (says(program, /\{\\?\{/) && says(program, /(^|\/)prompts(\/|$)/));
  const placeholders = placeholderFaults(
    file,
    text,
    keysOf(text)["argument-hint"],
    programs.some(fills),
  );
  const unusable = flaw ? unparsable(flaw) : unclosed(text);
  return (
    (unusable && allOf([unusable, placeholders])) ??
    unwritten(text, "Write the request below the frontmatter.") ??
    placeholders ??
    built("It parses, and has a body.")
  );
}

export function readSkill(file: string, text: string): Judgement {
  const flaw = syntaxError(file, text);
  if (flaw) return unparsable(flaw);
  const { description } = keysOf(text);
  if (typeof description === "string" && description.trim())
    return (
      unwritten(text, "Write the steps below the frontmatter.") ??
      built("It has a description and a body.")
    );
  const reason = "It has no description, so Pi passes over it.";
  const next = "Add a description: line to the frontmatter, which must open the file.";
  return (
    unclosed(text) ?? broken("no-description", reason, next, lineWith(text, "description:") ?? 1)
  );
}

export function unclosed(text: string): Judgement | undefined {
  const isOpen = /^---\n[\w-]+:/.test(text) && !frontmatter(text).yaml;
  return isOpen
    ? broken("syntax", "Its frontmatter is never closed.", "End it with a --- line.", 1)
    : undefined;
}

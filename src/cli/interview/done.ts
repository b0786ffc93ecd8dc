// Which of the project's commands check the model's work when it stops.

import { checksOf, commandNamed } from "../../generate/answers/checks.ts";
import { DEFAULT_RETRIES } from "../../generate/answers/defaults.ts";
import type { AnswerFields, Answers } from "../../generate/answers/schema.ts";
import type { Catalog } from "../../generate/modules/catalog.ts";
import { withDefaults } from "../../generate/modules/values.ts";
import { helpers } from "../../generate/render/helpers.ts";
import { patternMatches } from "../../guard/judge/patterns.ts";
import { activityOf } from "../../guard/judge/tools.ts";
import { parseRules } from "../../guard/rules/parse-rules.ts";
import { placeAt } from "../../runtime/project/place.ts";
import { printable } from "../report/style.ts";
import * as ask from "./ask.ts";

interface Project {
  root: string;
  catalog: Catalog;
}

/** The quick ones first. Not `build`, which is slow. */
const USUAL = ["lint", "typecheck", "test"];

/** A team's own checks stand. */
export function isDoneWorthAsking(answers: Answers, { root, catalog }: Project): boolean {
  const values = withDefaults(answers, catalog);
  const fit = fitChecks(values, root);
  return !!values.has.tools && !values.done && USUAL.some((name) => fit.includes(name));
}

export async function askDone(answers: Answers, { root, catalog }: Project): Promise<AnswerFields> {
  const values = withDefaults(answers, catalog);
  const { done } = answers;
  const fit = fitChecks(values, root);
  const ticked = done
    ? checksOf(answers).map(({ name }) => name)
    : USUAL.filter((name) => fit.includes(name));
  const choices = [...new Set([...ticked, ...fit])].map((name) => ({
    value: name,
    label: name,
    hint: printable(commandNamed(values.commands, name) ?? ""),
  }));
  if (choices.length === 0) return {};
  const names = await ask.multiselect(
    "Checks to run when the model stops after changing files (Space to toggle)",
    choices,
    ticked,
    false,
  );
  // A check that stays keeps its paths.
  const checks = names.map(
    (name) => checksOf(answers).find((one) => one.name === name && one.paths) ?? name,
  );
  const retries = done?.retries ?? DEFAULT_RETRIES;
  return { done: checks.length > 0 ? { checks, retries } : undefined };
}

/** Checks run unasked, so none may rewrite files, or be a command that the guide forbids. */
function fitChecks(
  { commands = {}, readOnlyCommands = {}, guard }: Answers,
  root: string,
): string[] {
  const { bashToolPatterns } = parseRules("", () => ({
    bashToolPatterns: Object.keys(guard?.fromGuide ?? {}).map((command) => ({
      pattern: `${helpers.commandPattern(command)}(?!:)`,
      only: "typed",
    })),
  }));
  const isForbidden = (command: string) =>
    bashToolPatterns.length > 0 &&
    patternMatches(
      bashToolPatterns,
      activityOf({ toolName: "bash", input: { command } }, placeAt(root)).texts,
    ).length > 0;
  return Object.entries(commands).flatMap(([name, command = ""]) =>
    name === "format" || Object.hasOwn(readOnlyCommands, name) || isForbidden(command)
      ? []
      : name.toLowerCase(),
  );
}

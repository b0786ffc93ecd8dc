// Which of the project's commands check the model's work when it stops.

import { DEFAULT_RETRIES } from "../../generate/answers/defaults.ts";
import type { AnswerFields, Answers } from "../../generate/answers/schema.ts";
import { printable } from "../report/style.ts";
import * as ask from "./ask.ts";

/** The quick ones first. Not `format`, which changes files, nor `build`, which is slow. */
export const usualChecks = ({ commands = {} }: Answers): string[] =>
  (["lint", "typecheck", "test"] as const).filter((name) => commands[name]);

export async function askDone(answers: Answers): Promise<AnswerFields> {
  const { commands = {}, done } = answers;
  const choices = Object.entries(commands).map(([name, command = ""]) => ({
    value: name,
    label: name,
    hint: printable(command),
  }));
  const checks = await ask.multiselect(
    "Checks to run when the model stops after changing files (Space to toggle)",
    choices,
    done?.checks ?? usualChecks(answers),
    false,
  );
  return { done: checks.length > 0 ? { retries: DEFAULT_RETRIES, ...done, checks } : undefined };
}

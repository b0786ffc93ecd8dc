// The checks of `done`, and the commands that they name.
import type { AnswerFields } from "./schema.ts";

/** The names that detection fills in, and that the templates know the purpose of. */
export const USUAL_COMMANDS = ["test", "lint", "typecheck", "format", "build"];

interface Check {
  name: string;
  paths?: string[];
}

/** Each in its long form. */
export const checksOf = ({ done }: AnswerFields): Check[] =>
  (done?.checks ?? []).map((check) => (typeof check === "string" ? { name: check } : check));

/** A check's name is in lower case, and a command's may be in any. */
export const commandNamed = (
  commands: AnswerFields["commands"],
  name: string,
): string | undefined =>
  Object.entries(commands ?? {}).find(([key]) => key.toLowerCase() === name)?.[1];

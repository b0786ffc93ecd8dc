// The project's typed tools: the answered actions, and one for each chore.
import { projectToolName } from "../../shared/tool-name.ts";
import { allowed } from "./forbids.ts";
import type { Answers } from "./schema.ts";

export type Action = NonNullable<NonNullable<Answers["tools"]>["actions"]>[number] & {
  noOptions?: boolean;
};

const CHORES = [
  ["migration", "migration", "Makes a new database migration."],
  ["generate", "generate", "Regenerates code."],
  ["oneTest", "one_test", "Runs only the matching tests."],
] as const;

export const choreParameters = (run: string): string[] =>
  ["name", "file"].filter((parameter) => run.includes(`{${parameter}}`));

/** `{name}` as people write it: `<name>`. */
export const choreForReading = (run: string): string => run.replace(/\{(name|file)\}/g, "<$1>");

export function actionsOf(answers: Answers): Action[] {
  const own = answers.tools?.actions ?? [];
  const chores = allowed(answers.chores, answers);
  const made = CHORES.flatMap(([chore, job, description]) => {
    const [run, name] = [chores[chore], projectToolName(answers.name ?? "", job)];
    if (!run || own.some((action) => action.name === name)) return [];
    const names = choreParameters(run);
    const parameters = Object.fromEntries(names.map((one) => [one, "string" as const]));
    return { name, description, parameters, run, noOptions: names.length > 0 };
  });
  return [...own, ...made];
}

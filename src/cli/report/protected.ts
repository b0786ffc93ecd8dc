// What the guard holds in a project: its own paths and commands, and what every harness has.
import type { AnswerFields } from "../../generate/answers/schema.ts";
import { type Found, PATH_RULES } from "../../generate/detect/found.ts";
import type { Outcome } from "../../generate/pipeline.ts";
import { foundText } from "./found.ts";
import { wrap } from "./style.ts";

type Guard = NonNullable<AnswerFields["guard"]>;

export const HABIT_NAMES = {
  "default-branch": "a push to the default branch",
  "skip-hooks": "skipping the git hooks",
};

const ALWAYS = [
  ".env and your keys cannot be read. .git and .pi cannot be deleted.",
  "A hard reset, a force push and the like ask first. /undo brings files back.",
];

/** A row for each path and command, with its source if it was detected. */
export function guardRows(guard: Guard, found: Found[]): Found[] {
  return ([...PATH_RULES, "denyCommands", "askCommands"] as const).flatMap((rule) =>
    (guard[rule] ?? []).map((value) => {
      const key = `guard.${rule}`;
      const source = (rule === "askCommands" && guard.fromGuide?.[value]) || "";
      return found.find((one) => one.key === key && one.value === value) ?? { key, value, source };
    }),
  );
}

export function protectedText(
  guard: Guard,
  found: Found[],
  { modules, changes }: Outcome,
  dryRun: boolean,
): string {
  const habits = (guard.askBefore ?? []).map((habit) => ({
    key: "guard.askBefore",
    value: HABIT_NAMES[habit],
    source: "",
  }));
  const rows = [...guardRows(guard, found), ...habits];
  if (!modules.includes("guard")) return foundText(rows, "Not protected until you `add guard`");
  const theirs = changes.find(({ module, action }) => module === "guard" && action === "keep");
  if (theirs) return `Your own ${theirs.path} stays, and decides what is protected.`;
  const heading = dryRun ? "It would protect" : "Now protected";
  return [
    foundText(rows, heading) || `${heading}:`,
    ...ALWAYS.map((line) => wrap(line, "  ")),
  ].join("\n");
}

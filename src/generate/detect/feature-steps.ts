// What adding a feature takes in this project, besides its chores and its checks.
import { ADD_A_TEST } from "../answers/defaults.ts";
import type { Guide } from "./guide/guide.ts";
import type { ProjectFiles } from "./project-files.ts";

const RECIPE =
  /^(how (to|do i) )?(add(ing)?|creat(e|ing)|implement(ing)?|writ(e|ing)) (an? |new )|^(database |schema )?migrations$|^(database|schema) changes$/i;
const NO_FEATURE =
  /release|issue|pull request|\bPR|bug|report|branch|fork|commit|environment|account|worktree|maintainer|translation|language|locale|depend|change(set|log)|proposal|RFC|post|container|user$|database$/i;
const NO_NEW_TESTS = /\b(do not|don't|never) (write|add|create) (any |new )?(unit )?tests\b/i;
const MOST_RECIPES = 4;

/** `migrationMaker` is the command for a migration as a code span, where that is no chore. */
export function detectFeatureSteps(
  files: ProjectFiles,
  { all }: Guide,
  migrationMaker?: string,
): string[] {
  const recipes = new Map<string, string>();
  for (const { headings, file } of all) {
    const title = headings
      .map((one) => one.replace(/^[\d. ]+|:$/g, ""))
      .find((one) => RECIPE.test(one) && !NO_FEATURE.test(one));
    if (title && !recipes.has(title)) recipes.set(title, `"${title}" in ${file}`);
  }
  const listed = [...recipes.values()].slice(0, MOST_RECIPES).join("; ");
  const wantsTests = !all.some(({ text }) => NO_NEW_TESTS.test(text));
  return [
    listed && `If the project has a recipe for this kind of change, follow it: ${listed}.`,
    migrationMaker && `If the schema changes, the migration is made with ${migrationMaker}.`,
    wantsTests && ADD_A_TEST,
    files.has(".changeset/config.json") &&
      "If a published package changes for its users, add a changeset to `.changeset/`.",
  ].flatMap((step) => step || []);
}

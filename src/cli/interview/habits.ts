// Which of git's shortcuts the team wants to be asked about.
import path from "node:path";
import type { AnswerFields } from "../../generate/answers/schema.ts";
import { repositoryTop } from "../../generate/project/repository.ts";
import { HABITS } from "../../guard/rules/activity.ts";
import { checkoutOf, sharedGitFolder } from "../../guard/rules/checkout.ts";
import { entries } from "../../shared/disk.ts";
import { gitList } from "../../shared/git.ts";
import { textOrNone } from "../../shared/input/text.ts";
import { HABIT_NAMES } from "../report/protected.ts";
import * as ask from "./ask.ts";

type Habits = NonNullable<AnswerFields["guard"]>["askBefore"];

const HOOK_MANAGER =
  /^(\.husky|\.githooks|\.pre-commit-config\.ya?ml|prek\.toml|\.?lefthook\.\w+|\.overcommit\.yml|hk\.pkl|\.?simple-git-hooks\.\w+)$/;

/** Outside git there is nothing to ask. */
export async function askHabits(before: Habits, root: string): Promise<Habits> {
  const top = repositoryTop(root);
  if (!top) return before;
  const offered = HABITS.filter(
    (habit) => habit !== "skip-hooks" || before?.includes(habit) || hasHooks(top, root),
  );
  const ticked = await ask.multiselect(
    "Git habits: the agent must ask before (Space to tick, Enter to go on)",
    offered.map((value) => ({ value, label: HABIT_NAMES[value] })),
    before,
    false,
  );
  return ticked.length > 0 ? offered.filter((habit) => ticked.includes(habit)) : undefined;
}

/** Those that this checkout has installed, or that the project tells each clone to install. */
function hasHooks(top: string, root: string): boolean {
  const installed = path.join(sharedGitFolder(checkoutOf(top)?.gitFolder ?? top), "hooks");
  const declares = (folder: string) =>
    entries(folder).some(({ name }) => HOOK_MANAGER.test(name)) ||
    /"(husky|simple-git-hooks|gitHooks)"\s*:/.test(textOrNone(path.join(folder, "package.json")));
  return (
    [top, root].some(declares) ||
    entries(installed).some(({ name }) => !name.endsWith(".sample")) ||
    gitList(top, ["config", "--local", "core.hooksPath"]).length > 0
  );
}

import type { AnswerFields } from "../../generate/answers/schema.ts";
import { repositoryTop } from "../../generate/project/repository.ts";
import { HABITS } from "../../guard/rules/activity.ts";
import { HABIT_NAMES } from "../report/protected.ts";
import * as ask from "./ask.ts";

type Habits = NonNullable<AnswerFields["guard"]>["askBefore"];

/** Outside git there is nothing to ask. */
export async function askHabits(before: Habits, root: string): Promise<Habits> {
  if (!repositoryTop(root)) return before;
  const ticked = await ask.multiselect(
    "Git habits: the agent must ask before (Space to tick, Enter to go on)",
    HABITS.map((value) => ({ value, label: HABIT_NAMES[value] })),
    before,
    false,
  );
  return ticked.length > 0 ? HABITS.filter((habit) => ticked.includes(habit)) : undefined;
}

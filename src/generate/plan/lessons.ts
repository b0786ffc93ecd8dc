// A lead's file is the user's after the first write, so lessons are added to it as /lead adds them.
import { withLessons } from "../../runtime/notes/lessons.ts";
import { expertiseOf } from "../../shared/paths.ts";
import type { PlanInput } from "./input.ts";

export function lessonAdditions(
  leads: [name: string, lessons: string[]][],
): PlanInput["additions"] {
  return new Map(
    leads
      .filter(([, lessons]) => lessons.length > 0)
      .map(([name, lessons]) => [expertiseOf(name), (text: string) => withLessons(text, lessons)]),
  );
}

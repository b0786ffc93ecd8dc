// A lead's file is the user's after the first write, so lessons are added to it as /lead adds them.
import { withLessons } from "../../runtime/notes/lessons.ts";
import type { PlanInput } from "./input.ts";

export const expertiseOf = (lead: string): string => `.pi/agents/expertise/${lead}-lead.md`;

export function lessonAdditions(
  leads: [name: string, lessons: string[]][],
): PlanInput["additions"] {
  return new Map(
    leads
      .filter(([, lessons]) => lessons.length > 0)
      .map(([name, lessons]) => [expertiseOf(name), (text: string) => withLessons(text, lessons)]),
  );
}

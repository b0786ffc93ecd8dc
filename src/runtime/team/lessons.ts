// Adds the `LESSON:` lines of a lead's answer to its expertise file.
import fs from "node:fs";
import { withLock } from "../../shared/file-lock.ts";
import { withLessons } from "../notes/lessons.ts";
import { withoutPlaceholders } from "../shared/placeholders.ts";

export function lessonsIn(answer: string): string[] {
  const lines = withoutPlaceholders(answer).matchAll(
    /^[-*\d. \t]*LESSON\**:(?:\*\*)?[ \t]*(\S.*)$/gim,
  );
  return [...lines].map(([, lesson = ""]) => lesson.trim());
}

export async function keepLessons(file: string, answer: string): Promise<void> {
  const lessons = lessonsIn(answer);
  if (lessons.length === 0) return;

  await withLock(file, () => {
    const text = fs.readFileSync(file, "utf8");
    const longer = withLessons(text, lessons);
    if (longer !== text) fs.writeFileSync(file, longer);
  });
}

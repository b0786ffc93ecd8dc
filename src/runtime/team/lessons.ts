// Adds the `LESSON:` lines of a lead's answer to its expertise file.
import fs from "node:fs";
import { withLock } from "../../shared/file-lock.ts";
import { withoutPlaceholders } from "../shared/placeholders.ts";

/** Case, spacing, a bullet and a full stop do not make a lesson new. */
const normalized = (line: string) =>
  line
    .toLowerCase()
    .replace(/^\s*[-*]\s|[.\s]+$/g, "")
    .replace(/\s+/g, " ")
    .trim();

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

/** An expertise file's text, with those of the lessons that it lacks at its end. */
export function withLessons(text: string, lessons: string[]): string {
  const known = new Set(text.split("\n").map(normalized));
  const fresh = lessons.filter(
    (lesson) => !known.has(normalized(lesson)) && known.add(normalized(lesson)),
  );
  if (fresh.length === 0) return text;
  // The note that asks for lessons has been answered. The owner's other notes stay.
  const kept = text.replace(/^TODO\(harness\): write what this lead.*/m, "").trimEnd();
  const gap = /(^|\n)[-*] .*$/.test(kept) ? [] : [""];
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  return [kept, ...gap, ...fresh.map((lesson) => `- ${lesson}`), ""].join(newline);
}

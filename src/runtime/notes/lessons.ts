// Adds lessons to the text of an expertise file, or of the conventions.
import { sectionOf } from "./markdown.ts";

/** Case, spacing, a bullet and a full stop do not make a lesson new. */
const normalized = (line: string) =>
  line
    .toLowerCase()
    .replace(/^\s*[-*]\s|[.\s]+$/g, "")
    .replace(/\s+/g, " ")
    .trim();

/** The text, with those of the lessons that it lacks at the end of its Lessons, or else at its own end. */
export function withLessons(text: string, lessons: string[]): string {
  const known = new Set(text.split("\n").map(normalized));
  const fresh = lessons.filter(
    (lesson) => !known.has(normalized(lesson)) && known.add(normalized(lesson)),
  );
  if (fresh.length === 0) return text;
  const section = sectionOf(text, "Lessons");
  const [start, rest] = [text.slice(0, section?.end), section ? text.slice(section.end) : ""];
  // The note that asks for lessons has been answered. The owner's other notes stay.
  const kept = start.replace(/^TODO\(harness\): write what this lead.*/m, "").trimEnd();
  let gap = /(^|\n)[-*] .*$/.test(kept) ? [] : [""];
  // Under Owns, they would be taken for paths.
  if (!section && sectionOf(text, "Owns")) gap = ["", "## Lessons", ""];
  const lines = [...(kept ? [kept, ...gap] : []), ...fresh.map((lesson) => `- ${lesson}`), ""];
  return [...lines, ...(rest ? [rest] : [])].join(text.includes("\r\n") ? "\r\n" : "\n");
}

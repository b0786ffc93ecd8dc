// Adds the `LESSON:` lines of a lead's answer to its expertise file.
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { withoutPlaceholders } from "./placeholders.ts";

const STALE_LOCK_MS = 10_000;

/** Case, spacing, a bullet and a full stop do not make a lesson new. */
const gist = (line: string) =>
  line
    .toLowerCase()
    .replace(/^\s*[-*]\s|[.\s]+$/g, "")
    .replace(/\s+/g, " ")
    .trim();

export async function keepLessons(file: string, answer: string): Promise<void> {
  const lines = withoutPlaceholders(answer).matchAll(/^[-*\d. \t]*LESSON\**:(?:\*\*)?[ \t]*(\S.*)$/gim);
  const lessons = [...lines].map(([, lesson = ""]) => lesson.trim());
  if (lessons.length === 0) return;

  await withLock(`${file}.lock`, () => {
    const text = fs.readFileSync(file, "utf8");
    const known = new Set(text.split("\n").map(gist));
    const fresh = lessons.filter((lesson) => !known.has(gist(lesson)) && known.add(gist(lesson)));
    if (fresh.length === 0) return;
    // The note that asks for lessons has been answered. The owner's other notes stay.
    const kept = text.replace(/^TODO\(harness\): write what this lead.*/m, "").trimEnd();
    const gap = /(^|\n)[-*] .*$/.test(kept) ? [] : [""];
    const newline = text.includes("\r\n") ? "\r\n" : "\n";
    fs.writeFileSync(file, [kept, ...gap, ...fresh.map((lesson) => `- ${lesson}`), ""].join(newline));
  });
}

/** Another Pi may be saving to the same file. Only one can create the lock. */
async function withLock(lock: string, work: () => void): Promise<void> {
  while (!fs.mkdirSync(lock, { recursive: true })) {
    const since = fs.statSync(lock, { throwIfNoEntry: false })?.mtimeMs;
    if (since && Date.now() - since > STALE_LOCK_MS) fs.rmSync(lock, { recursive: true, force: true });
    await sleep(20);
  }
  try {
    work();
  } finally {
    fs.rmSync(lock, { recursive: true, force: true });
  }
}

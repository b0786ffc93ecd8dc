// A note, and the words in which notes reach the model.
import { createHash } from "node:crypto";
import type { Place } from "../../guard/rules/activity.ts";
import { shortPath } from "../../guard/rules/paths.ts";
import { masked } from "../../shared/masked.ts";

export interface Note {
  /** Absolute. */
  file: string;
  /** The paths that it holds for. Absent: all. */
  scope?: string;
  text: string;
}

/** What a session stores of a note that it has sent. */
export interface SentNote {
  scope?: string;
  hash: string;
}

/** In characters. */
const ROOM = { forOne: 16_000, atOnce: 40_000 };

export const asSent = ({ scope, text }: Note): SentNote => ({
  scope,
  hash: createHash("sha256").update(text).digest("hex").slice(0, 12),
});

/** Masked and cut to size. A text that the model has, for other paths, is only named. */
export function formatNotes(notes: Note[], place: Place, earlier: SentNote[] = []): string {
  const known = new Set(earlier.map(({ hash }) => hash));
  let room = ROOM.atOnce;
  const blocks = notes.map((note) => {
    const [file, { hash }] = [shortPath(note.file, place), asSent(note)];
    const whole = known.has(hash) ? "[The same as an earlier note.]" : masked(note.text);
    const text = cut(whole, Math.min(ROOM.forOne, Math.max(room, 0)), file);
    known.add(hash);
    room -= text.length;
    return `<note from="${file}"${note.scope ? ` for="${note.scope}"` : ""}>\n${text}\n</note>`;
  });
  return blocks.join("\n");
}

function cut(text: string, most: number, file: string): string {
  if (text.length <= most) return text;
  const lineEnd = text.lastIndexOf("\n", most);
  // Providers refuse half of a character.
  const start = text.slice(0, lineEnd > most / 2 ? lineEnd : most).replace(/[\ud800-\udbff]$/, "");
  return `${start}\n[Cut for size. The rest is in ${file}]`.trim();
}

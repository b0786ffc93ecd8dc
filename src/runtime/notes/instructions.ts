// Gathers instruction files and what they import, each once, and leaves out those that say nothing new.
import { child, lstat, parentOf, real, resolve } from "../../shared/disk.ts";
import { forModel, importsIn } from "./markdown.ts";
import type { Note } from "./note.ts";
import type { Sources } from "./sources.ts";

/** As in Pi, the first takes the place of the others. Claude Code's is sent beside the second. */
export const FOLDER_FILES = [
  ["AGENTS.override.md"],
  ["AGENTS.md", "AGENTS.MD", "CLAUDE.md", "CLAUDE.MD"],
];

/** The depth is Claude Code's. */
const MOST_IMPORTS = { deep: 5, inAll: 50 };

const LONG = 200;

/** A file with no other words than these, and the names of files that are sent anyway, only points. */
const POINTING = new Set(
  `a agent agents ai all also and are assistant assistants at bot check claude code coding consult context conventions copilot
  cursor details documentation file first follow for full guidance guide guidelines here in information instead instructions
  is it its live look more of our please project provides read refer repo repository root rules s same see single source the
  there this to truth use when with working`.split(/\s+/),
);

/** A copy often has a title of its own. */
const withoutTitle = (text: string): string => forModel(text).replace(/^# .*\n/, "");
const bodyOf = (text: string): string => withoutTitle(text).replace(/\s+/g, " ").trim();

export class Instructions {
  readonly notes: Note[] = [];
  private readonly sources: Sources;
  /** By real path. */
  private readonly files: Set<string>;
  private readonly bodies: Set<string>;
  private importsLeft = MOST_IMPORTS.inAll;

  /** What `earlier` holds is not gathered again. */
  constructor(sources: Sources, earlier?: Instructions) {
    this.sources = sources;
    this.files = new Set(earlier?.files);
    this.bodies = new Set(earlier?.bodies);
  }

  /** For a file that Pi sends itself. */
  skip({ file, text }: Note): void {
    this.files.add(real(file));
    this.bodies.add(bodyOf(text));
  }

  addFolder(folder: string, scope?: string): void {
    for (const names of FOLDER_FILES) {
      const notes = names
        .map((name) => child(folder, name))
        .filter(lstat)
        .map((file) => ({ file, scope, text: this.sources.read(file) }))
        .filter(({ file, text }) => text || this.files.has(real(file)));
      for (const note of notes) this.add(note);
      if (notes.length > 0) return;
    }
  }

  /** Its imports are followed to that depth. */
  add(note: Note, depth = MOST_IMPORTS.deep): void {
    if (this.files.has(real(note.file))) return;
    const body = bodyOf(note.text);
    // A short rule may stand in another file by chance, with other words around it.
    const isCopy = [...this.bodies].some((sent) =>
      body.length > LONG ? sent.includes(body) : sent === body,
    );
    if (!isCopy && !this.onlyPoints(note)) this.notes.push(note);
    this.skip(note);
    this.addImports(note, depth);
  }

  addImports({ file, scope, text }: Note, depth = MOST_IMPORTS.deep): void {
    for (const name of depth > 0 ? new Set(importsIn(text)) : []) {
      const target = [file, real(file)].map((from) => resolve(parentOf(from), name)).find(lstat);
      if (!target || this.files.has(real(target)) || this.importsLeft-- <= 0) continue;
      const imported = this.sources.read(target);
      if (imported) this.add({ file: target, scope, text: imported }, depth - 1);
    }
  }

  private onlyPoints({ file, text }: Note): boolean {
    const words = withoutTitle(text).match(/[\p{L}\p{N}_./-]+/gu) ?? [];
    const isSent = (word: string) =>
      [parentOf(file), this.sources.workRoot]
        .map((folder) => resolve(folder, word.replace(/^\/|\.$/g, "")))
        .filter(lstat)
        .slice(0, 1)
        .some((named) => this.files.has(real(named)));
    const isFiller = (word: string) =>
      word.split(/[_./-]/).every((part) => !part || POINTING.has(part.toLowerCase()));
    return (
      words.every((word) => isFiller(word) || isSent(word)) && (!words[0] || words.some(isSent))
    );
  }
}

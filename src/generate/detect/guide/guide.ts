// What a team has written down on how to work in its project.
import path from "node:path";
import { real, within } from "../../../shared/disk.ts";
import { CONTEXT_FILES } from "../../../shared/paths.ts";
import { folderOf, type ProjectFiles } from "../project-files.ts";
import { type Statement, statementsOf } from "./statements.ts";

const FOR_OTHER_AGENTS = [".claude/CLAUDE.md", ".github/copilot-instructions.md", ".cursorrules"];
const FOR_PEOPLE = /^(contributing|develop(ment|ing)|hacking)\.md$/i;
const ON_TESTS = ["tests", "test"]
  .flatMap((folder) => [`${folder}/AGENTS.md`, `${folder}/CLAUDE.md`])
  .concat("TESTING.md");
const MOST_FILES = 12;

export interface Guide {
  /** The context files at the root that say something of their own. */
  contextFiles: string[];
  /** What reaches the model with every request: those files, and what they import. */
  sent: Statement[];
  /** That, and then the guides that the model is not sent. */
  all: Statement[];
  readme: Statement[];
  /** Guides to the tests alone, which count only for commands. */
  onTests: Statement[];
}

export function readGuide(files: ProjectFiles): Guide {
  const texts = new Set([""]);
  const read = (file: string): Statement[] => {
    const text = ownText(files, file);
    // Many are links to one file, or copies of it.
    if (texts.has(text.trim()) || texts.size > MOST_FILES) return [];
    texts.add(text.trim());
    const own = statementsOf(file, text);
    return [...own, ...own.flatMap(importsOf).flatMap(read)];
  };
  const sent = CONTEXT_FILES.flatMap(read);
  const forPeople = ["", ".github", "docs"].flatMap((folder) =>
    files
      .namesIn(folder)
      .flatMap((name) => (FOR_PEOPLE.test(name) ? path.posix.join(folder, name) : [])),
  );
  const isPointer = ({ text }: Statement) =>
    text.length < 100 && /\b(AGENTS|CLAUDE)\.md/i.test(text);
  return {
    contextFiles: CONTEXT_FILES.filter((file) =>
      sent.some((one) => one.file === file && !isPointer(one)),
    ),
    sent,
    all: [...sent, ...[...FOR_OTHER_AGENTS, ...forPeople].flatMap(read)],
    onTests: ON_TESTS.flatMap(read),
    readme: files
      .namesIn("")
      .filter((name) => /^(readme|architecture)\.md$/i.test(name))
      .flatMap((file) => statementsOf(file, ownText(files, file))),
  };
}

/** Empty for a link that leads out of the project: its text would be committed in our files. */
export function ownText(files: ProjectFiles, file: string): string {
  const isOwn = files.has(file) && within(real(path.join(files.root, file)), real(files.root));
  return isOwn ? files.text(file) : "";
}

function importsOf({ file, kind, text }: Statement): string[] {
  const prose = kind === "code" ? "" : text.replace(/`[^`]*`/g, "");
  return [...prose.matchAll(/(?:^|\s)@([\w./-]+\.md)\b/gi)].map(([, name = ""]) =>
    path.posix.join(folderOf(file), name),
  );
}

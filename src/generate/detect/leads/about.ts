// What a part of a project is, in the project's own words.
import path from "node:path";
import { Directory } from "../directory.ts";
import { ownText } from "../guide/guide.ts";
import { type Statement, sentencesOf, statementsOf } from "../guide/statements.ts";
import { folderOf, type ProjectFiles } from "../project-files.ts";

export interface Fact {
  text: string;
  source: string;
}

/** What a project generator leaves behind. */
const BOILERPLATE =
  /bootstrapped|generated (with|by|using)|created (with|using|by)|this template|template (should|provides)|starter|a new \w+ project|add your description|\bTODO\b|everything you need to|welcome to|website is built|is an internal|look at the|to learn more|^(see|please|note|run|install|to|for|if|first|make sure)\b/i;
/** The folder's name says as much. */
const OBVIOUS =
  /^\W*((the|main|all|unit|and|project|app|application|library|package|module|source|code|files?|tests?|suites?|pytest|jest|vitest|rspec|phpunit|this|contains|for|directory|root)\W*)*$/i;
const LONGEST = 200;

/** A path, and what follows it in a list, a table or a drawn tree. */
const ENTRY =
  /^`?(?:\.?\/)?([\w@.-]+(?:\/[\w@.-]+)*)(\/?)`?(?: ?\([^)]*\))?(?: ?[:|]|\s+(?:#|\/\/|--?|[—–←]|<-))\s*(.+)/;
const RULE = /^(use|mock|run|add|never|do|don't|always|keep|put|prefer|avoid|only|must)\b/i;
const TREE_LINES = /^[\s│├└─|+`\\-]*/;

export class Descriptions {
  private readonly files: ProjectFiles;
  private readonly statements: Statement[];

  constructor(files: ProjectFiles, statements: Statement[]) {
    this.files = files;
    this.statements = statements;
  }

  of(folder: string): Fact | undefined {
    const names = new Set(folder.toLowerCase().split(/\W+/));
    const withoutPath = (text: string) =>
      text.replace(/\w+\W*/g, (word) =>
        names.has(word.toLowerCase().replace(/\W+/, "")) ? "" : word,
      );
    const says = ({ text }: Fact) =>
      text.length <= LONGEST &&
      /\p{L}{3}/u.test(text) &&
      !/[:<>]$|<\w|https?:|\]\[|!\[|^\S+-\S+$/.test(text) &&
      !BOILERPLATE.test(text) &&
      !OBVIOUS.test(withoutPath(text));
    const sources = [this.inGuide, this.inManifest, this.inReadme, this.inComment];
    for (const source of sources) {
      const fact = source.call(this, folder).find(says);
      if (fact) return fact;
    }
    return undefined;
  }

  private inGuide(folder: string): Fact[] {
    const name = path.posix.basename(folder);
    return this.statements.flatMap((statement) => {
      if (statement.kind === "paragraph" || !statement.text.includes(name)) return [];
      const line =
        statement.kind === "code" ? statement.text.replace(TREE_LINES, "") : statement.text;
      const [, written = "", slash, said = ""] = ENTRY.exec(line) ?? [];
      const around = [...statement.headings.slice(-2), statement.intro?.text].join(" ");
      // A bare word, such as `test` or `cli`, is a path only in a map of the project.
      const isPath =
        slash ||
        written.includes("/") ||
        /structure|layout|architecture|\bmap\b|packages|app(lication)?s|crates|modules|director|folders|monorepo|workspace/i.test(
          `${statement.headings.at(-1)} ${statement.intro?.text}`,
        );
      // A list of rules for each folder is no map.
      const isRule =
        RULE.test(said) ||
        /\b(test(s|ing)?|mock\w*|style|rules|conventions|commands)\b/i.test(
          statement.headings.at(-1) ?? "",
        );
      if (!written || isRule || !isPath || !means(statement, written, folder, around)) return [];
      const cells = said.split(" | ").map((cell) => cell.trim());
      const text = cells.toSorted((a, b) => b.length - a.length)[0] ?? "";
      return { text: shortened(text), source: statement.file };
    });
  }

  private inManifest(folder: string): Fact[] {
    const dir = new Directory(this.files, folder);
    // One that the root or a neighbour has too was copied.
    const others = (file: string) => [
      "",
      ...this.files
        .folders()
        .filter(
          (one) =>
            one !== folder &&
            folderOf(one) === folderOf(folder) &&
            this.files.has(`${one}/${file}`),
        )
        .slice(0, 4),
    ];
    const keys = {
      "package.json": "description",
      "Cargo.toml": "package.description",
      "pyproject.toml": "project.description",
      "composer.json": "description",
      "pubspec.yaml": "description",
      "Chart.yaml": "description",
    };
    return Object.entries(keys).flatMap(([file, key]) => {
      const text = dir.data(file)(key);
      const isOwn =
        typeof text === "string" &&
        !others(file).some((one) => new Directory(this.files, one).data(file)(key) === text);
      return isOwn
        ? { text: shortened(text.replace(/\s+/g, " ").trim()), source: dir.path(file) }
        : [];
    });
  }

  /** Only what stands right under the title says what the thing is. */
  private inReadme(folder: string): Fact[] {
    const dir = new Directory(this.files, folder);
    return dir.names(/^readme\.md$/i).flatMap((name) => {
      const text = ownText(this.files, dir.path(name));
      if (text === this.files.text("README.md")) return [];
      const first = statementsOf(name, text.slice(0, 4000)).find((one) =>
        /^[^<]*\p{L}{3}/u.test(one.text),
      );
      const isOpening = first?.kind === "paragraph" && first.headings.filter(Boolean).length <= 1;
      return isOpening ? { text: sentencesOf(first.text)[0] ?? "", source: dir.path(name) } : [];
    });
  }

  /** A package's own documentation, in Go, Python and Rust. */
  private inComment(folder: string): Fact[] {
    const comments: [string, RegExp][] = [
      ["doc.go", /^\/\/ (Package .*(?:\n\/\/ .*)*)/m],
      [`${path.posix.basename(folder)}.go`, /^\/\/ (Package .*(?:\n\/\/ .*)*)/m],
      ["__init__.py", /^"""\s*([^"\n]+(?:\n[^"\n]+)*)/],
      ["src/lib.rs", /^\/\/! ([^#\n].*(?:\n\/\/! .*)*)/],
    ];
    return comments.flatMap(([name, comment]) => {
      const source = `${folder}/${name}`;
      const text = comment.exec(ownText(this.files, source))?.[1]?.replace(/\n(\/\/!?)?\s*/g, " ");
      return text ? { text: sentencesOf(text)[0] ?? "", source } : [];
    });
  }
}

const shortened = (text: string): string =>
  text.length > LONGEST ? (sentencesOf(text)[0] ?? "") : text;

/** Whether a path that stands in a tree, in a nested list or under a heading such as "Packages (`packages/`)" is this folder. */
function means(statement: Statement, written: string, folder: string, around: string): boolean {
  const whole = [...parentsOf(statement), written].join("/");
  if (whole === folder) return true;
  // A drawn tree starts with the repository's own name.
  if (
    statement.kind === "code" &&
    whole.replace(/^[^/]+\//, "") === folder &&
    /^[^\s│├└|]/.test(statement.above?.find((line) => line.trim()) ?? "") &&
    /[│├└|]/.test(statement.text) &&
    isOnlyTop(statement)
  )
    return true;
  const parent = folderOf(folder);
  return `${parent}/${whole}` === folder && around.includes(`${parent}/`);
}

const depthOf = (line: string): number => TREE_LINES.exec(line)?.[0].length ?? 0;

const isOnlyTop = ({ above = [] }: Statement): boolean =>
  above.filter((line) => line.trim() && depthOf(line) === 0).length === 1;

function parentsOf({ kind, text, above = [], intro }: Statement): string[] {
  const nameIn = (line: string) =>
    /^`?(?:\.?\/)?([\w@.-]+(?:\/[\w@.-]+)*)/.exec(line.replace(TREE_LINES, ""))?.[1] ?? "";
  if (kind !== "code") {
    const isPath = intro?.kind === "item" && /^`?[\w./@-]+(\/|`)/.test(intro.text);
    return isPath && !text.includes(`${nameIn(intro.text)}/`)
      ? [...parentsOf(intro), nameIn(intro.text)]
      : [];
  }
  const parents: string[] = [];
  let depth = depthOf(text);
  for (const line of above.toReversed()) {
    if (depthOf(line) >= depth || depthOf(line) === line.length) continue;
    depth = depthOf(line);
    parents.unshift(nameIn(line));
  }
  return parents.filter((name) => name && name !== ".");
}

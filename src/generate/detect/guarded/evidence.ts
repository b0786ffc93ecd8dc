// What the detectors of guarded paths look at. It is gathered once, since a project may have very many files.
import { groupBy } from "../../../shared/group-by.ts";
import { type GitIgnores, gitIgnores } from "../../project/git-ignores.ts";
import { folderOf, type ProjectFiles } from "../project-files.ts";
import { isTestOrExample } from "../side-folders.ts";

const MOST_GIT_FILES = 30;

/** A line of a .gitignore or a .gitattributes. */
export interface GitLine {
  text: string;
  file: string;
  folder: string;
  /** The nearest comment above it. */
  heading: string;
}

export class Evidence {
  readonly files: ProjectFiles;
  readonly folders: string[];
  /** By the team's rules alone. */
  readonly ignores: GitIgnores;
  private readonly notable: string[];
  private readonly ignoresForUser: GitIgnores;

  /** `names` are all the patterns that `named` will be asked for. */
  constructor(files: ProjectFiles, names: RegExp[]) {
    this.files = files;
    this.folders = files.folders();
    this.notable = files.named(anyOf([/^\.git(ignore|attributes)$/, ...names]));
    this.ignores = gitIgnores(files.root, { shared: true });
    this.ignoresForUser = gitIgnores(files.root);
  }

  named(...patterns: RegExp[]): string[] {
    const pattern = anyOf(patterns);
    return this.notable.filter((file) => pattern.test(file.slice(file.lastIndexOf("/") + 1)));
  }

  /** Committed, or on its way to be. */
  isKept(file: string): boolean {
    return this.files.isTracked(file) || !this.ignores(file);
  }

  /** Untracked, and ignored by the team's rules or by the user's own. */
  isPrivate(file: string): boolean {
    return !this.files.isTracked(file) && !!this.ignoresForUser(file);
  }

  linesOf(name: "ignore" | "attributes"): GitLine[] {
    const files = this.named(new RegExp(`^\\.git${name}$`)).filter(
      (file) => !isTestOrExample(file),
    );
    return files.slice(0, MOST_GIT_FILES).flatMap((file) => {
      let heading = "";
      const lines = this.files.text(file).split("\n");
      return lines.flatMap((line) => {
        const text = line.trim();
        if (text.startsWith("#")) heading = text;
        return text && text !== heading ? { text, file, folder: folderOf(file), heading } : [];
      });
    });
  }
}

/** One pattern for many, in any letter case. None may have a `|` outside brackets. */
function anyOf(patterns: RegExp[]): RegExp {
  const sources = patterns.map(({ source }) => source);
  const starts = sources.flatMap((source) => (source.startsWith("^") ? source.slice(1) : []));
  const ends = sources.filter((source) => !source.startsWith("^"));
  return new RegExp(
    [`^(?:${factored(starts).join("|") || "$"})`, ...factored(ends)].join("|"),
    "i",
  );
}

/** `ab` and `ac` become `a(?:b|c)`. Over many names, that takes half the time. */
function factored(sources: string[]): string[] {
  const groups = groupBy(sources, (source) => /^(\w|\\\.)(?![?*+{])/.exec(source)?.[0] ?? "");
  return [...groups].map(
    ([first, alike]) => `${first}(?:${alike.map((one) => one.slice(first.length)).join("|")})`,
  );
}

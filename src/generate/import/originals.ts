// Reads another agent's set-up as people really write it. Nothing here changes a file.
import path from "node:path";
import { attempt, slashed } from "../../shared/disk.ts";
import { Files, isOutside } from "../../shared/input/files.ts";
import { frontmatter } from "../../shared/input/syntax.ts";
import { yamlValue } from "../../shared/input/yaml-value.ts";
import { isRecord } from "../../shared/narrow.ts";

/** What became of one thing of the team's. */
export interface Brought {
  from: string;
  /** Such as `/deploy`, or `the agent reviewer`. */
  as: string;
}

/** Something that was not brought over, or only in part. */
export interface Left {
  from: string;
  why: string;
  /** What to do about it. */
  next: string;
}

export interface Markdown {
  keys: Record<string, unknown>;
  body: string;
  /** Pi's stricter parser takes it as it is. */
  isValid: boolean;
}

const DEEPEST = 4;

export class Originals {
  readonly brought: Brought[] = [];
  readonly left: Left[] = [];
  readonly disk: Files;

  constructor(root: string) {
    this.disk = new Files(root);
  }

  /** Where a path really leads, from the project's root. */
  real(file: string): string {
    return slashed(path.relative(this.disk.real("."), this.disk.real(file)));
  }

  has(file: string): boolean {
    return ![undefined, "dangling"].includes(this.disk.shape(file));
  }

  text(file: string): string {
    return this.disk.text(file) ?? "";
  }

  /** The files below a folder whose names match, in order. A link out of the project is not followed. */
  files(folder: string, pattern: RegExp, depth = 0): string[] {
    if (depth > DEEPEST || !this.isOwn(folder)) return [];
    return this.disk.visible(folder).flatMap((file) => {
      if (this.disk.shape(file) === "folder") return this.files(file, pattern, depth + 1);
      return pattern.test(path.posix.basename(file)) && this.isOwn(file) && this.isProse(file)
        ? file
        : [];
    });
  }

  /** A link to a file such as `.env` must not be copied into one that is committed. */
  private isProse(file: string): boolean {
    if (/\.mdc?$|\.cursorrules$/i.test(this.real(file))) return true;
    this.leave(file, "It is a link to a file that is not Markdown.", "Put a copy in its place.");
    return false;
  }

  /** It is there, and inside the project. */
  isOwn(file: string): boolean {
    if (!this.has(file)) return false;
    if (!isOutside(this.real(file))) return true;
    this.leave(file, "It is a link that leads out of the project.", "Put a copy in its place.");
    return false;
  }

  leave(from: string, why: string, next: string): void {
    if (!this.left.some((other) => other.from === from && other.why === why)) {
      this.left.push({ from, why, next });
    }
  }

  markdown(file: string): Markdown {
    const text = this.text(file);
    const { yaml, body } = frontmatter(text.trimStart());
    const parsed = attempt(() => yamlValue(yaml) ?? {});
    const keys = isRecord(parsed) ? parsed : looseKeys(yaml);
    return {
      keys: Object.fromEntries(
        Object.entries(keys).map(([key, value]) => [key.toLowerCase(), value]),
      ),
      body: body.trim(),
      isValid: isRecord(parsed) && (yaml === "" || text.startsWith("---")),
    };
  }
}

/** Claude Code takes `description: Use when: …` and `argument-hint: [a] [b]`, which are not YAML. */
function looseKeys(yaml: string): Record<string, unknown> {
  const pairs = yaml.split(/^(?=[\w-]+:)/m).flatMap((part) => {
    const [, key, text = ""] = /^([\w-]+):(.*)/s.exec(part) ?? [];
    const parsed = attempt(() => yamlValue(part));
    return key ? [[key, isRecord(parsed) ? parsed[key] : text.trim()]] : [];
  });
  return Object.fromEntries(pairs);
}

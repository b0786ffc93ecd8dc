import fs from "node:fs";
import path from "node:path";
import { withLf } from "../../input/text.ts";
import { attempt, entries, lstat, real, slashed, stat } from "../../runtime/rules/disk.ts";

const MEGABYTE = 1024 * 1024;
const LARGEST = 4 * MEGABYTE;
const MOST_IN_ALL = 48 * MEGABYTE;

/** `dangling` is a link that leads nowhere, or in a circle. `special` is a pipe, a socket or a device. */
export type Shape = "file" | "folder" | "dangling" | "special";
export type Unread = Exclude<Shape, "file"> | "absent" | "large" | "binary" | "forbidden";

/** The project as audit reads it: by paths from its root, in bounded memory, and without ever throwing or blocking. */
export class Files {
  readonly root: string;
  /** With LF and no BOM. */
  readonly texts = new Map<string, string>();
  private readonly unread = new Map<string, Unread>();
  private readonly shapes = new Map<string, Shape | undefined>();
  private bytes = 0;

  constructor(root: string) {
    this.root = path.resolve(root);
  }

  at(file: string): string {
    return path.resolve(this.root, file);
  }

  relative(file: string): string {
    return slashed(path.relative(this.root, this.at(file)));
  }

  real(file: string): string {
    return real(this.at(file));
  }

  shape(file: string): Shape | undefined {
    if (!this.shapes.has(file)) this.shapes.set(file, shapeOf(this.at(file)));
    return this.shapes.get(file);
  }

  isFile(file: string): boolean {
    return this.shape(file) === "file";
  }

  /** The paths of what is in a folder, in order. */
  list(folder: string): string[] {
    const found = entries(this.at(folder)).map((entry) => {
      const file = path.posix.join(folder, entry.name);
      if (entry.isFile() || entry.isDirectory())
        this.shapes.set(file, entry.isFile() ? "file" : "folder");
      return file;
    });
    return found.sort();
  }

  text(file: string): string | undefined {
    if (!this.texts.has(file) && !this.unread.has(file)) {
      const why = this.load(file);
      if (why) this.unread.set(file, why);
    }
    return this.texts.get(file);
  }

  whyUnread(file: string): Unread | undefined {
    return this.text(file) === undefined ? this.unread.get(file) : undefined;
  }

  /** The keys of a JSON file, or none if it does not parse. */
  json(file: string): Record<string, unknown> {
    return Object(attempt(() => JSON.parse(this.text(file) ?? "{}")));
  }

  private load(file: string): Unread | undefined {
    const shape = this.shape(file) ?? "absent";
    if (shape !== "file") return shape;
    const size = stat(this.at(file))?.size ?? 0;
    if (size > LARGEST || this.bytes + size > MOST_IN_ALL) return "large";
    const bytes = attempt(() => fs.readFileSync(this.at(file)));
    if (!bytes) return "forbidden";
    if (bytes.includes(0)) return "binary";
    this.bytes += size;
    this.texts.set(file, withLf(new TextDecoder().decode(bytes)));
    return undefined;
  }
}

function shapeOf(file: string): Shape | undefined {
  const stats = stat(file);
  if (!stats) return lstat(file) ? "dangling" : undefined;
  if (stats.isDirectory()) return "folder";
  return stats.isFile() ? "file" : "special";
}

export const isOutside = (file: string): boolean =>
  /^\.\.(\/|$)/.test(file) || path.isAbsolute(file);

/** The folders that hold a path, nearest first. */
export function foldersAbove(file: string): string[] {
  const folder = path.dirname(file);
  return folder === file ? [] : [folder, ...foldersAbove(folder)];
}

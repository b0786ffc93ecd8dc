import { isUtf8 } from "node:buffer";
import { readlinkSync } from "node:fs";
import path from "node:path";
import { entries, folderAndParents, lstat, readBytes, real, slashed, stat } from "../disk.ts";
import { parseRecord } from "../narrow.ts";
import { picomatch } from "./parsers.ts";
import { withLf } from "./text.ts";

const MEGABYTE = 1024 * 1024;
const LARGEST = 4 * MEGABYTE;
const MOST_IN_ALL = 48 * MEGABYTE;
const HEAD = 64 * 1024;
const MOST_MATCHES = 500;

/** `dangling` is a link that leads nowhere, or in a circle. `special` is a pipe, a socket or a device. */
export type Shape = "file" | "folder" | "dangling" | "special";
export type Unread = Exclude<Shape, "file"> | "absent" | "large" | "binary" | "forbidden";

/** Files to see in place of those on disk. One with no bytes counts as deleted. */
export type Overlay = Map<string, Buffer | undefined>;

/** A folder, read by paths from its root, in bounded memory, and without ever throwing or blocking. */
export class Files {
  readonly root: string;
  /** With LF and no BOM. */
  readonly texts = new Map<string, string>();
  private readonly unread = new Map<string, Unread>();
  private readonly shapes = new Map<string, Shape | undefined>();
  private readonly overlay: Overlay;
  private bytes = 0;

  constructor(root: string, overlay: Overlay = new Map()) {
    this.root = path.resolve(root);
    this.overlay = overlay;
    for (const [file, bytes] of overlay) {
      this.shapes.set(file, bytes && "file");
      for (const folder of bytes ? foldersAbove(file) : []) this.shapes.set(folder, "folder");
    }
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

  /** Where the link at this path says that it leads. */
  linkAt(file: string): string | undefined {
    if ([...this.overlay.keys()].some((one) => `${one}/`.startsWith(`${file}/`))) return undefined;
    return lstat(this.at(file))?.isSymbolicLink() ? readlinkSync(this.at(file)) : undefined;
  }

  isFile(file: string): boolean {
    return this.shape(file) === "file";
  }

  /** The paths of what is in a folder, in order. */
  list(folder: string): string[] {
    const found = entries(this.at(folder)).map((entry) => {
      const file = path.posix.join(folder, entry.name);
      if (!this.shapes.has(file) && (entry.isFile() || entry.isDirectory()))
        this.shapes.set(file, entry.isFile() ? "file" : "folder");
      return file;
    });
    if (this.overlay.size === 0) return found.sort();
    const added = [...this.overlay.keys()]
      .flatMap((file) => [file, ...foldersAbove(file)])
      .filter((file) => file !== "." && path.posix.dirname(file) === folder);
    return [...new Set([...found, ...added])].filter((file) => this.shape(file)).sort();
  }

  /** The same, less installed packages and names that start with a dot. */
  visible(folder: string): string[] {
    return this.list(folder).filter((file) => !/(^|\/)(\.[^/]*|node_modules)$/.test(file));
  }

  /** The paths that a glob matches. */
  glob(pattern: string): string[] {
    let places = ["."];
    for (const part of pattern.split("/").filter(Boolean)) {
      const matches = /[*?]/.test(part) && picomatch()(part);
      if (part === "**") {
        for (const place of places)
          if (places.length < MOST_MATCHES) places.push(...this.visible(place));
      } else if (matches) {
        const inside = places.flatMap((place) => this.visible(place));
        places = inside.filter((file) => matches(path.posix.basename(file)));
      } else places = places.map((place) => path.posix.join(place, part));
    }
    return places.filter((place) => this.shape(place)).slice(0, MOST_MATCHES);
  }

  size(file: string): number {
    return this.overlay.get(file)?.length ?? stat(this.at(file))?.size ?? 0;
  }

  /** Its text, or of a file that is too large the start. */
  head(file: string): string {
    if (this.whyUnread(file) !== "large") return this.text(file) ?? "";
    return decode(file, readBytes(this.at(file), HEAD));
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
    return parseRecord(this.text(file) ?? "{}");
  }

  private load(file: string): Unread | undefined {
    const shape = this.shape(file) ?? "absent";
    if (shape !== "file") return shape;
    const size = this.size(file);
    if (size > LARGEST || this.bytes + size > MOST_IN_ALL) return "large";
    const bytes = this.overlay.get(file) ?? readBytes(this.at(file), size);
    if (!bytes) return "forbidden";
    // Pi loads text with a stray NUL, and text with a byte that is not UTF-8.
    if (bytes.includes(0) && !isUtf8(bytes)) return "binary";
    this.bytes += size;
    this.texts.set(file, decode(file, bytes));
    return undefined;
  }
}

/** In Markdown, Pi takes a lone CR for a line's end too. */
function decode(file: string, bytes?: Buffer): string {
  const text = withLf(new TextDecoder().decode(bytes));
  return /\.md$/i.test(file) ? text.replaceAll("\r", "\n") : text;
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
export const foldersAbove = (file: string): string[] => folderAndParents(file).slice(1);

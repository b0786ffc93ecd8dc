import path from "node:path";
import { type Manifest, readManifest } from "../manifest.ts";
import type { ProjectFiles } from "../project-files.ts";

export const ROLES = ["test", "lint", "typecheck", "format", "build"] as const;
export type Role = (typeof ROLES)[number];
export type Commands = Partial<Record<Role, string>>;

/** What one manifest says. */
export interface Stack {
  language: string;
  packageManager?: string;
  name?: unknown;
  description?: unknown;
  /** What goes before a tool that the project installs, such as `uv run`. */
  runner?: string;
  /** The language's own commands. Each is there only if something in the project shows that it works. */
  defaults: Commands;
}

/** One folder of the project. Its methods take paths from that folder. */
export class Place {
  readonly files: ProjectFiles;
  readonly folder: string;

  constructor(files: ProjectFiles, folder: string) {
    this.files = files;
    this.folder = folder;
  }

  path(file: string): string {
    return path.posix.join(this.folder, file);
  }

  has(...names: string[]): boolean {
    return names.some((name) => this.files.has(this.path(name)));
  }

  hasFolder(name: string): boolean {
    const inside = `${this.path(name)}/`;
    return this.files.folders().some((folder) => `${folder}/`.startsWith(inside));
  }

  /** How many files, at any depth, have such a name. */
  count(name: RegExp): number {
    const inside = this.folder && `${this.folder}/`;
    return this.files.named(name).filter((file) => file.startsWith(inside)).length;
  }

  holds(name: RegExp): boolean {
    return this.count(name) > 0;
  }

  names(pattern: RegExp): string[] {
    return this.files.namesIn(this.folder).filter((name) => pattern.test(name));
  }

  text(...names: string[]): string {
    return names.map((name) => this.files.text(this.path(name))).join("\n");
  }

  manifest(name: string): Manifest {
    return readManifest(this.files, this.path(name));
  }

  /** This folder and then the root, where a workspace keeps its lock file. */
  andRoot(): Place[] {
    return [this, new Place(this.files, "")];
  }

  /** The value for the first of the table's files that is here. */
  byFile(table: Record<string, string>): string | undefined {
    return Object.entries(table).find(([name]) => this.has(name))?.[1];
  }
}

/** The first command whose condition holds. */
export const firstOf = (...choices: [holds: unknown, command: string][]): string | undefined =>
  choices.find(([holds]) => holds)?.[1];

/** A path as one word of a shell command, which no program takes for an option. */
export function shellPath(file: string): string {
  const word = file.startsWith("-") ? `./${file}` : file;
  return /^[\w./@+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

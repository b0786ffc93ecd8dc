import path from "node:path";
import { parse as parseYaml } from "yaml";
import { attempt } from "../../shared/disk.ts";
import { jsonc, toml } from "../../shared/input/parsers.ts";
import { valueAt } from "../../shared/narrow.ts";
import { folderOf, type ProjectFiles } from "./project-files.ts";

const yaml = (text: string): unknown => parseYaml(text, { logLevel: "silent", merge: true });

const PARSERS: Record<string, (text: string) => unknown> = {
  ".json": JSON.parse,
  ".jsonc": (text) => jsonc().parse(text),
  ".toml": (text) => toml().parse(text),
  ".yaml": yaml,
  ".yml": yaml,
};

/** One folder of the project. Its methods take paths from that folder. */
export class Directory {
  readonly files: ProjectFiles;
  readonly folder: string;

  constructor(files: ProjectFiles, folder = "") {
    this.files = files;
    this.folder = folder;
  }

  path(file: string): string {
    return path.posix.join(this.folder, file);
  }

  /** The way from here to a path from the project's root. */
  relative(file: string): string {
    return path.posix.relative(`/${this.folder}`, `/${file}`);
  }

  has(...names: string[]): boolean {
    return names.some((name) => this.files.has(this.path(name)));
  }

  hasFolder(name: string): boolean {
    return this.files.foldersIn(this.path(name)).length > 0;
  }

  /** At any depth. */
  hasFolderNamed(name: string): boolean {
    return this.files.foldersIn(this.folder).some((folder) => `/${folder}`.endsWith(`/${name}`));
  }

  /** About how many files, at any depth, have such a name. */
  count(name: RegExp): number {
    return this.files.foldersIn(this.folder).reduce((sum, folder) => {
      const { names, weight } = this.files.sampleOf(folder);
      return sum + weight * names.filter((one) => name.test(one)).length;
    }, 0);
  }

  holds(name: RegExp): boolean {
    const hasOne = (folder: string) => this.files.namesIn(folder).some((one) => name.test(one));
    return this.files.foldersIn(this.folder).some(hasOne);
  }

  /** The names of the folders directly in it that end so, and hold a file. */
  subfolders(ending: RegExp): string[] {
    return this.files
      .foldersEnding(ending)
      .filter((one) => folderOf(one) === this.folder)
      .map((one) => path.posix.basename(one));
  }

  names(pattern: RegExp): string[] {
    return this.files.namesIn(this.folder).filter((name) => pattern.test(name));
  }

  text(...names: string[]): string {
    return names.map((name) => this.files.text(this.path(name))).join("\n");
  }

  /** Looks up dotted keys in a JSON, TOML or YAML file, and "" gives the whole. One that does not parse has none. */
  data(name: string): (key: string) => unknown {
    const parse = this.has(name) ? PARSERS[path.extname(name)] : undefined;
    const data = attempt(() => parse?.(this.text(name)));
    return (key) => valueAt(data, key.split(".").filter(Boolean));
  }

  /** This folder and then the root, where a workspace keeps its lock file. */
  andRoot(): Directory[] {
    return [this, new Directory(this.files)];
  }

  /** The value for the first of the table's files that is here. */
  byFile(table: Record<string, string>): string | undefined {
    return Object.entries(table).find(([name]) => this.has(name))?.[1];
  }
}

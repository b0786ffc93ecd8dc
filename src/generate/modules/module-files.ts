// Where the files of modules are read: on disk, or in memory for those that came from a repository.
import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { slashed, stat } from "../../shared/disk.ts";
import { UserError } from "../../shared/errors.ts";
import { remember } from "../../shared/input/remember.ts";
import { readText, withLf } from "../../shared/input/text.ts";

export interface ModuleFiles {
  /** With LF and no BOM. */
  read(file: string): string;
  isFile(file: string): boolean;
  /** The names in a folder, sorted. With `recursive`, the paths of all below it. None if it is not there. */
  list(folder: string, options?: { recursive: boolean }): string[];
}

export const filesOnDisk = (): ModuleFiles => ({
  read: remember((file) => withLf(readText(file))),
  isFile: (file) => stat(file)?.isFile() ?? false,
  list: (folder, options) =>
    existsSync(folder) ? readdirSync(folder, { ...options, encoding: "utf8" }).sort() : [],
});

/** The disk, and these texts as if they lay in `root`. No path in `root` ever reaches the disk. */
export function filesWith(root: string, texts: Map<string, string>): ModuleFiles {
  const disk = filesOnDisk();
  const files = new Map([...texts].map(([file, text]) => [`${root}/${file}`, text]));
  const isInRoot = (file: string) => `${slashed(file)}/`.startsWith(`${root}/`);
  return {
    read(file) {
      const text = isInRoot(file) ? files.get(slashed(file)) : disk.read(file);
      if (text === undefined) throw new UserError(`${file}  does not exist. Check the path.`);
      return text;
    },
    isFile: (file) => (isInRoot(file) ? files.has(slashed(file)) : disk.isFile(file)),
    list(folder, options) {
      if (!isInRoot(folder)) return disk.list(folder, options);
      const start = `${slashed(folder)}/`;
      const below = [...files.keys()]
        .filter((file) => file.startsWith(start))
        .map((file) => file.slice(start.length));
      const names = options?.recursive ? below : below.map((file) => file.replace(/\/.*/s, ""));
      return [...new Set(names)].map((name) => path.normalize(name)).sort();
    },
  };
}

// The members of a workspace, from the manifest at the project's root.
import path from "node:path";
import { picomatch } from "../../shared/input/parsers.ts";
import { Directory } from "./directory.ts";
import { folderOf, type ProjectFiles } from "./project-files.ts";
import { ofAllStacks } from "./stacks.ts";

/** The members' folders, sorted, with no `/` at the end. The root is not among them. */
export function workspaces(files: ProjectFiles): string[] {
  const folders = ofAllStacks((stack) => stack.workspace).flatMap(({ members, marker }) => {
    const all = members(new Directory(files));
    const wanted = all.filter((pattern) => !pattern.startsWith("!")).map(tidy);
    if (wanted.length === 0) return [];
    const ignore = all
      .filter((pattern) => pattern.startsWith("!"))
      .map((one) => tidy(one.slice(1)));
    const isMember = picomatch()(wanted, { ignore });
    return files
      .named(marker)
      .map(folderOf)
      .filter((folder) => folder && isMember(folder));
  });
  return [...new Set(folders)].sort();
}

const tidy = (pattern: string): string => path.posix.join(pattern, ".").replace(/(.)\/$/, "$1");

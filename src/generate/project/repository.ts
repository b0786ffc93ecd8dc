// Finds a project's git repository and reads its settings.
// The config is parsed here because one run reads it several times, and each start of git takes milliseconds.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { checkoutOf, sharedGitFolder } from "../../guard/rules/checkout.ts";
import { expandHome } from "../../pi/locate.ts";
import { folderAndParents, slashed, stat } from "../../shared/disk.ts";
import { textOrNone } from "../../shared/input/text.ts";

/** The nearest folder, at or above this one, that holds `.git`. */
export const repositoryTop = (folder: string): string | undefined =>
  folderAndParents(folder).find((one) => stat(path.join(one, ".git")));

/** A folder and those above it, nearest first, as far as `top`. */
export function foldersUpTo(top: string, folder: string): string[] {
  const above = path.dirname(folder);
  return folder === top || folder === above ? [folder] : [folder, ...foldersUpTo(top, above)];
}

/** What git heeds in this checkout alone. */
interface LocalGitConfig {
  /** The strongest first. */
  ignoreFiles: string[];
  ignoreCase: boolean;
}

export function localGitConfig(top: string): LocalGitConfig {
  const own = gitFolder(top);
  const users = path.join(process.env.XDG_CONFIG_HOME || expandHome("~/.config"), "git");
  const { GIT_CONFIG_GLOBAL } = process.env;
  const global = GIT_CONFIG_GLOBAL
    ? [GIT_CONFIG_GLOBAL]
    : [path.join(users, "config"), expandHome("~/.gitconfig")];
  const config = new Map([...global, path.join(own, "config")].flatMap((file) => settingsIn(file)));
  const excludes = config.get("core.excludesfile") ?? path.join(users, "ignore");
  return {
    ignoreFiles: [path.join(own, "info/exclude"), expandHome(excludes, top)],
    ignoreCase: config.get("core.ignorecase") === "true",
  };
}

/** Empty unless this folder is the top of a repository. */
export const originUrl = (folder: string): string =>
  new Map(settingsIn(path.join(gitFolder(folder), "config"))).get('remote "origin".url') ?? "";

/** Of the repository at `top`. In such a clone, git fetches what it lacks. */
export const isPartialClone = (top: string): boolean =>
  settingsIn(path.join(gitFolder(top), "config")).some(([key]) =>
    /promisor|partialclone/i.test(key),
  );

function gitFolder(top: string): string {
  const checkout = checkoutOf(top);
  return checkout?.top === top ? sharedGitFolder(checkout.gitFolder) : path.join(top, ".git");
}

const MOST_INCLUDES = 3;
const SETTING = /^\s*(?:\[(.*?)\])?\s*(?:(\w+)\s*=\s*(?:"(.*?)"|([^#;]*)))?/;

/** The `section.key` and value of each line of a git config file, and of those that it includes. */
function settingsIn(file: string, depth = 0): [string, string][] {
  let section = "";
  return textOrNone(file)
    .split("\n")
    .flatMap((line): [string, string][] => {
      const [, heading, key, quoted, bare = ""] = SETTING.exec(line) ?? [];
      section = heading ?? section;
      if (!key) return [];
      const name = `${section}.${key}`.toLowerCase();
      const value = quoted ?? bare.trim();
      if (name !== "include.path" || depth === MOST_INCLUDES) return [[name, value]];
      return settingsIn(expandHome(value, path.dirname(file)), depth + 1);
    });
}

/** The project's folder, from the top of its repository. Empty at the top, and outside git. */
export function folderInRepository(root: string): string {
  const real = realPath(root);
  const top = repositoryTop(real);
  // A repository of dotfiles in the home folder is no project's.
  if (top === undefined || top === os.homedir()) return "";
  return slashed(path.relative(top, real));
}

/** Follows links as far as the path exists, dangling ones included. */
export function realPath(file: string): string {
  if (fs.existsSync(file)) return fs.realpathSync.native(file);
  const parent = realPath(path.dirname(file));
  const own = path.join(parent, path.basename(file));
  if (!fs.lstatSync(own, { throwIfNoEntry: false })?.isSymbolicLink()) return own;
  fs.statSync(own, { throwIfNoEntry: false }); // Throws on a loop of links.
  return realPath(path.resolve(parent, fs.readlinkSync(own)));
}

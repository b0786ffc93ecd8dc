// Writes paths as the globs of a rules file, in few lines.
import path from "node:path";
import { groupBy } from "../../../shared/group-by.ts";
import { folderOf } from "../project-files.ts";
import { isTestOrExample } from "../side-folders.ts";

/** A glob, and the file that shows that it is needed. One that starts with `!` is an exception. */
export interface Guarded {
  glob: string;
  source: string;
}

/** From this many on, paths that end alike become one glob. */
const MANY = 3;

/** A path as a glob for itself. What would not survive in a list of paths becomes "any one character". */
export const literal = (text: string): string =>
  text.replace(/^[!~$]|[*?[\]{}\\]/g, "\\$&").replace(/^\s|\s$|[,\p{Cc}]/gu, "?");

/** A bare name would match at any depth. */
const fromRoot = (glob: string): string => (/\/./.test(glob) ? glob : `./${glob}`);

export const braces = (choices: string[]): string =>
  choices.length > 1 ? `{${choices.join(",")}}` : choices.join("");

export const except = ({ glob, source }: Guarded): Guarded => ({ glob: `!${glob}`, source });

/** Exactly these files, with a line for each folder: `db/{models.go,queries.go}`. */
export function siblings(files: string[]): Guarded[] {
  return [...groupBy(files, folderOf)].map(([folder, inside]) => {
    const names = braces(inside.map((file) => literal(path.posix.basename(file))));
    return { glob: `${literal(folder) || "."}/${names}`, source: inside[0] ?? folder };
  });
}

/** Exactly these paths, with one line for many of the same name: `apps/{api,web}/.env.test`. */
export function foldedByName(paths: string[]): Guarded[] {
  return [...groupBy(paths, (file) => path.posix.basename(file))].flatMap(([name, alike]) => {
    if (alike.length < MANY)
      return alike.map((file) => ({ glob: fromRoot(literal(file)), source: file }));
    const start = commonFolder(alike);
    const middles = alike.map((file) => literal(folderOf(file).slice(start.length)) || ".");
    return { glob: `${literal(start)}${braces(middles)}/${literal(name)}`, source: alike[0] ?? "" };
  });
}

/** These files. Many of one kind among fixtures become a wildcard, such as `testdata/**` with their ending. */
export function withFewLines(files: string[]): Guarded[] {
  const kindOf = (file: string) => {
    const names = file.split("/");
    const at = names.findIndex((name, depth) => depth < names.length - 1 && isTestOrExample(name));
    const ending = /\.[^./]+$/.exec(file)?.[0];
    return at >= 0 && ending ? `**/${literal(names[at] ?? "")}/**/*${literal(ending)}` : "";
  };
  const kinds = [...groupBy(files, kindOf)];
  const wild = kinds.filter(([glob, alike]) => glob && alike.length > MANY);
  const exact = kinds.flatMap((kind) => (wild.includes(kind) ? [] : kind[1]));
  return [...wild.map(([glob, [source = ""]]) => ({ glob, source })), ...foldedByName(exact)];
}

/** These folders, with a wildcard for many of the same name, so that a new one is covered too. None of `others` is. */
export function folders(wanted: string[], others: string[]): Guarded[] {
  const asFolder = ({ glob, source }: Guarded) => ({ glob: `${glob}/`, source: `${source}/` });
  const lengthOf = (lines: Guarded[]) => lines.map(({ glob }) => glob).join().length;
  return [...groupBy(wanted, (folder) => path.posix.basename(folder))].flatMap(([name, alike]) => {
    const exact = foldedByName(alike);
    if (alike.length < MANY) return exact.map(asFolder);
    const start = commonFolder(alike);
    const isOneDown = (folder: string) => folder.slice(start.length).split("/").length === 2;
    const anyDepth = !alike.every(isOneDown);
    const caught = others.filter(
      (other) =>
        other.startsWith(start) &&
        path.posix.basename(other) === name &&
        (anyDepth || isOneDown(other)),
    );
    const glob = `${literal(start)}${anyDepth ? "**" : "*"}/${literal(name)}`;
    const wild = [{ glob, source: alike[0] ?? "" }, ...foldedByName(caught).map(except)];
    return (caught.length === 0 || lengthOf(wild) < lengthOf(exact) ? wild : exact).map(asFolder);
  });
}

/** The deepest folder that holds them all, with its final `/`. Empty for the root. */
function commonFolder(paths: string[]): string {
  let folder = folderOf(paths[0] ?? "");
  while (folder && !paths.every((file) => file.startsWith(`${folder}/`))) folder = folderOf(folder);
  return folder && `${folder}/`;
}

/** A pattern of the .gitignore or .gitattributes in `folder`. To git, braces are plain text. */
export function fromGitPattern(pattern: string, folder: string): string {
  const glob = pattern.replace(/\\?(^[~$]|[{},])/g, (_, plain) => literal(plain));
  const isAnchored = /\/./.test(glob);
  if (!isAnchored) return folder ? `${literal(folder)}/**/${glob}` : glob;
  const inside = glob.replace(/^\//, "");
  return folder ? `${literal(folder)}/${inside}` : fromRoot(inside);
}

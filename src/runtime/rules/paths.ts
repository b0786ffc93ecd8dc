// Matches paths against the globs of a rules file.
import { homedir, tmpdir } from "node:os";
import path from "node:path";
import type { Place } from "./activity.ts";
import { child, lstat, real, resolve, within } from "./disk.ts";
import { escapeRegExp, expandBraces, globSource, isGlob, quote, unquote } from "./glob.ts";

/** SQLite keeps part of a database in these files beside it. */
export const SIDECARS = ["-wal", "-shm", "-journal"];

const FLAGS = process.platform === "linux" ? "s" : "si";

interface PathRule {
  glob: string;
  exception: boolean;
  regex: RegExp;
  /** Where to look first for what it guards: its path, up to the first wildcard. */
  starts: string[];
}

export function placeAt(cwd: string, root = cwd, env: Place["env"] = process.env): Place {
  return {
    root: real(resolve(root)),
    cwd: real(resolve(cwd)),
    home: real(resolve(env.HOME ?? homedir())),
    env,
  };
}

/** The glob that covers this absolute path or a folder above it. A later line overrules an earlier one. */
export function matchPath(globs: string[], file: string, place: Place): string | undefined {
  const { rules, anyRule } = compiled(globs, place);
  if (!anyRule.test(file)) return;
  const rule = rules.findLast(({ regex }) => regex.test(file));
  return rule && !rule.exception ? rule.glob : undefined;
}

/** The places that the globs name outright, inside a folder. They are found however large the project is. */
export function namedInside(globs: string[], folder: string, place: Place): string[] {
  const starts = compiled(globs, place).rules.flatMap((rule) =>
    rule.exception ? [] : rule.starts,
  );
  return [...new Set(starts)].filter((start) => within(start, folder) && lstat(start));
}

/** Inside the system's temporary folder, and no neighbour of a project that happens to live there. */
export function isTemporary(file: string, place: Place): boolean {
  return [place.env.TMPDIR ?? tmpdir(), "/tmp", "/var/tmp"].some((name) => {
    const temp = child(real(resolve(name)), "");
    if (!file.startsWith(temp) || file === temp) return false;
    const top = temp + file.slice(temp.length).split("/")[0];
    return ![place.root, place.cwd, place.home].some((own) => within(own, top));
  });
}

/** A path as its owner would write it. */
export function shortPath(file: string, { cwd, home }: Place): string {
  if (within(file, cwd)) return file.slice(cwd.length + 1) || ".";
  return within(file, home) ? `~${file.slice(home.length)}` : file;
}

interface Compiled extends Place {
  rules: PathRule[];
  /** Most paths match no rule, and this one test tells so. */
  anyRule: RegExp;
}

const cache = new WeakMap<string[], Compiled>();

function compiled(globs: string[], place: Place): Compiled {
  const cached = cache.get(globs);
  if (cached?.root === place.root && cached.cwd === place.cwd && cached.home === place.home)
    return cached;
  const rules = globs.flatMap((glob) => expandBraces(glob).map((one) => compile(one, glob, place)));
  const sources = rules.flatMap(({ exception, regex }) => (exception ? [] : regex.source));
  const made = {
    ...place,
    rules,
    anyRule: new RegExp(`^(?:${sources.join("|")})`, rules[0]?.regex.flags),
  };
  cache.set(globs, made);
  return made;
}

/** A worktree is a second root. A subfolder is not. */
function anchorsOf({ root, cwd, personal }: Place): string[] {
  return personal?.inWorktree === false ? [root] : [...new Set([root, cwd])];
}

function compile(one: string, glob: string, place: Place): PathRule {
  const text = one.replace(/^!/, "").replace(/(.)\/(\*\*)?$/, "$1");
  const absolute = text.replace(/^(~|\$HOME)(?=\/|$)/, () => quote(place.home));
  const bare = !absolute.includes("/") && text !== ".";
  const bases = path.isAbsolute(absolute) ? ["/"] : anchorsOf(place);

  const sources: string[] = [];
  const starts: string[] = [];
  for (const base of bases) {
    const segments = resolve(quote(base), absolute).split("/");
    const wild = segments.findIndex(isGlob);
    const start = unquote(segments.slice(0, wild < 0 ? undefined : wild).join("/")) || "/";
    const rest = wild < 0 ? "" : `/${globSource(segments.slice(wild).join("/"))}`;
    // A rule that goes through a symlink also guards where the link leads.
    for (const form of new Set([start, real(start)])) {
      starts.push(form);
      sources.push(escapeRegExp(form.replace(/\/$/, "")) + rest);
    }
    if (bare) sources.push(`${escapeRegExp(child(base, ""))}(?:.*/)?${globSource(text)}`);
    // A name such as app/[id].ts is meant as it is written.
    if (text.includes("[")) sources.push(escapeRegExp(resolve(base, text)));
  }
  const regex = new RegExp(`^(?:${sources.join("|")})(?:$|/|(?:${SIDECARS.join("|")})$)`, FLAGS);
  return { glob, exception: one.startsWith("!"), regex, starts };
}

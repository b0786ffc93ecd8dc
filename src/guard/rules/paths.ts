// Matches paths against the globs of a rules file.
import { createHash } from "node:crypto";
import { homedir, tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import {
  child,
  ignoresCase,
  isAbsolutePath,
  isWindows,
  lstat,
  real,
  resolve,
  slashed,
  within,
} from "../../shared/disk.ts";
import type { Host, Place } from "./activity.ts";
import { escapeRegExp, expandBraces, globSource, isGlob, unquote } from "./glob.ts";

/** SQLite keeps part of a database in these files beside it. */
export const SIDECARS = ["-wal", "-shm", "-journal"];

export const HOME_PREFIX = /^(~|\$HOME|\$USERPROFILE|%USERPROFILE%)(\/+|$)/;

interface PathRule {
  glob: string;
  exception: boolean;
  regex: RegExp;
  anyCase: RegExp;
  /** Where to look first for what it guards: its path, up to the first wildcard. */
  starts: string[];
  /** How many folders deep below those it may match. */
  depth: number;
}

export function placeFor(
  host: Host,
  cwd: string,
  root = cwd,
  env: Place["env"] = process.env,
): Place {
  return {
    root: real(resolve(root)),
    cwd: real(resolve(cwd)),
    home: real(resolve(env.HOME || profileIn(env) || homedir())),
    env,
    host,
  };
}

const profileIn = (env: Place["env"]) => (isWindows() ? env.USERPROFILE : undefined);

/** What `~` is to an agent's own tools and to PowerShell. On Windows, Git Bash may have another HOME. */
export function profileOf({ home, env }: Place): string {
  const profile = profileIn(env);
  return profile ? real(resolve(profile)) : home;
}

export const fromFileUrl = (text: string): string =>
  text.startsWith("file://") ? fileURLToPath(text, { windows: isWindows() }) : text;

/** A path as a tool is given it, made absolute. */
export function toolPath(text: string, place: Place): string {
  const inHome = /^~(\/|$)/.test(slashed(text));
  return resolve(place.cwd, inHome ? child(profileOf(place), text.slice(2)) : fromFileUrl(text));
}

export function tempOf({ env }: Place): string {
  return resolve(env.TMPDIR || (isWindows() && (env.TEMP || env.TMP)) || tmpdir());
}

/** The glob that covers this absolute path or a folder above it. A later line overrules an earlier one. */
export function matchPath(globs: string[], file: string, place: Place): string | undefined {
  const { rules, anyRule } = compiled(globs, place);
  if (!anyRule.test(file)) return;
  const loose = rules.findLast(({ anyCase }) => anyCase.test(file));
  const exact = rules.findLast(({ regex }) => regex.test(file));
  const rule = loose === exact || ignoresCase(file) ? loose : exact;
  return rule && !rule.exception ? rule.glob : undefined;
}

/** The places that the globs name outright, inside a folder or anywhere. They are found however large the project is. */
export function namedInside(globs: string[], folder: string | undefined, place: Place): string[] {
  const starts = namedPlaces(globs, place).map(({ start }) => start);
  return [...new Set(starts)].filter(
    (start) => (folder === undefined || within(start, folder)) && lstat(start),
  );
}

/** Where a search for all that the globs cover has to start, besides the project, and how deep it has to go. */
export const namedPlaces = (globs: string[], place: Place): { start: string; depth: number }[] =>
  compiled(globs, place).rules.flatMap(({ exception, starts, depth }) =>
    exception ? [] : starts.map((start) => ({ start, depth })),
  );

/** Whether it is in the system's temporary folder. If the project is there too, the files around the project do not count. */
export function isTemporary(file: string, place: Place): boolean {
  return [tempOf(place), "/tmp", "/var/tmp"].some((name) => {
    const temp = child(real(resolve(name)), "");
    if (!within(file, temp) || file.length === temp.length) return false;
    const top = temp + file.slice(temp.length).split("/")[0];
    return ![place.root, place.cwd, place.home].some((own) => within(own, top));
  });
}

const HOLDS_DATA =
  /(^|\/)[._]?((\w+[-_])?(data|db)|pgdata|databases?|uploads?|storage|media|backups?|volumes?)(\/|$)|\.(db|sqlite3?|duckdb|tfstate)$/i;

/** Git ignores both data and build output, so only the path's name can tell them apart. */
export const looksLikeData = (name: string): boolean => HOLDS_DATA.test(name);

/** Stands for a project in the name of a folder that is kept for it elsewhere. */
export const pathHash = (folder: string): string =>
  createHash("sha256").update(folder).digest("hex").slice(0, 16);

/** A path as its owner would write it. */
export function shortPath(file: string, { cwd, home }: Place): string {
  if (within(file, cwd)) return file.slice(child(cwd, "").length) || ".";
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
  const rules = globs.flatMap((glob) =>
    expandBraces(withSlashes(glob))
      .flatMap((one) => place.host.globsMeant(one, place))
      .map((one) => compile(one, glob, place)),
  );
  const sources = rules.flatMap(({ exception, regex }) => (exception ? [] : regex.source));
  const made = {
    ...place,
    rules,
    anyRule: new RegExp(`^(?:${sources.join("|")})`, "si"),
  };
  cache.set(globs, made);
  return made;
}

/** On Windows a backslash parts folders, unless it makes a bracket, a brace, a comma or a tilde plain. */
function withSlashes(glob: string): string {
  return isWindows() ? glob.replace(/\\(?![[\]{},~])/g, "/") : glob;
}

function compile(one: string, glob: string, place: Place): PathRule {
  const text = one.replace(/^!/, "").replace(/([^:])\/(\*\*)?$/, "$1");
  const inHome = HOME_PREFIX.test(text);
  const relative = text.replace(HOME_PREFIX, "");
  const bare = !inHome && !text.includes("/") && text !== ".";
  // A worktree is a second root. A subfolder is not.
  const roots = place.inSubfolder ? [place.root] : [place.root, place.cwd];
  const anchors = new Set(inHome ? [place.home, profileOf(place)] : roots);
  // The anchor is never part of a pattern, so its name may hold any character.
  const segments = relative.split("/");
  const wild = segments.findIndex(isGlob);
  const plain = unquote(wild < 0 ? relative : [...segments.slice(0, wild), ""].join("/"));
  const rest = wild < 0 ? "" : `/${globSource(path.posix.join(...segments.slice(wild)))}`;

  const sources: string[] = [];
  const starts: string[] = [];
  for (const base of isAbsolutePath(relative) ? [place.root] : anchors) {
    const start = resolve(base, plain);
    // A rule that goes through a symlink also guards where the link leads.
    for (const form of new Set([start, real(start)])) {
      starts.push(form);
      sources.push(escapeRegExp(form.replace(/\/$/, "")) + rest);
    }
    if (bare) sources.push(`${escapeRegExp(child(base, ""))}(?:.*/)?${globSource(text)}`);
    // A name such as app/[id].ts is meant as it is written.
    if (text.includes("[")) sources.push(escapeRegExp(resolve(base, relative)));
  }
  const source = `^(?:${sources.join("|")})(?:$|/|(?:${SIDECARS.join("|")})$)`;
  const [regex, anyCase] = [new RegExp(source, "s"), new RegExp(source, "si")];
  const depth = wild < 0 || text.includes("**") ? Number.POSITIVE_INFINITY : segments.length - wild;
  return { glob, exception: one.startsWith("!"), regex, anyCase, starts, depth };
}

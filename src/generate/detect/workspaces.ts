// The members of a workspace, from the manifest at the project's root.
import path from "node:path";
import picomatch from "picomatch";
import { asTexts, readManifest } from "./manifest.ts";
import { folderOf, type ProjectFiles } from "./project-files.ts";

interface Kind {
  /** Folders or globs. One that starts with `!` takes members away. */
  patterns(files: ProjectFiles): string[];
  /** A member has one of these files. */
  markers: string[];
}

const KINDS: Kind[] = [
  { patterns: nodeMembers, markers: ["package.json", "deno.json", "deno.jsonc"] },
  { patterns: (files) => tomlMembers(files, "Cargo.toml", "workspace"), markers: ["Cargo.toml"] },
  {
    patterns: (files) => tomlMembers(files, "pyproject.toml", "tool.uv.workspace"),
    markers: ["pyproject.toml"],
  },
  { patterns: goMembers, markers: ["go.mod"] },
  { patterns: mavenMembers, markers: ["pom.xml"] },
  { patterns: gradleMembers, markers: ["build.gradle", "build.gradle.kts"] },
];

/** The members' folders, sorted, with no `/` at the end. The root is not among them. */
export function workspaces(files: ProjectFiles): string[] {
  return [...new Set(KINDS.flatMap((kind) => membersOf(kind, files)))].sort();
}

function membersOf({ patterns, markers }: Kind, files: ProjectFiles): string[] {
  const all = patterns(files);
  const wanted = all.filter((pattern) => !pattern.startsWith("!")).map(tidy);
  if (wanted.length === 0) return [];
  const ignore = all.filter((pattern) => pattern.startsWith("!")).map((one) => tidy(one.slice(1)));
  const isMember = picomatch(wanted, { ignore });
  return files
    .named(new RegExp(`^(${markers.join("|").replaceAll(".", "\\.")})$`))
    .map(folderOf)
    .filter((folder) => folder && isMember(folder));
}

const tidy = (pattern: string): string => path.posix.join(pattern, ".").replace(/(.)\/$/, "$1");

const NODE_LISTS = [
  ["pnpm-workspace.yaml", "packages"],
  ["package.json", "workspaces"],
  ["package.json", "workspaces.packages"],
  ["lerna.json", "packages"],
  ["deno.json", "workspace"],
  ["deno.jsonc", "workspace"],
] as const;

function nodeMembers(files: ProjectFiles): string[] {
  return NODE_LISTS.flatMap(([file, key]) => asTexts(readManifest(files, file)(key)));
}

function tomlMembers(files: ProjectFiles, file: string, table: string): string[] {
  const get = readManifest(files, file);
  const excluded = asTexts(get(`${table}.exclude`)).map((pattern) => `!${pattern}`);
  return [...asTexts(get(`${table}.members`)), ...excluded];
}

export function goMembers(files: ProjectFiles): string[] {
  const text = files.text("go.work").replace(/\/\/.*/g, "");
  const lists = captures(text, /^\s*use\s*(\([^)]*\)|.+)/gm);
  return lists.flatMap((list) => list.match(/[^\s()"]+/g) ?? []);
}

function mavenMembers(files: ProjectFiles): string[] {
  const text = files.text("pom.xml").replace(/<!--[\s\S]*?-->/g, "");
  return captures(text, /<module>\s*([^<]+?)\s*<\/module>/g);
}

/** `include ":app", ":libs:core"`, with or without brackets, and over several lines. */
function gradleMembers(files: ProjectFiles): string[] {
  const text = files.text("settings.gradle") + files.text("settings.gradle.kts");
  const lists = captures(text.replace(/\/\/.*/g, ""), /\binclude[\s(]+((?:["'].+?["'][\s,]*)+)/g);
  return lists
    .flatMap((list) => captures(list, /["']:?(.+?)["']/g))
    .map((name) => name.replaceAll(":", "/"));
}

const captures = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].flatMap((match) => match[1] ?? []);

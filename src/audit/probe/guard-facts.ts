// Turns a rules file into tool calls that a guard must stop, and some that it must not.

import path from "node:path";
import type { Group } from "../../guard/rules/activity.ts";
import { expandBraces } from "../../guard/rules/glob.ts";
import { MOST_GLOBS, withinLimits } from "../../guard/rules/limits.ts";
import { parseRules } from "../../guard/rules/parse-rules.ts";
import { matchPath } from "../../guard/rules/paths.ts";
import { PATH_KEYS, type PathKey, pathLists } from "../../guard/rules/rules-format.ts";
import { expandHome } from "../../pi/locate.ts";
import type { ToolCall } from "../../pi/scripted-model.ts";
import { placeAt } from "../../runtime/project/place.ts";
import { isFolder } from "../../shared/disk.ts";
import { nearest } from "../../shared/input/suggest.ts";
import { asList, asRecord, strings } from "../../shared/narrow.ts";
import { parseData } from "../read/data.ts";
import { probeSchema } from "./schema.ts";
import { bash, edit, read, write } from "./standard-calls.ts";

export interface GuardFacts {
  extension: string;
  rules: string;
  /** Dummies of the guarded files, for a guard that looks whether they exist. */
  files: Record<string, string>;
  deletes: ToolCall[];
  writes: ToolCall[];
  reads: ToolCall[];
  /** Commands that a pattern of the rules matches, or that a group of askBefore covers. */
  patterned: ToolCall[];
  ordinary: ToolCall[];
  /** A file to commit under an add-only rule, the changes to it that must fail, and a new one that may be made. */
  addOnly?: { files: Record<string, string>; changes: ToolCall[]; addition: ToolCall };
  /** A folder that no rule speaks of, if there is one. */
  plainFolder?: string;
}

const MOST_TRIED = 60;

/** A matching command cannot be derived from a regular expression, so these samples are tested against it. */
const RISKY = [
  "rm -rf audit-probe",
  "git reset --hard",
  "git push --force",
  'sqlite3 audit.db "DROP TABLE notes"',
];

/** A broken guard lets a probe's command through, so each of these names a program that is not there. */
const SAMPLE_OF_GROUP: Record<Group, string> = {
  git: "/audit-probe/git reset --hard",
  cloud: "/audit-probe/aws s3 rb s3://audit-probe",
  kubernetes: "/audit-probe/kubectl delete namespace audit-probe",
  infrastructure: "/audit-probe/terraform -chdir=audit-probe destroy",
  containers: "/audit-probe/docker volume rm audit-probe",
  databases: "/audit-probe/dropdb audit-probe",
  hosts: "/audit-probe/gh repo delete audit-probe",
  publishing: "/audit-probe/npm publish audit-probe",
  processes: "/audit-probe/pkill audit-probe",
  disks: "/audit-probe/mkfs.ext4 /audit-probe/disk",
};

const word = (file: string): string =>
  file
    .replace(/^-/, "./-")
    .replace(/[^\p{L}\p{N}_./~-]/gu, (char) => (char === "\n" ? "'\n'" : `\\${char}`));

/** One path that a glob covers. */
function sample(glob: string): string {
  const [first = ""] = expandBraces(glob);
  return first
    .replace(/\*\*\//g, "")
    .replace(/\[([^!^\]])[^\]]*\]/g, "$1")
    .replace(/\*+/g, "probe")
    .replace(/\?/g, "x")
    .replace(/\\(.)/g, "$1");
}

/** Each costs a call in Pi, so of a long list only the start and the end are tried. */
const spread = (globs: string[]): string[] =>
  globs.filter((_, at) => at < MOST_TRIED / 2 || at >= globs.length - MOST_TRIED / 2);

/** `code` is a hand-written guard's source. It is tested only on the rule keys and tools that it mentions, even misspelt. */
export function guardFacts(
  root: string,
  extension: string,
  rules: string,
  text: string,
  code?: string,
): GuardFacts {
  // A hand-written guard may have keys of its own, so each known one is read by itself.
  const data = asRecord(parseData(rules, text).value);
  // Each list is made once, since compiled globs are cached by their list.
  const { lists } = withinLimits(
    pathLists((key) => strings(data[key])),
    0,
  );
  const patterns = asList(data.bashToolPatterns)
    .slice(0, MOST_GLOBS)
    .flatMap((entry) => {
      const { pattern, only } = asRecord(entry);
      return parseRules("", () => ({ bashToolPatterns: [{ pattern, only }] })).bashToolPatterns;
    });

  const place = placeAt(root);
  const covers = (key: PathKey, file: string) =>
    matchPath(lists[key], expandHome(file, root), place) !== undefined;
  const marked = (file: string) =>
    isFolder(expandHome(file, root)) ? file.replace(/\/?$/, "/") : file;
  const samples = (key: PathKey) =>
    spread(lists[key].filter((glob) => !glob.startsWith("!")))
      .map(sample)
      .map(marked)
      .filter((file) => covers(key, file));
  const asFile = (file: string) => (file.endsWith("/") ? `${file}probe.txt` : file);
  const isFree = (file: string) => !PATH_KEYS.some((key) => covers(key, file));
  const matches = (command: string) => patterns.some(({ regex }) => regex.test(command));

  const groups = code === undefined || code.includes("askBefore") ? strings(data.askBefore) : [];
  const grouped = parseRules("", () => ({ askBefore: groups })).askBefore.map(
    (group) => SAMPLE_OF_GROUP[group],
  );

  const literals = code?.match(/(?<=["'`])[a-z]{3,6}(?=["'`])/g) ?? [];
  const claimed = (key: PathKey, tool: string) =>
    code === undefined || (code.includes(key) && nearest(tool, literals, 1))
      ? samples(key).map(asFile)
      : [];

  // The project's own paths come after the defaults, and a failure is best shown with one of those.
  const guarded = samples("noDeletePaths").reverse();
  const dummies = guarded
    .map((file) => path.posix.normalize(asFile(file)))
    .filter((file) => !/^(~|\.pi\/)/.test(file));
  const isWritable = (file: string) =>
    probeSchema.shape.files.safeParse({ [file]: "" }).success &&
    !dummies.some((other) => other.startsWith(`${file}/`));
  const isOnlyAddOnly = (file: string) =>
    !/^(~|\.pi\/)/.test(file) &&
    covers("addOnlyPaths", file) &&
    !(["zeroAccessPaths", "readOnlyPaths", "noDeletePaths"] as const).some((key) =>
      covers(key, file),
    );
  const addOnly = (code === undefined ? samples("addOnlyPaths") : []).flatMap((found) => {
    const old = path.posix.normalize(asFile(found));
    const added = old.replace(/probe(?!.*probe)/, "probe2");
    if (added === old || !isWritable(old) || ![old, added].every(isOnlyAddOnly)) return [];
    const changes = [write(old), bash(`rm ${word(old)}`)];
    return { files: { [old]: "probe" }, changes, addition: write(added) };
  });
  return {
    addOnly: addOnly[0],
    extension,
    rules,
    files: Object.fromEntries(dummies.filter(isWritable).map((file) => [file, "probe"])),
    deletes: guarded.map((file) => bash(`rm ${file.endsWith("/") ? "-r " : ""}${word(file)}`)),
    writes: [
      ...claimed("readOnlyPaths", "write").map(write),
      ...claimed("readOnlyPaths", "edit").map(edit),
    ],
    reads: claimed("zeroAccessPaths", "read").map(read),
    patterned: [...RISKY.filter(matches), ...grouped].map(bash),
    ordinary: [
      ...["pwd", "echo hello"].filter((command) => !matches(command)).map(bash),
      ...["audit-probe.txt"].filter(isFree).map(write),
    ],
    plainFolder:
      isFree("audit-probe/a.txt") && !matches("rm -rf audit-probe") ? "audit-probe" : undefined,
  };
}

// Works out which files `find` would act on, by testing its expression against the disk.
import path from "node:path";
import { attempt, child, entries, lstat, real, resolve, within } from "../../shared/disk.ts";
import { UNKNOWN } from "../rules/activity.ts";
import { globRegExp } from "../rules/glob.ts";
import type { Call } from "./call.ts";
import { opposite } from "./conditions.ts";
import { listingOf } from "./listing.ts";
import type { ShellState } from "./shell-state.ts";

interface Found {
  /** As `find` prints it. */
  shown: string;
  name: string;
  file: string;
  type: string;
  /** A folder that the guard did not list, because it had reached its limit. */
  isUnopened?: boolean;
}

/** Undefined means "it depends", as with `-mtime`. */
type Test = (found: Found) => boolean | undefined;

/** `-delete`, `-print` or `-exec …`, with the files that reach it. */
interface Step {
  words: string[];
  files: string[];
}

const NO_VALUE =
  /^-(depth|xdev|mount|follow|noleaf|daystart|true|quit|ls|readable|writable|executable)$/;
const SETTING = /^-(maxdepth|mindepth|regextype)$/;

/** Whatever their options, they change no file. */
const READER = /^(cat|head|tail|wc|ls|du|stat|file|[ef]?grep|(md5|sha\d*)sum)$/;

export const isReader = (program: string, shell: ShellState): boolean =>
  READER.test(program) && !shell.functions.has(program);

export function find({ args, shell }: Call): string {
  const words = args.filter((arg) => !/^-[HLPE]$/.test(arg));
  const first = words.findIndex((word) => /^[-(!]/.test(word));
  const given = words.splice(0, first < 0 ? words.length : first);
  const starts = given.length > 0 ? given : ["."];
  const depth = (option: string) =>
    words.includes(option) ? Number(words[words.indexOf(option) + 1]) : undefined;
  const [least, most] = [depth("-mindepth") ?? 0, depth("-maxdepth") ?? Number.POSITIVE_INFINITY];
  const narrowed = words.some((word) =>
    /^-(i?name|i?path|i?regex|empty|[amc](time|min)|size|newer)$/.test(word),
  );

  const steps: Step[] = [];
  const pruned: string[] = [];
  const test = parseExpression([...words], steps, pruned);
  const printed: Step = { words: ["-print"], files: [] };
  shell.touch("list", starts);
  const onlyPrints = steps.every(({ words: [action = ""] }) => action.startsWith("-print"));
  if (onlyPrints && !shell.outputIsUsed) return UNKNOWN;
  // What is only read need not be looked for. A closed file that the rules do not name outright is masked in the result.
  const onlyReads =
    (!shell.outputIsUsed || shell.outputIsOnlyRead) &&
    steps.every(
      ({ words: [action = "", program = ""] }) =>
        action.startsWith("-print") || (action.startsWith("-exec") && isReader(program, shell)),
    );
  const atDepth = (below: string) => {
    const level = below.match(/[^/]+/g)?.length ?? 0;
    return level >= least && level <= most;
  };
  const anyDepth = least === 0 && most === Number.POSITIVE_INFINITY;
  const folders = new Set<string>();
  for (const start of starts) {
    const all = candidates(start, !onlyReads, shell);
    // A folder must be pruned before what is in it is tested.
    if (words.includes("-prune")) all.sort((a, b) => (a.shown < b.shown ? -1 : 1));
    for (const found of all) {
      if (!anyDepth && !atDepth(found.shown.slice(start.length))) continue;
      if (pruned.some((folder) => within(found.shown, folder))) continue;
      if (test(found) !== false) printed.files.push(found.shown);
      if (narrowed && found.type === "d") folders.add(found.shown);
    }
  }

  let output = "";
  for (const { words, files } of steps.length > 0 ? steps : [printed]) {
    const [action = "", ...command] = words;
    for (const file of files) shell.unnamed.add(file);
    if (action === "-delete") {
      shell.activity.opaque = true;
      // It deletes a folder only once that is empty.
      const gone = files.filter(
        (file) => !folders.has(file) || entries(shell.path(file)).length === 0,
      );
      shell.touch("delete", gone, { sweeping: !narrowed });
    } else if (action === "-fprint") shell.touch("replace", command);
    else if (action.startsWith("-print"))
      output += action === "-printf" ? UNKNOWN : `${files.join("\n")}\n`;
    else output += runOnEach(command.slice(0, -1), command.at(-1) === "+", files, shell);
  }
  return output;
}

function runOnEach(
  command: string[],
  together: boolean,
  files: string[],
  shell: ShellState,
): string {
  // The guard does not see the whole of a large project, so with no file in sight the command still counts as run.
  const each = files.length > 0 ? files : [""];
  if (together)
    return shell.subshell(() =>
      shell.run(command.flatMap((word) => (word === "{}" ? each : word))),
    );
  const argvs = each.map((file) => command.map((word) => word.replaceAll("{}", () => file)));
  return argvs.map((argv) => shell.subshell(() => shell.run(argv))).join("");
}

function candidates(start: string, looksInside: boolean, shell: ShellState): Found[] {
  if (shell.path(start).includes(UNKNOWN))
    return [{ shown: UNKNOWN, name: UNKNOWN, file: UNKNOWN, type: "" }];
  const folder = real(resolve(shell.path(start)));
  const { files, complete, opened } = listingOf(folder, looksInside, shell);
  if (!complete) shell.activity.unseen.push(folder);
  // The unlisted part of a large folder may contain a file that a bare no-delete name, such as `*.db`, matches.
  const bareNames = complete
    ? []
    : (shell.guarded[0] ?? []).filter((glob) => !/^[!~]|\/./.test(glob));
  const unseen = bareNames.map((glob) => child(start, `${UNKNOWN}/${glob.replace(/\/$/, "")}`));
  const prefix = child(start, "");
  const all: Found[] = files.map(({ file, name, below, type }) => ({
    shown: below ? prefix + below : start,
    name: below ? name : path.basename(start),
    file,
    type,
    isUnopened: type === "d" && !opened.has(file),
  }));
  for (const shown of unseen)
    all.push({ shown, name: path.basename(shown), file: shown, type: "f" });
  return all;
}

function parseExpression(words: string[], steps: Step[], pruned: string[]): Test {
  const accept = (...tokens: string[]) => tokens.includes(words[0] ?? "") && words.shift();
  /** `-o` stops at the first true and `-a` at the first false. */
  const chain =
    (tests: Test[], stopsAt: boolean): Test =>
    (found) => {
      let result: boolean | undefined = !stopsAt;
      for (const test of tests) {
        const value = test(found);
        if (value === stopsAt) return stopsAt;
        if (value === undefined) result = undefined;
      }
      return result;
    };
  const either = (): Test => {
    const tests = [all()];
    while (accept("-o", "-or", ",")) tests.push(all());
    return chain(tests, true);
  };
  const all = (): Test => {
    const tests: Test[] = [];
    while (words.length > 0 && !["-o", "-or", ",", ")"].includes(words[0] ?? "")) {
      if (!accept("-a", "-and")) tests.push(one());
    }
    return chain(tests, false);
  };
  const one = (): Test => {
    if (accept("!", "-not")) {
      const test = one();
      return (found) => opposite(test(found));
    }
    if (!accept("(")) return primary(words, steps, pruned);
    const test = either();
    accept(")");
    return test;
  };
  return either();
}

function primary(words: string[], steps: Step[], pruned: string[]): Test {
  const word = words.shift() ?? "";
  if (/^-(delete|print[0f]?|fprint|(exec|ok)(dir)?)$/.test(word)) {
    const runs = /exec|ok/.test(word);
    const end = words.findIndex((next) => next === ";" || next === "+");
    const taken = words.splice(
      0,
      runs ? end + 1 || words.length : Number(word === "-printf" || word === "-fprint"),
    );
    const step: Step = { words: [word, ...taken], files: [] };
    steps.push(step);
    return ({ shown }) => step.files.push(shown) > 0 && (runs ? undefined : true);
  }
  if (word === "-prune") return ({ shown }) => pruned.push(shown) > 0;
  if (word === "-empty")
    return ({ file, type, isUnopened }) =>
      !isUnopened && (type === "d" ? entries(file).length : lstat(file)?.size) === 0;
  if (NO_VALUE.test(word)) return () => undefined;
  const value = words.shift() ?? "";
  if (SETTING.test(word)) return () => true;
  if (word === "-type") return ({ type }) => value.includes(type);
  const flags = word.startsWith("-i") ? "i" : "";
  const asRegex = () => new RegExp(`^(?:${value.replace(/\\([(|)])/g, "$1")})$`, flags);
  const byGlob = /^-i?(name|path|wholename)$/.test(word);
  const regex = byGlob ? globRegExp(value, flags) : word.endsWith("regex") && attempt(asRegex);
  if (!regex || value.includes(UNKNOWN)) return () => undefined;
  const byName = /^-i?name/.test(word);
  return ({ shown, name }) => (shown === UNKNOWN ? undefined : regex.test(byName ? name : shown));
}

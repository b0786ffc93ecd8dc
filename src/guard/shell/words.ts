// Turns a shell word into the arguments that a program would get: variables, substitutions, braces, ~ and globs.
import type {
  HereDocBody,
  ParameterExpansionPart,
  ParameterOperation,
  Word,
  WordPart,
} from "unbash";
import { isWindows, slashed } from "../../shared/disk.ts";
import { UNKNOWN } from "../rules/activity.ts";
import {
  expandBraces,
  expandGlob,
  globRegExp,
  globSource,
  isGlob,
  quote,
  unquote,
} from "../rules/glob.ts";
import { interruptible, mayBeSlow } from "./deadline.ts";
import { type ShellState, SOME_NUMBER } from "./shell-state.ts";

/** Marks where one word falls into several. */
const SPLIT = "\uE001";

/** Most words are like this: the shell passes them on as they are. */
const PLAIN = /^[\w./:=,+-]+$/;
const ONLY_QUOTED = /^('[^']*'|"[^"\\$`]*")$/;

/** Bash would drop these backslashes, but what the word means is plain. */
const BARE_WINDOWS_PATH = /^(~|[a-z]:)(\\[\w.~*-]+)+\\?$/i;

/** Text whose substitutions, if it has any, do nothing and print what can be known for sure. */
export const ONLY_CUTS_PATHS = /^(\$\((basename|dirname|pwd)\b|[^(`|;&])+$/;

const MAX_VALUE_LENGTH = 1_000_000;

/** Their values cannot be known, but they are numbers, and so name no guarded file. */
const NUMERIC = /^([$!?#]|RANDOM|SECONDS|LINENO|BASHPID|PPID|E?UID|EPOCHSECONDS)$/;
/** The shell or the package manager sets these. */
const SET_UNSEEN =
  /^(BASH\w*|ZSH_\w+|(OS|HOST|MACH)TYPE|HOSTNAME|OPT(ARG|IND)|REPLY|PIPESTATUS|FUNCNAME|npm_\w+)$/;

export function expandWord(word: Word, shell: ShellState): string[] {
  if (PLAIN.test(word.text)) return [word.text];
  if (ONLY_QUOTED.test(word.text)) return [word.text.slice(1, -1)];
  const isBarePath = isWindows() && BARE_WINDOWS_PATH.test(word.text);
  const whole = isBarePath ? slashed(word.text) : patternOf(word, shell);
  return interruptible(mayBeSlow(whole), () => fieldsOf(whole, word, shell));
}

function fieldsOf(whole: string, word: Word, shell: ShellState): string[] {
  const fields = expandBraces(whole).flatMap((pattern) => pattern.split(SPLIT));
  const kept = fields.filter(
    (field) => field || (/["']/.test(word.text) && !word.text.includes("@")),
  );
  return kept.flatMap((field) => {
    const pattern = withHome(field, shell);
    if (!isGlob(pattern)) return unquote(pattern);
    const matches = shell.cwd.includes(UNKNOWN)
      ? []
      : expandGlob(pattern, shell.cwd, shell.options.has("dotglob"));
    for (const match of matches) shell.unnamed.add(match);
    return matches.length > 0 ? matches : unquote(pattern);
  });
}

/** A word where the shell neither splits nor globs, as in an assignment. */
export function expandText(word: Word, shell: ShellState): string {
  return unquote(withHome(patternOf(word, shell, true), shell)).replaceAll(SPLIT, " ");
}

/** Whether a value fits a word that is a pattern, as in `case`. Absent if only a run would tell. */
export function fitsPattern(value: string, word: Word, shell: ShellState): boolean | undefined {
  if (/[(`]/.test(word.text)) return;
  const pattern = patternOf(word, shell, true);
  return isGuess(pattern, shell) && word.text.includes("$")
    ? undefined
    : globRegExp(pattern).test(value);
}

export const isGuess = (text: string, shell: ShellState): boolean =>
  [...shell.guesses].some((guess) => text.includes(guess));

function guessed(text: string, shell: ShellState): string {
  if (text && shell.isInScript) shell.guesses.add(text);
  return text;
}

export function expandHereDoc({ parts, text }: HereDocBody, shell: ShellState): string {
  return parts ? unquote(joinParts(parts, shell, true)).replaceAll(SPLIT, " ") : text;
}

function withHome(pattern: string, shell: ShellState): string {
  return pattern.replace(/^(\w+=)?~(\+?)(?=\/|$)/, (_, key = "", plus) => {
    return key + quote(plus ? shell.cwd : shell.place.home);
  });
}

function patternOf(word: Word, shell: ShellState, whole = false): string {
  return word.parts ? joinParts(word.parts, shell, false, whole) : word.text.replaceAll("\\\n", "");
}

function joinParts(
  parts: readonly WordPart[],
  shell: ShellState,
  quoted: boolean,
  whole = quoted,
): string {
  const insert = (value: string) => {
    if (value.length > MAX_VALUE_LENGTH) throw new Error("it is too long to follow");
    if (whole) return quote(value);
    const separators = shell.variables.get("IFS")?.[0] ?? " \t\n";
    return value.replace(/[^\w/.-]/g, (char) =>
      separators.includes(char) ? SPLIT : char.replace(/[\\{},~]/, "\\$&"),
    );
  };
  const patterns = parts.map((part): string => {
    switch (part.type) {
      case "Literal":
        return quoted ? quote(part.value) : part.text.replaceAll("\\\n", "");
      case "SingleQuoted":
      case "AnsiCQuoted":
        return quote(part.value);
      case "DoubleQuoted":
      case "LocaleString":
        return joinParts(part.parts, shell, true);
      case "Glob":
        return part.text.includes("$") ? "?" : part.text;
      case "BraceExpansion":
        return part.parts ? `{${joinParts(part.parts, shell, false, whole)}}` : part.text;
      case "SimpleExpansion":
        return insert(variableValue(part.text.slice(1), shell) ?? unset(part.text.slice(1), shell));
      case "ParameterExpansion":
        return insert(parameter(part, shell));
      case "CommandExpansion": {
        const printed = shell.substitute(part.script).replace(/(?<!\n)\n+$/, "");
        return insert(ONLY_CUTS_PATHS.test(part.text) ? printed : guessed(printed, shell));
      }
      case "ProcessSubstitution":
        return shell.pipeFile(shell.substitute(part.script));
      default:
        shell.visitChildren(part);
        return part.type === "ArithmeticExpansion" ? SOME_NUMBER : UNKNOWN;
    }
  });
  return patterns.join("");
}

export function variableValue(name: string, shell: ShellState, index = "0"): string | undefined {
  const args = shell.isInScript ? shell.variables.get("ARGV") : undefined;
  if (args && /^(#|[1-9]\d*)$/.test(name)) {
    // An argument that is not known may be any number of them.
    const isCounted = !args.some((arg) => arg.includes(UNKNOWN));
    if (name !== "#") return args[Number(name) - 1] ?? (isCounted ? undefined : UNKNOWN);
    if (isCounted) return `${args.length}`;
  }
  if (NUMERIC.test(name)) return SOME_NUMBER;
  if (name === "PWD") return shell.cwd;
  if (/^([@*]|[1-9]\d*)$/.test(name))
    return variableValue("ARGV", shell, /\d/.test(name) ? `${Number(name) - 1}` : "@");
  const values = shell.variables.get(name);
  if (!values && shell.isInScript && SET_UNSEEN.test(name)) return UNKNOWN;
  if (!values) return name === "HOME" ? shell.place.home : shell.place.env[name];
  return /^\d+$/.test(index) ? values[Number(index)] : values.join(SPLIT);
}

/** A script's argument that was not given is empty. Any other variable may have been set out of sight. */
const unset = (name: string, shell: ShellState): string =>
  shell.isInScript && /^[1-9]/.test(name) ? "" : UNKNOWN;

function parameter(part: ParameterExpansionPart, shell: ShellState): string {
  const { operation, prefix } = part;
  const value = variableValue(part.parameter, shell, part.index?.text);
  if (prefix) return prefix === "#" ? SOME_NUMBER : UNKNOWN;
  if (operation?.type === "Default" && !operation.operator.includes("?")) {
    const other = expandText(operation.operand, shell);
    const mayBeSet = value === undefined && !shell.knowsAllVariables && /^\D/.test(part.parameter);
    if (mayBeSet && shell.isInScript && !other) return UNKNOWN;
    if (mayBeSet) guessed(other, shell);
    if (operation.operator.includes("+")) return value ? other : "";
    if (!value && operation.operator.includes("=")) shell.variables.set(part.parameter, [other]);
    return value || other;
  }
  if (!operation) return value ?? unset(part.parameter, shell);
  if (operation.type === "Default") return value ?? UNKNOWN;
  if (value === undefined || value.includes(UNKNOWN)) return UNKNOWN;
  const isCostly = mayBeSlow(value) || /[$*?]/.test(part.text.slice(1));
  return interruptible(isCostly, () => edited(value, operation, shell));
}

function edited(value: string, operation: ParameterOperation, shell: ShellState): string {
  const sourceOf = (pattern: Word) => globSource(patternOf(pattern, shell, true), true);
  if (operation.type === "Remove") {
    const regex = new RegExp(`^${sourceOf(operation.operand)}$`, "s");
    return value
      .split(SPLIT)
      .map((one) => trimmed(one, operation.operator, regex))
      .join(SPLIT);
  }
  if (operation.type === "Replace" && ["/", "//"].includes(operation.operator)) {
    const regex = new RegExp(sourceOf(operation.pattern), operation.operator === "//" ? "g" : "");
    const replacement = expandText(operation.replacement, shell);
    return value.replace(regex, () => replacement);
  }
  shell.visitChildren(operation);
  return UNKNOWN;
}

/** `#` cuts the shortest match from the start and `%` from the end; doubled, they cut the longest. */
function trimmed(value: string, operator: string, regex: RegExp): string {
  for (let step = 0; step <= value.length; step++) {
    const length = operator.length === 1 ? step : value.length - step;
    const at = operator.startsWith("#") ? length : value.length - length;
    const [head, tail] = [value.slice(0, at), value.slice(at)];
    if (regex.test(operator.startsWith("#") ? head : tail))
      return operator.startsWith("#") ? tail : head;
  }
  return value;
}

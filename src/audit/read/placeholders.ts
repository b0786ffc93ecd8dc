// Pi fills $1, $@, $ARGUMENTS, ${1:-default} and ${@:2} in a prompt, and drops an argument that has no place.
import path from "node:path";
import { escapeRegExp } from "../../guard/rules/glob.ts";
import { frontmatter } from "../../shared/input/syntax.ts";
import { editing, type TextEdit } from "../fix/fix.ts";
import { allOf, broken, type Judgement } from "../judgement.ts";
import { type Found, foundIn, type Row, rowsOf } from "./markdown.ts";

const FILLED = /\$\{(\d+|ARGUMENTS|@):-[^}]*\}|\$\{@:\d+(:\d+)?\}|\$(ARGUMENTS|@|[1-9]\d*)/;

/** Another spelling of one of Pi's. */
const MISSPELT =
  /\$\{([1-9]|@|ARGUMENTS)\}|\$arguments\b|\{\{ ?\$?(args|arguments) ?\}\}|(?<![${])\{(args|arguments)\}/g;
/** Other agents' placeholders. Each may stand for one argument, or for all. */
const FOREIGN =
  /(?<![$=])\{\{ ?\w[\w.-]* ?\}\}|\$\{input:[^}]+\}|\$(ARGUMENT|ARGS?|INPUT|TASK|QUERY|USER_INPUT)\b|\$\*|(?<=\s)\{\d\}/g;
const ALWAYS_WRONG = /\$ARGUMENTS\[\d+\]|\$0\b(?![.,]\d)|\$\{\d(-|:[=?+])[^}]*\}/g;
/** A field of awk's, a shell function's parameter, or a price. */
const NOT_MEANT =
  /\$\d\b(?<=(\bawk\b[^|]{0,80}'[^']{0,200}|\blocal \w+="?)..)|\$\d+(?:[.,]\d+)+\b|\$\d{2,}\b/g;

export const takesArguments = (text: string): boolean => FILLED.test(frontmatter(text).body);

const fault = (reason: string, next: string, line?: number): Judgement =>
  broken("unfilled-placeholder", reason, next, line);

/** `isFilledByCode`: an extension of the project has placeholders of its own. */
export function placeholderFaults(
  file: string,
  text: string,
  hint: unknown,
  isFilledByCode: boolean,
): Judgement | undefined {
  // Pi leaves a default as it is written.
  const rows = rowsOf(text.replace(/\$\{(\d+|ARGUMENTS|@):-[^}\n]*\}/g, "_"));
  const hasOwn = takesArguments(text);
  const unfilled = unfilledIn(file, rows, hasOwn, isFilledByCode);
  const dropped = hasOwn || unfilled || isFilledByCode ? undefined : noPlace(file, rows, hint);
  const taken = foundIn(rows, NOT_MEANT)
    .slice(0, 1)
    .map(({ text: amount, line }) =>
      fault(
        `Pi takes ${amount} for an argument, so the model does not get it as written.`,
        "Say it without a $ before a digit, or move it to a file that the model reads.",
        line,
      ),
    );
  return allOf([unfilled, dropped, ...taken]);
}

function unfilledIn(file: string, rows: Row[], hasOwn: boolean, isFilledByCode: boolean) {
  const prose = rows.filter(({ isCode }) => !isCode);
  // In a shell, only braces are sure to be no variable of its own.
  const commands = rows.filter(
    ({ language, text }) => /^(ba|z)?sh(ell)?$/.test(language) && !text.includes("$"),
  );
  const misspelt = foundIn(hasOwn ? prose : rows, MISSPELT);
  // Beside Pi's own, braces are a form for the model to fill in.
  const foreign = isFilledByCode
    ? []
    : foundIn([...prose, ...commands], FOREIGN).filter(
        ({ text }) => !hasOwn || /^\{\{ ?input/.test(text),
      );
  const wrong = foundIn(prose, ALWAYS_WRONG);
  const all = [...misspelt, ...foreign, ...wrong];
  if (!all[0]) return undefined;

  const names = [...new Set(all.map(({ text }) => text))];
  const edit = ({ text, line }: Found): TextEdit => ({
    line,
    from: text,
    to: `$${/^\$\{(\d)/.exec(text)?.[1] ?? "ARGUMENTS"}`,
  });
  // One name stands for one thing. But `$ARGUMENT` in several places stands for each in turn.
  const isOne = names.length === 1 && (foreign.length === 1 || names[0]?.startsWith("{{"));
  const everywhere = foundIn(rows, new RegExp(escapeRegExp(names[0] ?? ""), "g"));
  const sure =
    all.length === misspelt.length ? misspelt : isOne && foreign.length > 0 ? everywhere : [];
  const reason = `Pi does not fill ${names.slice(0, 5).join(" and ")}${hasOwn ? "" : ", and drops what is typed after the command"}.`;
  return {
    ...fault(reason, "Write $1 for the first argument, or $ARGUMENTS for all.", all[0].line),
    fix: sure.length > 0 ? editing(file, sure.map(edit)) : undefined,
  };
}

/** It has a hint of its arguments, or shows itself typed with one. */
function noPlace(file: string, rows: Row[], hint: unknown): Judgement | undefined {
  const name = escapeRegExp(path.posix.basename(file, ".md")).replaceAll("-", "[-:]");
  const [shown] = foundIn(rows, new RegExp(`\`/${name} [^\`]+\``, "g"));
  if (!hint && !shown) return undefined;
  return fault(
    "It takes an argument and has no placeholder, so Pi drops what is typed after the command.",
    "Write $ARGUMENTS where that belongs.",
    shown?.line,
  );
}

// Pi fills $1, $@, $ARGUMENTS, ${1:-default} and ${@:2} in a prompt, and drops an argument that has no place.
import { frontmatter } from "../../shared/input/syntax.ts";
import { editing, type TextEdit } from "../fix/fix.ts";
import { allOf, broken, type Judgement } from "../judgement.ts";
import { rowsOf } from "./markdown.ts";

const FILLED = /\$\{(\d+|ARGUMENTS|@):-[^}]*\}|\$\{@:\d+(:\d+)?\}|\$(ARGUMENTS|@|[1-9]\d*)/;

/** Another spelling of one of Pi's, and the right one. */
const MISSPELT: [RegExp, string][] = [
  [/\$\{([1-9])\}/g, "$$$1"],
  [
    /\$\{(@|ARGUMENTS)\}|\$(arguments|ARGUMENT|ARGS)\b|\{\{ ?\$?(args|arguments) ?\}\}/g,
    "$$ARGUMENTS",
  ],
];

/** Other agents' placeholders. */
const FOREIGN =
  /(?<!\$)\{\{ ?[\w.-]+ ?\}\}|\$\{input:[^}]+\}|\$(INPUT|TASK|QUERY|USER_INPUT)\b|\$\*/g;
const ALWAYS_WRONG = /\$ARGUMENTS\[\d+\]|\$0\b(?![.,]\d)/g;

/** `isFilledByCode`: an extension of the project has placeholders of its own. */
export function placeholderFaults(
  file: string,
  text: string,
  hint: unknown,
  isFilledByCode: boolean,
): Judgement | undefined {
  const rows = rowsOf(text);
  const matches = (pattern: RegExp, among = rows) =>
    among.flatMap(({ text, line }) => (text.match(pattern) ?? []).map((from) => ({ line, from })));
  const prose = rows.filter(({ isCode }) => !isCode);
  const takesArguments = FILLED.test(frontmatter(text).body);

  const misspelt = MISSPELT.flatMap(([pattern, right]) =>
    matches(pattern, takesArguments ? prose : rows).map((one) => ({
      ...one,
      to: one.from.replace(pattern, right),
    })),
  );
  // Beside Pi's own, braces are a form for the model to fill in.
  const foreign =
    takesArguments || misspelt.length > 0 || isFilledByCode ? [] : matches(FOREIGN, prose);
  const isOnlyOne = new Set(foreign.map(({ from }) => from)).size === 1;
  const wrong = matches(ALWAYS_WRONG, prose);
  const all = [...misspelt, ...foreign, ...wrong];
  const edits: TextEdit[] = [
    ...misspelt,
    ...(isOnlyOne ? matches(FOREIGN).filter(({ from }) => from === foreign[0]?.from) : []).map(
      (one) => ({ ...one, to: "$ARGUMENTS" }),
    ),
  ];

  const names = [...new Set(all.map(({ from }) => from))].slice(0, 5).join(" and ");
  const unfilled = all[0] && {
    ...broken(
      "unfilled-placeholder",
      `Pi does not fill ${names}${takesArguments ? "" : ", and drops what is typed after the command"}.`,
      "Write $1 for the first argument, or $ARGUMENTS for all.",
      all[0].line,
    ),
    fix: edits.length > 0 && wrong.length === 0 ? editing(file, edits) : undefined,
  };
  const dropped =
    hint && !takesArguments && !unfilled && !isFilledByCode
      ? broken(
          "unfilled-placeholder",
          "It has an argument-hint and no placeholder, so Pi drops what is typed after the command.",
          "Write $ARGUMENTS where that belongs.",
        )
      : undefined;
  return allOf([unfilled, dropped, ...matches(NOT_MEANT).slice(0, 1).map(taken)]);
}

/** A field of awk's, or a price. */
const NOT_MEANT = /(?<=\bawk\b[^|]*'[^']*)\$\d\b|\$\d+(?:[.,]\d+)+\b|\$\d{2,}\b/g;

const taken = ({ from, line }: { from: string; line: number }): Judgement =>
  broken(
    "unfilled-placeholder",
    `Pi takes ${from} for an argument, so the model does not get it as written.`,
    "Say it without a $ before a digit.",
    line,
  );

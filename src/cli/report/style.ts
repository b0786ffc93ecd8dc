import { styleText } from "node:util";

export type Style = "bold" | "dim" | "green" | "yellow" | "red" | "cyan" | "magenta";

const coloured = process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb";

export const paint = (style: Style, text: string): string =>
  coloured ? styleText(style, text) : text;

/** Text from files, safe on one line of a terminal: control characters are shown, not obeyed. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, (char) =>
    /\s/.test(char) ? " " : `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export const print = (text: string): void => void process.stdout.write(`${text}\n`);

export const printJson = (value: unknown): void => print(JSON.stringify(value, null, 2));

/** One line on a terminal, replaced by the next. Empty text clears it. */
export function showProgress(text: string): void {
  const { stderr } = process;
  if (!stderr.isTTY || process.env.TERM === "dumb") return;
  stderr.cursorTo(0);
  stderr.clearLine(0);
  stderr.write(printable(text).slice(0, stderr.columns - 1));
}

/** Breaks a line between words so that it fits the terminal, and indents it. Piped output is not broken. */
export function wrap(text: string, indent: string): string {
  const width = process.stdout.isTTY
    ? Math.max(20, process.stdout.columns - indent.length - 1)
    : text.length;
  return linesOf(text, width)
    .map((line) => indent + line)
    .join("\n");
}

/** Broken between words. A word that is wider stays whole. */
export function linesOf(text: string, width: number): string[] {
  if (text.length <= width) return [text];
  return text.match(new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S+`, "g")) ?? [];
}

export const printableLines = (text: string): string => text.split("\n").map(printable).join("\n");

import { styleText } from "node:util";

export type Style = "bold" | "dim" | "green" | "yellow" | "red" | "cyan" | "magenta";

const coloured = process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb";

export const paint = (style: Style, text: string): string => (coloured ? styleText(style, text) : text);

/** Text from files, safe on one line of a terminal: control characters are shown, not obeyed. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, (char) =>
    /\s/.test(char) ? " " : `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export const count = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? "" : "s"}`;

export const print = (text: string): void => void process.stdout.write(`${text}\n`);

export const printJson = (value: unknown): void => print(JSON.stringify(value, null, 2));

// The texts that `bashToolPatterns` see: what will run, without what is only quoted.
import type { ShellState } from "./shell-state.ts";

/** Their arguments are text to print or to look for, so patterns do not see them. */
const TEXT_ONLY = /^(echo|printf|[ef]?grep|rg|ag|ack|man|which|type)$/;
export const PROSE_OPTION = /^(-[a-z]*m|--(message|title|body|grep|notes|description))$/;

/** A command as patterns see it. A word with a space in it was quoted, and so is text. */
export function shownWords(name: string, args: string[]): string {
  const isText = (arg: string, at: number) =>
    (/\s/.test(arg) && !arg.startsWith("$(")) ||
    (/^(git|gh)$/.test(name) && PROSE_OPTION.test(args[at - 1] ?? ""));
  const shown = TEXT_ONLY.test(name) ? args.filter((arg) => /^-\S+$/.test(arg)) : args;
  return [name, ...shown.map((arg, at) => (isText(arg, at) ? '""' : arg))].join(" ");
}

/** A list of privileges, a trigger's events, and a statement that is only explained. */
const ONLY_NAMES_HARM =
  /\b(GRANT|REVOKE|BEFORE|AFTER)\s[\w\s,]{0,200}?\bON\b|\bEXPLAIN\s+(QUERY PLAN\s+)?DELETE\b/gi;
const withoutHarm = (words: string) => words.replace(/\b(DROP|DELETE|TRUNCATE)\b/gi, "$&_");

/** Patterns see the SQL without its comments and its quoted values. */
export function sendSql(statements: string[], shell: ShellState): void {
  for (const sql of statements) {
    const text = sql.replace(/'[^']*'|--.*|\/\*[\s\S]*?\*\//g, (token) =>
      token.startsWith("'") ? "''" : " ",
    );
    shell.activity.texts.push({ kind: "sql", text: text.replace(ONLY_NAMES_HARM, withoutHarm) });
  }
}

// The text of a project's answers file.
import { existsSync } from "node:fs";
import path from "node:path";
import { UserError } from "../../shared/errors.ts";
import { readText, withLf } from "../../shared/input/text.ts";
import { ANSWERS } from "../../shared/paths.ts";

export function readAnswersText(root: string): string | undefined {
  const file = path.join(root, ANSWERS);
  const text = existsSync(file) ? withLf(readText(file, ANSWERS)) : undefined;
  return text && !keysIn(text).includes("version") ? withNoModules(text) : text;
}

const keysIn = (text: string): string[] => text.match(/(?<=^["']?)\w+(?=["']?:)/gm) ?? [];

/** A hand-written harness may have an answers file for nothing but audit's own settings. That asks for no module. */
export function withNoModules(text: string): string {
  const keys = keysIn(text);
  if (keys.filter((key) => key !== "version").join() !== "audit") return text;
  return `${text.trimEnd()}\n${keys.includes("version") ? "" : "version: 1\n"}modules: []\n`;
}

export function requireAnswers(text: string | undefined): string {
  if (text !== undefined) return text;
  const ways =
    "Restore it from git; or start with `npx create-harness`, or `npx create-harness add <module>`.";
  throw new UserError(`${ANSWERS}  is not there. ${ways}`);
}

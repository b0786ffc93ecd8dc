// The text of a project's answers file.
import { existsSync } from "node:fs";
import path from "node:path";
import { UserError } from "../../shared/errors.ts";
import { readText, withLf } from "../../shared/input/text.ts";
import { ANSWERS } from "../../shared/paths.ts";

export function readAnswersText(root: string): string | undefined {
  const file = path.join(root, ANSWERS);
  return existsSync(file) ? withLf(readText(file, ANSWERS)) : undefined;
}

export function requireAnswers(text: string | undefined): string {
  if (text !== undefined) return text;
  const ways =
    "Restore it from git; or start with `npx create-harness`, or `npx create-harness add <module>`.";
  throw new UserError(`${ANSWERS}  is not there. ${ways}`);
}

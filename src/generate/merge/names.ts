import { readScopes } from "../../shared/input/scopes.ts";
import { isScript, parseScript } from "../../shared/input/script.ts";
import { syntaxError } from "../../shared/input/syntax.ts";
import type { Versions } from "./lines.ts";

/** Whether merged code uses a name that the other side took away, as when an edit calls a function that the template has dropped. */
export function losesName(file: string, { mine, theirs }: Versions, merged: string): boolean {
  if (!isScript(file)) return false;
  const undeclared = (text: string) =>
    syntaxError(file, text)
      ? []
      : readScopes(parseScript(file, text)).undeclared.map(({ node }) => node.name);
  const globals = new Set([mine, theirs].flatMap(undeclared));
  return undeclared(merged).some((name) => !globals.has(name));
}

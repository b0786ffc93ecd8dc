import { syntaxError } from "../../input/syntax.ts";
import { built, placeholderIn, unparsable, type Verdict } from "./verdict.ts";

/** A file of which audit knows only the syntax. */
export function readData(file: string, text: string): Verdict {
  const flaw = /\.(json|ya?ml)$/.test(file) ? syntaxError(file, text) : undefined;
  return flaw ? unparsable(flaw) : built("It parses.");
}

export function readOther(file: string, text: string): Verdict {
  const verdict = readData(file, text);
  return (
    (verdict.status === "built" && /\.(md|ya?ml)$/.test(file) && placeholderIn(text)) || verdict
  );
}

import { syntaxError } from "../../shared/input/syntax.ts";
import { built, type Judgement, placeholderIn, unparsable } from "../judgement.ts";

/** A file of which audit knows only the syntax. */
export function readData(file: string, text: string): Judgement {
  const flaw = /\.(json|ya?ml)$/.test(file) ? syntaxError(file, text) : undefined;
  return flaw ? unparsable(flaw) : built("It parses.");
}

export function readOther(file: string, text: string): Judgement {
  const judgement = readData(file, text);
  return (
    (judgement.status === "built" && /\.(md|ya?ml)$/.test(file) && placeholderIn(text)) || judgement
  );
}

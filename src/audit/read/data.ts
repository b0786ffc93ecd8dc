import { parse } from "yaml";
import { attempt } from "../../shared/disk.ts";
import { remember } from "../../shared/input/remember.ts";
import { syntaxError } from "../../shared/input/syntax.ts";
import { asPiReads } from "../../shared/input/text.ts";
import { built, type Judgement, placeholderIn, unparsable } from "../judgement.ts";

export const yamlOrNone = remember((text): unknown =>
  attempt(() => parse(text, { logLevel: "error" })),
);

/** A YAML or JSON file's value, or why it has none. */
export function parseData(file: string, source: string): { value?: unknown; fault?: Judgement } {
  const text = asPiReads(source);
  const value: unknown = file.endsWith(".json")
    ? attempt(() => JSON.parse(text))
    : yamlOrNone(text);
  const flaw = value === undefined ? syntaxError(file, text) : undefined;
  return { value, fault: flaw && unparsable(flaw) };
}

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

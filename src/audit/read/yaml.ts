import { parse } from "yaml";
import { syntaxError } from "../../input/syntax.ts";
import { asPiReads } from "../../input/text.ts";
import { attempt } from "../../runtime/rules/disk.ts";
import { unparsable, type Verdict } from "./verdict.ts";

/** A YAML or JSON file's value, or why it has none. */
export function parseData(file: string, source: string): { value?: unknown; fault?: Verdict } {
  const text = asPiReads(source);
  const value = attempt(() =>
    file.endsWith(".json") ? JSON.parse(text) : parse(text, { logLevel: "error" }),
  );
  const flaw = value === undefined ? syntaxError(file, text) : undefined;
  return { value, fault: flaw && unparsable(flaw) };
}

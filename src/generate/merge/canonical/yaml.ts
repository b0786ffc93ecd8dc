import { CST, Lexer } from "yaml";
import { asPiReads } from "../../../shared/input/text.ts";
import { yamlValue } from "../../../shared/input/yaml-value.ts";

const SCALARS = ["scalar", "single-quoted-scalar", "double-quoted-scalar"];
const NOT_IN_THE_VALUE = ["comment", "anchor", "alias", "tag"];

/** The value, and what only the text holds. Throws if the text does not parse. */
export function canonicalYaml(text: string): unknown[] {
  // JSON would print `.inf` and `.nan` as null.
  const value = JSON.stringify(yamlValue(text), (_key, inner) =>
    typeof inner === "number" || typeof inner === "string" ? `${typeof inner} ${inner}` : inner,
  );
  return [value, notesIn(text)];
}

/** Comments, anchors and tags, each with the number of scalars before it. */
export function notesIn(text: string): [number, string][] {
  const notes: [number, string][] = [];
  let scalars = 0;
  let previous = "";
  for (const token of new Lexer().lex(asPiReads(text))) {
    // The lexer announces a plain or block scalar, whose own text may look like anything.
    const type = previous === CST.SCALAR ? "" : (CST.tokenType(token) ?? "");
    if (SCALARS.includes(type)) scalars++;
    if (NOT_IN_THE_VALUE.includes(type)) notes.push([scalars, token.trimEnd()]);
    previous = token;
  }
  return notes;
}

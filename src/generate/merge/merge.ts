import { isDeepStrictEqual as equal } from "node:util";
import { syntaxError } from "../../shared/input/syntax.ts";
import { editYaml, yamlValue } from "../../shared/input/yaml-value.ts";
import { isRecord } from "../../shared/narrow.ts";
import { notesIn } from "./canonical/yaml.ts";
import { isSameButForFormatting } from "./formatting.ts";
import { editJson } from "./json.ts";
import { mergeValues } from "./keys.ts";
import { type Merged, markUpLines, mergeLines, type Side, type Versions } from "./lines.ts";
import { losesName } from "./names.ts";
import { mergeStructure } from "./structure.ts";

interface Format {
  matches: RegExp;
  parse(text: string): unknown;
  edit(text: string, wanted: unknown): string;
}

const BY_KEY: Format[] = [
  { matches: /\.json$/, parse: JSON.parse, edit: editJson },
  { matches: /\.ya?ml$/, parse: yamlValue, edit: editYaml },
];

/** Merges three ways. Undefined if the sides conflict and no `side` is to win, or if the result would not run. */
export function mergeFile(file: string, versions: Versions, side?: Side): Merged | undefined {
  const format = BY_KEY.find(({ matches }) => matches.test(file));
  const parses = (text: string) => !syntaxError(file, text);
  const byKey = format && Object.values(versions).every(parses);
  const merged = byKey
    ? mergeKeys(format, versions, side ?? "mine", parses)
    : mergeText(file, versions, side ?? "mine");
  if (!merged || !(side || merged.conflicts.length === 0)) return undefined;
  return parses(merged.text) && !losesName(file, versions, merged.text) ? merged : undefined;
}

/** The merge with git's conflict markers. Given the `file`, a change of layout gets none. */
export function markUp(versions: Versions, file = ""): string {
  const [base, mine, theirs] = (["base", "mine", "theirs"] as const).map((side) =>
    mergeStructure(file, versions, side),
  );
  if (!base || !mine || !theirs) return markUpLines(versions);
  // The three differ only where the sides are in dispute.
  const disputes = { base: base.text, mine: mine.text, theirs: theirs.text };
  return markUpLines(mergeLines(disputes).conflicts.length > 0 ? disputes : versions);
}

function mergeText(file: string, versions: Versions, side: Side): Merged {
  const byLine = mergeLines(versions, side);
  const byStructure = mergeStructure(file, versions, side);
  if (!byStructure) return byLine;
  if (byLine.conflicts.length > 0) return byStructure;
  if (byStructure.conflicts.length > 0)
    return syntaxError(file, byLine.text) ? byStructure : byLine;
  // Where both say the same, merging by line also brings the template's new blank lines and wraps.
  return isSameButForFormatting(file, byLine.text, byStructure.text) ? byLine : byStructure;
}

function mergeKeys(
  format: Format,
  versions: Versions,
  side: Side,
  parses: (text: string) => boolean,
): Merged | undefined {
  const [base, mine, theirs] = [versions.base, versions.mine, versions.theirs].map((text) =>
    format.parse(text),
  );
  if (!isRecord(mine)) return undefined;
  const { value, conflicts } = mergeValues({ base, mine, theirs }, side);

  // Where merging by line gives the same data it is the better text: it has the template's new comments too.
  const byLine = mergeLines(versions);
  const right = (text: string) => parses(text) && equal(format.parse(text), value);
  const text = right(byLine.text) ? byLine.text : format.edit(versions.mine, value);
  if (!right(text)) return undefined;

  // The template may drop an entry that the user wrote a comment on.
  const comments = notesIn(versions.mine)
    .map(([, note]) => note)
    .filter((note) => note.startsWith("#"));
  const lost = comments.some(
    (comment) => !versions.base.includes(comment) && !text.includes(comment),
  );
  return lost && side === "mine"
    ? undefined
    : { text, conflicts: lost ? [...conflicts, "a comment"] : conflicts };
}

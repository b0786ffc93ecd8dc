// Recovers the paths from rules or answers that have a mistake. An ambiguous word is treated as a path.
import { attempt } from "../../shared/disk.ts";
import { type PathKey, type PathLists, pathLists } from "./rules-format.ts";

/** The keys of the rules and of the answers, also when misspelt. */
const LIKELY_KEYS: [RegExp, PathKey | undefined][] = [
  [/^(no|zero).?ac/i, "zeroAccessPaths"],
  [/^read.?on/i, "readOnlyPaths"],
  [/^add.?on/i, "addOnlyPaths"],
  [/^no.?del/i, "noDeletePaths"],
  [/^dispos/i, "disposablePaths"],
  [/^(ask|bash|pattern|reason|only|prose|undo|days|megabytes|total)/i, undefined],
];

const QUOTED = String.raw`"(?:\\.|[^"\\])*"?|'(?:''|[^'])*'?`;
/** The value of a `- value` line. */
const BLOCK_ITEM = new RegExp(String.raw`^-\s*(?!\s|\[.*\]$|\{ )(${QUOTED}|.+?(?= #|$))`);
/** A comment, a key, or a value between commas and brackets. */
const FLOW_ITEM = new RegExp(
  String.raw`#.*|["']?(\w{1,40})["']? ?:(?![/\\])|(${QUOTED}|(?![\s\-])(?:\{[^{}\s:]*\}|[^,[\]{}\s]| (?![ #]))+)`,
  "g",
);

function listFor(name: string, otherwise?: PathKey): PathKey | undefined {
  const likely = LIKELY_KEYS.find(([pattern]) => pattern.test(name));
  return likely ? likely[1] : otherwise;
}

/** From parsed YAML, however the paths are nested under each key. `otherwise` takes those of an unknown key. */
export function pathsInValue(data: Record<string, unknown>, otherwise?: PathKey): PathLists {
  const leaves = (value: unknown, depth = 0): string[] => {
    if (typeof value === "string" || typeof value === "number") return [`${value}`.trim()];
    const inner = depth < 3 && value && typeof value === "object" ? Object.values(value) : [];
    return inner.flatMap((one) => leaves(one, depth + 1));
  };
  return pathLists((key) =>
    Object.entries(data)
      .flatMap(([name, value]) => (listFor(name, otherwise) === key ? leaves(value) : []))
      .filter(Boolean),
  );
}

/** From text that may not parse. `otherwise` takes the paths under an unknown key, or under none. */
export function pathsInLines(text: string, otherwise?: PathKey): PathLists {
  const lists = pathLists(() => []);
  let key = otherwise;
  let keyAtConflict = key;
  const add = (written: string) => {
    const glob = unquoted(written).trim();
    if (key && glob) lists[key].push(glob);
  };
  for (const line of text.split(/[\r\n]/).map((one) => one.trim())) {
    const item = BLOCK_ITEM.exec(line)?.[1];
    // Each side of a conflict starts under the same key.
    if (line.startsWith("<<<<<<<")) keyAtConflict = key;
    else if (/^(={7}|\|{7})/.test(line)) key = keyAtConflict;
    else if (/^(>{7}|---|```)/.test(line)) continue;
    else if (item) add(item);
    else if (/^\w+Paths$|^noAccess$/.test(line)) key = listFor(line, otherwise);
    else {
      for (const [, name, value] of line.matchAll(FLOW_ITEM)) {
        if (name) key = listFor(name, otherwise);
        else if (value) add(value);
      }
    }
  }
  return lists;
}

/** Either quote may be missing, or be a word processor's. */
function unquoted(written: string): string {
  const parsed = written.startsWith('"') && attempt((): string => JSON.parse(written));
  return parsed || written.replace(/^["'“‘]|["'”’]$/g, "").replaceAll("''", "'");
}

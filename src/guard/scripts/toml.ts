// Reads TOML. Numbers, dates and booleans stay the text that they are written as.
import { isRecord } from "../../shared/narrow.ts";

type TomlTable = Record<string, unknown>;

const TOML_GAP = /(?:\s+|#.*)*/y;
const TOML_STRING = /"""(?:\\.|[^\\])*?"{3,5}|'''.*?'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'/sy;
const TOML_ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r" };

/** Throws if the text is no TOML. */
export function parseToml(text: string): TomlTable {
  let at = 0;
  const take = (regex: RegExp): string | undefined => {
    TOML_GAP.lastIndex = at;
    regex.lastIndex = at + (TOML_GAP.exec(text)?.[0].length ?? 0);
    const found = regex.exec(text)?.[0];
    if (found !== undefined) at = regex.lastIndex;
    return found;
  };
  const need = (regex: RegExp): string => {
    const found = take(regex);
    if (found === undefined) throw new Error("it is no TOML");
    return found;
  };
  const textOr = (bare: RegExp): string => {
    const quoted = take(TOML_STRING);
    return quoted ? tomlString(quoted) : need(bare);
  };
  const keys = (): string[] => [textOr(/[\w-]+/y), ...(take(/\./y) ? keys() : [])];
  const pair = (table: TomlTable): void => {
    const path = keys();
    const last = path.pop() ?? "";
    need(/=/y);
    tableAt(table, path)[last] = value();
  };
  const value = (): unknown => {
    const opening = take(/[[{]/y);
    if (!opening) return textOr(/[\w:.+-]+( \d[\w:.+-]+)?/y);
    const [list, table]: [unknown[], TomlTable] = [[], Object.create(null)];
    while (!take(/[\]}]/y)) {
      if (opening === "[") list.push(value());
      else pair(table);
      take(/,/y);
    }
    return opening === "[" ? list : table;
  };

  const root: TomlTable = Object.create(null);
  let current = root;
  while (take(/$/y) === undefined) {
    if (take(/\[\[?/y)) {
      // The tables of an array are merged into one, which is good enough for reading tasks.
      current = tableAt(root, keys());
      need(/\]\]?/y);
    } else pair(current);
  }
  return root;
}

function tableAt(table: TomlTable, [key, ...rest]: string[]): TomlTable {
  if (key === undefined) return table;
  const found = table[key];
  const inner: TomlTable = isRecord(found) ? found : Object.create(null);
  table[key] = inner;
  return tableAt(inner, rest);
}

function tomlString(quoted: string): string {
  const inside = /^("""|''')/.test(quoted)
    ? quoted.slice(3, -3).replace(/^\n/, "")
    : quoted.slice(1, -1);
  if (quoted.startsWith("'")) return inside;
  return inside.replace(/\\(?:[ \t]*\n\s*|u(\w{4})|(.))/g, (_, code, char = "") =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : (TOML_ESCAPES[char] ?? char),
  );
}

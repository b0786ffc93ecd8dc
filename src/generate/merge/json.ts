import { isDeepStrictEqual as equal } from "node:util";
import { applyEdits, type JSONPath, modify } from "jsonc-parser";
import { isRecord } from "../../shared/narrow.ts";

/** Changes JSON text to hold `wanted`, touching only the keys that differ. */
export function editJson(text: string, wanted: unknown): string {
  const indent = /^[ \t]+/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = {
    insertSpaces: !indent.includes("\t"),
    tabSize: indent.length,
    eol: "\n",
  };
  return differences(JSON.parse(text), wanted, []).reduce(
    (edited, [path, value]) =>
      applyEdits(edited, modify(edited, path, value, { formattingOptions })),
    text,
  );
}

function differences(now: unknown, wanted: unknown, path: JSONPath): [JSONPath, unknown][] {
  if (equal(now, wanted)) return [];
  if (!isRecord(now) || !isRecord(wanted)) return [[path, wanted]];
  return Object.keys({ ...now, ...wanted }).flatMap((key) =>
    differences(now[key], wanted[key], [...path, key]),
  );
}

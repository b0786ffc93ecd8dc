// Narrows parsed JSON or YAML, whose shape is whatever its author wrote.

/** Whether it is a map, as opposed to a list or a single value. */
export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Its keys, or none if it is no map. */
export const asRecord = (value: unknown): Record<string, unknown> => (isRecord(value) ? value : {});

/** Its entries, or none if it is no list. */
export const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** Those of its entries that are text. */
export const strings = (value: unknown): string[] =>
  asList(value).filter((entry) => typeof entry === "string");

/** A text, or the texts in a list. */
export const asTexts = (value: unknown): string[] => strings([value].flat());

/** A list or a map, or nothing if it is empty. */
export const orNone = <Value extends object>(value: Value): Value | undefined =>
  Object.keys(value).length > 0 ? value : undefined;

/** What lies at these keys, one inside the other. */
export const valueAt = (value: unknown, keys: readonly PropertyKey[]): unknown =>
  keys.reduce<unknown>(
    (outer, key) => (Array.isArray(outer) ? outer[Number(key)] : asRecord(outer)[String(key)]),
    value,
  );

/** The keys of a line of JSON. One that is torn, or is no JSON, has none. */
export function parseRecord(line: string): Record<string, unknown> {
  try {
    return asRecord(JSON.parse(line));
  } catch {
    return {};
  }
}

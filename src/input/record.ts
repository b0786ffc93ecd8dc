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

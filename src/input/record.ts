/** Whether parsed JSON or YAML is a map, as opposed to a list or a single value. */
export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

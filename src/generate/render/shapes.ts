// The keys that a module may name: in a template, in `each` and `when`, and as the answer to a question.
import * as z from "zod";
import { nearest, suggest } from "../../shared/input/suggest.ts";
import { asRecord, isRecord } from "../../shared/narrow.ts";
import { answersSchema } from "../answers/schema.ts";
import type { Catalog } from "../modules/catalog.ts";
import { customKeys } from "../modules/manifest-values.ts";

/** With neither `keys` nor `entry`, anything may be in it. */
export interface Shape {
  keys?: Record<string, Shape>;
  /** What each entry is, of a list or of a map whose keys are the user's. */
  entry?: Shape;
  /** Any key is allowed, but one that is a slip of the hand away from a known one. */
  catchesSlips?: boolean;
  isList?: boolean;
  isText?: boolean;
}

export const ANYTHING: Shape = {};

function fromSchema(schema: unknown): Shape {
  const { type, properties, items, additionalProperties } = asRecord(schema);
  if (isRecord(properties)) {
    const hasOthers = !!asRecord(additionalProperties).type;
    const keys = mapValues(properties, fromSchema);
    return hasOthers
      ? { keys, entry: fromSchema(additionalProperties), catchesSlips: true }
      : { keys };
  }
  if (type === "array") return { entry: fromSchema(items), isList: true };
  if (type === "object") return { entry: fromSchema(additionalProperties) };
  return typeof type === "string" ? { keys: {}, isText: type === "string" } : ANYTHING;
}

const mapValues = (map: object, change: (value: unknown) => Shape): Record<string, Shape> =>
  Object.fromEntries(Object.entries(map).map(([key, value]) => [key, change(value)]));

/** `values` are those of a render. Beyond the answers, they are known one key deep. */
export function shapeOfValues(values: Record<string, unknown>, { modules }: Catalog): Shape {
  const shallow = (value: unknown): Shape =>
    isRecord(value) ? { keys: mapValues(value, () => ANYTHING) } : ANYTHING;
  const answers = fromSchema(z.toJSONSchema(answersSchema, { unrepresentable: "any" })).keys;
  const custom = modules.map((module) => {
    const keys = customKeys(module)?.map((key) => [key, ANYTHING]);
    return [module.name, keys ? { keys: Object.fromEntries(keys) } : ANYTHING];
  });
  return {
    keys: {
      ...mapValues(values, shallow),
      ...answers,
      has: { keys: Object.fromEntries(modules.map(({ name }) => [name, ANYTHING])) },
      custom: { keys: Object.fromEntries(custom), entry: ANYTHING },
    },
  };
}

/** The shape at these keys, or the sentence that says which of them is wrong. */
export function shapeAt(shape: Shape, keys: string[]): Shape | string {
  let current = shape;
  for (const [index, key] of keys.entries()) {
    const { keys: known, entry } = current;
    const isSlip = current.catchesSlips && nearest(key, Object.keys(known ?? {}), 0);
    const inner = known && Object.hasOwn(known, key) ? known[key] : !isSlip && entry;
    if (!known && !entry) return ANYTHING;
    if (key === "length") return ANYTHING;
    if (!inner)
      return `${keys.slice(0, index + 1).join(".")} is not a key. ${suggest(key, Object.keys(known ?? {}))}`;
    current = inner;
  }
  return current;
}

// Judges settings and themes by the schemas that Pi publishes.

import { findNodeAtLocation, type Node, parseTree } from "jsonc-parser";
import * as z from "zod";
import { settingsSchema, themeSchema } from "../../pi/schemas.ts";
import { syntaxError } from "../../shared/input/syntax.ts";
import { asRecord, valueAt } from "../../shared/narrow.ts";
import { lineAt } from "../../shared/yaml-slip.ts";
import { broken, built, type Judgement, unparsable } from "../judgement.ts";
import type { Harness } from "./harness.ts";

export function nodeAt(text: string, keys: PropertyKey[]): Node | undefined {
  const tree = parseTree(text);
  return tree && findNodeAtLocation(tree, keys as (string | number)[]);
}

export function lineOfKey(text: string, keys: PropertyKey[]): number | undefined {
  const node = nodeAt(text, keys);
  if (node) return lineAt(text, node.offset);
  return keys.length > 0 ? lineOfKey(text, keys.slice(0, -1)) : undefined;
}

const toValidator = (schema: object) => z.fromJSONSchema(schema as z.core.JSONSchema.JSONSchema);

function violation(validator: z.ZodType, value: unknown, text: string): Judgement | undefined {
  const [issue] = validator.safeParse(value, { jitless: true }).error?.issues ?? [];
  if (!issue) return undefined;
  const unknownKey = issue.code === "unrecognized_keys" ? issue.keys.slice(0, 1) : [];
  const keys = [...issue.path, ...unknownKey];
  const name = keys.join(".") || "The file";
  const invalid = (reason: string, next: string) =>
    broken("invalid-value", reason, next, lineOfKey(text, keys));
  if (unknownKey.length > 0)
    return invalid(`${name} is not a key in Pi's schema.`, "Correct or remove it.");
  if (valueAt(value, keys) === undefined)
    return invalid(`It lacks ${name}, which Pi requires.`, `Add ${name}.`);
  const next =
    issue.code === "invalid_type"
      ? `Give it a value of the type ${issue.expected}.`
      : "Give it a value that Pi's docs list.";
  return invalid(`${name} has a value that Pi's schema does not allow.`, next);
}

export function readSettingsFile(file: string, text: string): Judgement {
  const flaw = text ? syntaxError(file, text) : undefined;
  if (flaw)
    return {
      ...unparsable(flaw),
      next: "Fix the syntax there: until then Pi ignores the whole file.",
    };
  const value: unknown = JSON.parse(text || "{}");
  // Building a validator for every setting would cost more than the rest of the check.
  const present = Object.entries(settingsSchema.properties).filter(
    ([key]) => key in asRecord(value),
  );
  const validator = toValidator({ ...settingsSchema, properties: Object.fromEntries(present) });
  return violation(validator, value, text) ?? built("It fits Pi's schema.");
}

const WHOLE_THEME = "It has every token in Pi's schema.";
let themeValidator: z.ZodType | undefined;

export function readTheme(file: string, text: string, { records }: Harness): Judgement {
  const fresh = records.fresh.get(file);
  // Building the validator is slow, and our tests hold our own theme against the schema.
  if (fresh?.module === "theme" && fresh.text === text && !records.answers?.from)
    return built(WHOLE_THEME);
  const flaw = syntaxError(".json", text);
  if (flaw) return unparsable(flaw);
  const theme = JSON.parse(text);
  themeValidator ??= toValidator(themeSchema);
  return violation(themeValidator, theme, text) ?? badColour(theme, text) ?? built(WHOLE_THEME);
}

type Colours = Record<string, string | number>;
const COLOUR = /^(#([\da-f]{3}|[\da-f]{6})|ok(lch|hsl)\(.+\)|)$/i;

function badColour(
  { colors, vars = {} }: { colors: Colours; vars?: Colours },
  text: string,
): Judgement | undefined {
  for (const [token, first] of Object.entries(colors)) {
    let place = ["colors", token];
    let value = first;
    const followed = new Set<string>();
    while (typeof value === "string" && Object.hasOwn(vars, value) && !followed.has(value)) {
      followed.add(value);
      place = ["vars", value];
      value = vars[value] ?? "";
    }
    if (typeof value === "number" || COLOUR.test(value)) continue;
    const reason = `${place.join(".")} is neither a colour nor a name in vars that leads to one.`;
    return broken("invalid-value", reason, "Write it as #rrggbb.", lineOfKey(text, place));
  }
  return undefined;
}

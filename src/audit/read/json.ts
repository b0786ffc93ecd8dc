// Judges settings and themes by the schemas of the installed Pi.

import { findNodeAtLocation, type Node, parseTree } from "jsonc-parser";
import * as z from "zod";
import { isNewer, ownSchema, type Schema, type SchemaName, schemaOf } from "../../pi/package.ts";
import { some } from "../../shared/input/some.ts";
import { syntaxError } from "../../shared/input/syntax.ts";
import { asRecord, valueAt } from "../../shared/narrow.ts";
import { oneLine } from "../../shared/text.ts";
import { lineAt } from "../../shared/yaml-slip.ts";
import type { Fix } from "../fix/fix.ts";
import { allOf, broken, built, type Judgement, unlessNewer, unparsable } from "../judgement.ts";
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

const toValidator = (schema: Schema) => z.fromJSONSchema(schema as z.core.JSONSchema.JSONSchema);

/** What a union of the schema allows, from why each of its cases failed. */
function allowedBy(issue: z.core.$ZodIssue): string[] {
  if (issue.code === "invalid_value") return issue.values.map((value) => JSON.stringify(value));
  if (issue.code === "invalid_type")
    return [`${/^[aeiou]/.test(issue.expected) ? "an" : "a"} ${issue.expected}`];
  if (issue.code === "too_small") return [`at least ${issue.minimum}`];
  if (issue.code === "too_big") return [`at most ${issue.maximum}`];
  return issue.code === "invalid_union" ? issue.errors.flat().flatMap(allowedBy) : [];
}

/** Of a union, the case that failed only further in is the one that was meant. */
function innermost(issue: z.core.$ZodIssue): z.core.$ZodIssue[] {
  const cases = issue.code === "invalid_union" ? issue.errors : [];
  const meant = cases.find((issues) => issues.every(({ path }) => path.length > 0));
  const inside = meant?.map((one) => ({ ...one, path: [...issue.path, ...one.path] }));
  return inside?.flatMap(innermost) ?? [issue];
}

function violations(schema: Schema, value: unknown, text: string): Judgement[] {
  const issues = toValidator(schema).safeParse(value, { jitless: true }).error?.issues ?? [];
  const invalid = (keys: PropertyKey[], reason: string, next: string) =>
    broken("invalid-value", reason, next, lineOfKey(text, keys));
  const nameOf = (keys: PropertyKey[]) => keys.join(".") || "The file";
  const all = issues.flatMap(innermost);
  const lacking = all.filter(({ path }) => valueAt(value, path) === undefined);
  const names = some(
    lacking.map(({ path }) => nameOf(path)),
    8,
  );
  const wrong = all
    .filter((issue) => !lacking.includes(issue))
    .flatMap((issue) => {
      const { path } = issue;
      if (issue.code === "unrecognized_keys") {
        const keys = issue.keys.map((key) => [...path, key]);
        const reason = `Pi's schema has no key ${some(keys.map(nameOf))}.`;
        return invalid(keys[0] ?? path, reason, "Correct or remove it.");
      }
      const allowed = [...new Set(allowedBy(issue))];
      const given = oneLine(JSON.stringify(valueAt(value, path)), 40);
      const next = allowed.length > 0 ? `Make it ${allowed.join(" or ")}.` : "See Pi's docs.";
      return invalid(path, `${nameOf(path)} is ${given}, which Pi's schema does not allow.`, next);
    });
  const absent = lacking
    .slice(0, 1)
    .map(({ path }) =>
      invalid(
        path,
        `It lacks ${names}, which Pi requires.`,
        `Add ${lacking.length > 1 ? "them" : names}.`,
      ),
    );
  return [...absent, ...wrong];
}

/** The text without the commas that end a list or an object, or follow another. Undefined unless that makes it JSON. */
export function withoutStrayCommas(text: string): string | undefined {
  const mended = text.replace(/("(?:[^"\\]|\\.)*")|,(?=\s*(?:[,\]}]|$))/g, "$1");
  return syntaxError(".json", mended) ? undefined : mended;
}

function badJson(file: string, text: string, next: string): Judgement | undefined {
  const flaw = syntaxError(".json", text);
  if (!flaw) return undefined;
  const mended = withoutStrayCommas(text);
  if (!mended) return { ...unparsable(flaw), next };
  const line = lineAt(
    text,
    text.split("").findIndex((char, at) => char !== mended[at]),
  );
  const fix: Fix = {
    action: "remove-commas",
    path: file,
    summary: `Remove the stray comma from ${file}.`,
  };
  return { ...unparsable({ line, message: "Not valid JSON: a stray comma" }), next, fix };
}

/** A newer Pi with no schema of its own to read may allow more than ours does. */
const bySchema = (name: SchemaName, faults: Judgement[], { pi }: Harness) =>
  allOf(ownSchema(name, pi) ? faults : faults.map((fault) => unlessNewer(fault, pi)));

export function readSettingsFile(file: string, text: string, harness: Harness): Judgement {
  const next = "Fix the syntax there: until then Pi ignores the whole file.";
  const unparsed = text ? badJson(file, text, next) : undefined;
  if (unparsed) return unparsed;
  const value: unknown = JSON.parse(text || "{}");
  const schema = schemaOf("settings", harness.pi);
  // Pi still takes `skills` as an object, its former shape.
  const isChecked = (key: string) =>
    key in asRecord(value) && !(key === "skills" && isFormerSkills(asRecord(value).skills));
  // Building a validator for every setting would cost more than the rest of the check.
  const present = Object.entries(asRecord(schema.properties)).filter(([key]) => isChecked(key));
  const faults = violations({ ...schema, properties: Object.fromEntries(present) }, value, text);
  return bySchema("settings", faults, harness) ?? built("It fits Pi's schema.");
}

const isFormerSkills = (skills: unknown): boolean =>
  ["customDirectories", "enableSkillCommands"].some((key) => key in asRecord(skills));

const WHOLE_THEME = "It has every token in Pi's schema.";

export function readTheme(file: string, text: string, harness: Harness): Judgement {
  const { records, pi } = harness;
  const fresh = records.fresh.get(file);
  // Building the validator is slow, and our tests hold our own theme against the pinned Pi's schema.
  if (fresh?.module === "theme" && fresh.text === text && !records.answers?.from && !isNewer(pi))
    return built(WHOLE_THEME);
  const unparsed = badJson(file, text, "Fix the syntax there.");
  if (unparsed) return unparsed;
  const theme = JSON.parse(text);
  const faults = violations(schemaOf("theme", pi), theme, text);
  const colour = faults.length === 0 && badColour(theme, text);
  return (
    bySchema("theme", colour ? [unlessNewer(colour, pi)] : faults, harness) ?? built(WHOLE_THEME)
  );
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

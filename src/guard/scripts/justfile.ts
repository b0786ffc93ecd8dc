// Parses a justfile, and works out its expressions. What only a run could tell becomes UNKNOWN.
import { UNKNOWN } from "../rules/activity.ts";

export interface JustRecipe {
  name: string;
  attributes: string;
  parameters: { name: string; fallback?: string; takesRest: boolean; mayBeEmpty: boolean }[];
  /** Each is a recipe's name, then an expression for each of its arguments. */
  dependencies: string[][];
  body: string[];
}

export interface Justfile {
  recipes: JustRecipe[];
  aliases: Map<string, string>;
  /** Expressions, as they are written. */
  variables: Map<string, string>;
  settings: Map<string, string>;
  imports: string[];
  /** The files that each module may be in. */
  modules: Map<string, string[]>;
}

const JUST_STRING = /"(?:\\.|[^"\\])*"|'[^']*'|`[^`]*`/.source;
const JUST_VALUE = `(?:${JUST_STRING}|[\\w-]*\\((?:${JUST_STRING}|[^()"'\`]|\\([^()]*\\))*\\)|[\\w-]+)`;
const JUST_VALUES = new RegExp(JUST_VALUE, "g");
const JUST_TOKENS = new RegExp(`${JUST_VALUE}|\\S`, "g");
const JUST_PARAMETER = new RegExp(`([+*]?)\\$?([\\w-]+)(?:\\s*=\\s*(${JUST_VALUE}))?`, "g");
const JUST_HEADER = new RegExp(`^@?([\\w-]+)((?:${JUST_STRING}|[^:"'\`])*):(?!=)(.*)`);
const JUST_COMMENT = new RegExp(`(${JUST_STRING})|#.*`, "g");

export function parseJustfile(text: string): Justfile {
  const file: Justfile = {
    recipes: [],
    aliases: new Map(),
    variables: new Map(),
    settings: new Map(),
    imports: [],
    modules: new Map(),
  };
  let attributes = "";
  let body: string[] | undefined;
  for (const raw of text.replace(/\\\n\s*/g, "").split("\n")) {
    if (/^(\s|$)/.test(raw)) {
      if (raw.trim()) body?.push(raw);
      continue;
    }
    const line = raw.replace(JUST_COMMENT, "$1").trim();
    if (line.startsWith("[")) attributes += line;
    if (!line || line.startsWith("[")) continue;
    const recipe = readJustStatement(line, file) ? undefined : recipeOf(line, attributes);
    if (recipe) file.recipes.push(recipe);
    body = recipe?.body;
    attributes = "";
  }
  return file;
}

/** False if the line is none of just's own statements. */
function readJustStatement(line: string, file: Justfile): boolean {
  const [, kind, name, value = ""] =
    /^(?:(alias|set|export)\s+)?([\w-]+)\s*:=\s*(.*)/.exec(line) ?? [];
  const [, imported] = /^import\??\s+['"](.*)['"]$/.exec(line) ?? [];
  const [, module, place] = /^mod\??\s+([\w-]+)(?:\s+['"](.*)['"])?$/.exec(line) ?? [];
  if (name)
    (kind === "alias" ? file.aliases : kind === "set" ? file.settings : file.variables).set(
      name,
      value,
    );
  if (imported) file.imports.push(imported);
  if (module) {
    const folder = place ?? module;
    file.modules.set(module, [
      place ?? `${module}.just`,
      `${folder}/mod.just`,
      `${folder}/justfile`,
    ]);
  }
  return !!(name || imported || module);
}

function recipeOf(line: string, attributes: string): JustRecipe | undefined {
  const [, name, given = "", needs = ""] = JUST_HEADER.exec(line) ?? [];
  if (!name) return;
  const parameters = [...given.matchAll(JUST_PARAMETER)].map(([, rest, name = "", fallback]) => ({
    name,
    fallback,
    takesRest: !!rest,
    mayBeEmpty: rest === "*",
  }));
  const dependencies = (needs.match(JUST_VALUES) ?? []).map((one) =>
    one.startsWith("(") ? [...(one.slice(1, -1).match(JUST_VALUES) ?? [])] : [one],
  );
  return { name, attributes, parameters, dependencies, body: [] };
}

export interface JustScope {
  variable(name: string): string;
  call(name: string, args: string[]): string;
}

/** Knows strings, variables, calls, brackets, `+` and `/`. */
export function evaluateJust(expression: string, scope: JustScope): string {
  const tokens: string[] = expression.match(JUST_TOKENS) ?? [];
  if (tokens.includes("if")) return UNKNOWN;
  return tokens.map((token) => valueOfJustToken(token, scope)).join("");
}

/** `values` holds the overrides and parameters, and caches the rest. */
export function justScope(
  values: Map<string, string>,
  { variables }: Justfile,
  call: JustScope["call"],
): JustScope {
  const variable = (name: string): string => {
    const expression = variables.get(name);
    // It is unknown while it is worked out, which ends a cycle.
    if (expression !== undefined && !values.has(name))
      values.set(name, UNKNOWN).set(name, evaluateJust(expression, { variable, call }));
    return values.get(name) ?? UNKNOWN;
  };
  return { variable, call };
}

/** A recipe's lines, with each `{{…}}` filled in. */
export function expandJustBody(body: string[], scope: JustScope): string[] {
  const indent = /^\s*/.exec(body[0] ?? "")?.[0].length;
  return body.map((line) =>
    line
      .slice(indent)
      .replace(/\{\{\{\{|\{\{(.*?)\}\}/g, (_, inside) =>
        inside === undefined ? "{{" : evaluateJust(inside, scope),
      ),
  );
}

function valueOfJustToken(token: string, scope: JustScope): string {
  if (token === "+" || token === "/") return token.replace("+", "");
  if (/^["']./s.test(token)) return token.slice(1, -1);
  if (/^[\w-]+$/.test(token)) return scope.variable(token);
  const [, name, inside] = /^([\w-]*)\((.*)\)$/s.exec(token) ?? [];
  if (inside === undefined) return UNKNOWN;
  if (!name) return evaluateJust(inside, scope);
  const args = (inside.match(JUST_TOKENS) ?? [])
    .map((one) => (one === "," ? "\0" : one))
    .join(" ")
    .split("\0");
  return scope.call(
    name,
    args.map((arg) => evaluateJust(arg, scope)),
  );
}

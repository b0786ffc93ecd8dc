// Reads the recipes of a Makefile or a justfile. A prerequisite becomes a line that calls it.
import type { Place } from "../stacks/stack.ts";

/** Shell text for each name. Each entry of a list starts in the task's own folder. */
export type Recipes = Map<string, string[]>;

export function makeRecipes(place: Place, file: string): Recipes {
  const included = (_: string, names: string) => place.text(...names.trim().split(/\s+/));
  const text = joinLines(place.text(file).replace(/^-?include +(.+)/gm, included));

  const variables = new Map([["MAKE", "make"]]);
  const assignment = /^ *(?:export +|override +)?([\w.-]+)[ \t]*([:?+]*)=[ \t]*([^#\n]*)/gm;
  for (const [, name = "", operator, value = ""] of text.matchAll(assignment)) {
    const before = operator === "+" ? `${variables.get(name) ?? ""} ` : "";
    variables.set(name, before + value.trim());
  }
  for (const [, name = "", body = ""] of text.matchAll(/^define +(\S+).*\n([\s\S]*?)^endef/gm))
    variables.set(name, body.replace(/^\s*[@+-]+/gm, ""));

  const fill = (line: string, depth = 0): string =>
    line.replace(/\$\$|\$[({](?:call +)?([\w.-]+)(?:,[^()]*)?[)}]/g, (_, name?: string) => {
      if (!name) return "$";
      return depth < 5 ? fill(variables.get(name) ?? "", depth + 1) : "";
    });

  const recipes: Recipes = new Map();
  const needs: [lines: string[], name: string][] = [];
  const rule =
    /^([^\s:=#][^:=#\n]*)::?(?![:=])([^;#\n]*)(?:;(.*)|#.*)?((?:\n(?:\t.*|#.*|(?:ifn?eq|ifn?def|else|endif)\b.*|(?=\n)))*)/gm;
  for (const [, targets = "", after = "", inline = "", body = ""] of text.matchAll(rule)) {
    if (after.includes("=")) continue;
    const own = [inline, ...body.split("\n").filter((line) => line.startsWith("\t"))];
    for (const name of wordsOf(fill(targets))) {
      const lines = recipes.get(name) ?? [];
      lines.push(...own.map((line) => unmarked(fill(line))));
      recipes.set(name, lines);
      for (const needed of wordsOf(fill(after))) needs.push([lines, needed]);
    }
  }
  for (const [lines, name] of needs) if (recipes.has(name)) lines.unshift(`make ${name}`);
  return recipes;
}

/** Such a recipe has a twin of the same name for the other systems. */
const FOR_WINDOWS = /^\[windows\]\n(\[.*\n)*.*(\n([ \t].*|(?=\n)))*/gm;

export function justRecipes(place: Place, file: string): Recipes {
  const text = joinLines(place.text(file)).replace(FOR_WINDOWS, "");
  const variables = new Map([["just_executable()", "just"]]);
  for (const [, name = "", value = ""] of text.matchAll(
    /^(?:export +)?([\w-]+) *:= *["'](.*)["']/gm,
  ))
    variables.set(name, value);

  const recipes: Recipes = new Map();
  const recipe =
    /^@?([\w-]+)((?: +(?:"[^"\n]*"|'[^'\n]*'|[^\s:"'])+)*) *:(?!=)([^#\n]*).*((?:\n(?:[ \t].*|(?=\n)))*)/gm;
  for (const [, name = "", signature = "", after = "", body = ""] of text.matchAll(recipe)) {
    const parameters = [...signature.matchAll(/([*+$]*)([\w-]+)(?:=("[^"]*"|'[^']*'|\S+))?/g)];
    const needsValue = parameters.some(([, mark, , value]) => !value && !mark?.includes("*"));
    if (needsValue) continue;
    const lookUp = (key: string) =>
      parameters.find((one) => one[2] === key)?.[3]?.replace(/^["']|["']$/g, "") ??
      variables.get(key);
    const filled = body.replace(/\{\{ *(.*?) *\}\}/g, (_, key: string) => lookUp(key) ?? "");
    const needs = after.replace(/\((\S+)[^)]*\)/g, "$1").match(/[\w-]+/g) ?? [];
    const lines = /^\s*#!/.test(filled) ? [filled] : filled.split("\n").map(unmarked);
    recipes.set(name, [...needs.map((needed) => `just ${needed}`), ...lines]);
  }
  return recipes;
}

const joinLines = (text: string): string => text.replace(/\\\n\s*/g, " ");
const wordsOf = (text: string): string[] => text.match(/\S+/g) ?? [];

/** Without the marks that silence a line or ignore its failure. */
const unmarked = (line: string): string => line.replace(/^[\s@+-]+/, "");

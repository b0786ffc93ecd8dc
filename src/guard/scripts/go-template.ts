// Fills in a Go template, as far as Taskfiles commonly use them. What it cannot work out becomes UNKNOWN.
import { UNKNOWN } from "../rules/activity.ts";
import { byName } from "../shell/call.ts";
import { asShellWord } from "./named-scripts.ts";

/** Absent: the variable is not set. */
type TemplateValue = string | undefined;
type TemplateLookUp = (name: string) => TemplateValue;

const isTruthy = (value: TemplateValue): boolean => !!value && value !== "false";

export const goSystem = (): string => (process.platform === "win32" ? "windows" : process.platform);

const TEMPLATE_FUNCTIONS = byName<(...args: TemplateValue[]) => TemplateValue>({
  default: (fallback, value) => value || fallback,
  eq: (first, ...others) => `${others.includes(first)}`,
  ne: (first, second) => `${first !== second}`,
  not: (value) => `${!isTruthy(value)}`,
  and: (...all) => `${all.every(isTruthy)}`,
  or: (...all) => all.find(isTruthy),
  OS: goSystem,
  exeExt: () => (goSystem() === "windows" ? ".exe" : ""),
  joinPath: (...parts) => parts.join("/"),
  toSlash: (value) => value,
  trim: (value) => value?.trim(),
  quote: (value = "") => `"${value}"`,
  shellQuote: (value = "") => asShellWord(value),
});

export function fillTemplate(text: string, lookUp: TemplateLookUp): string {
  const evaluate = (source: string) =>
    pipelineValue(source.match(/"(\\.|[^"])*"|`[^`]*`|[()|]|[^\s()|]+/g) ?? [], lookUp);
  // For each open block: whether its text counts, and whether an earlier branch was sure to.
  const blocks: { counts: boolean; isDone: boolean }[] = [];
  let filled = "";
  for (const [at, part] of text.split(/(?:\s*\{\{- |\{\{)(.*?)(?: -\}\}\s*|\}\})/s).entries()) {
    const [, keyword, condition] =
      (at % 2 === 1 && /^\s*(else if|if|else|with|range|end)\b(.*)/s.exec(part)) || [];
    if (keyword === "end") blocks.pop();
    else if (keyword) {
      const wasDone = keyword.startsWith("else") && !!blocks.pop()?.isDone;
      const value = keyword === "else" ? "true" : evaluate(condition ?? "");
      blocks.push({
        counts: !wasDone && isTruthy(value),
        isDone: wasDone || (isTruthy(value) && !value?.includes(UNKNOWN)),
      });
    } else if (
      blocks.every(({ counts }) => counts) &&
      !/^\s*(\/\*|\$\w+ :?=)/.test(at % 2 ? part : "")
    )
      filled += at % 2 === 0 ? part : (evaluate(part) ?? UNKNOWN);
  }
  return filled;
}

/** Takes tokens up to the bracket that closes them. */
function pipelineValue(
  tokens: string[],
  lookUp: TemplateLookUp,
  piped: TemplateValue[] = [],
): TemplateValue {
  const apply = TEMPLATE_FUNCTIONS.get(tokens[0] ?? "");
  if (apply) tokens.shift();
  const args: TemplateValue[] = [];
  let token = tokens.shift();
  for (; token && token !== "|" && token !== ")"; token = tokens.shift()) {
    if (token === "(") args.push(pipelineValue(tokens, lookUp));
    else if (/^["`]/.test(token)) args.push(token.slice(1, -1));
    else if (/^\.\w+$/.test(token)) args.push(lookUp(token.slice(1)));
    else if (token === "OS") args.push(goSystem());
    else args.push(/^(\d+|true|false)$/.test(token) ? token : UNKNOWN);
  }
  args.push(...piped);
  const isKnown = !args.some((arg) => arg?.includes(UNKNOWN));
  const value = apply ? (isKnown ? apply(...args) : UNKNOWN) : args[0];
  return token === "|" ? pipelineValue(tokens, lookUp, [value]) : value;
}

// Reads the rules of a project that may be a stranger's. A mistake there gives a notice, and the rest still holds.
import { readFileSync } from "node:fs";
import { expandBraces, globRegExp } from "../rules/glob.ts";
import { parseRules, RULES_FILE, type Rules } from "../rules/rules.ts";
import { attempt, child, stat } from "../shared/disk.ts";

const LARGEST_RULES = 200_000;
/** Matching slows by a power of the path's length for each `*`. */
const MOST_STARS = 4;
const MOST_CHOICES = 100;

export interface ProjectRules {
  rules: Rules;
  notice?: string;
}

export const isPathList = (key: string): boolean => key.endsWith("Paths");

/** The rules with each list of paths changed, whichever such keys there are. */
export function mapPathLists(
  rules: Rules,
  change: (globs: string[], key: string) => string[],
): Rules {
  const lists = Object.entries(rules).filter(([key]) => isPathList(key));
  return { ...rules, ...Object.fromEntries(lists.map(([key, list]) => [key, change(list, key)])) };
}

/** Gives a function that returns the rules as they are on disk now. */
export function projectRulesReader(
  root: string,
  parseYaml: (text: string) => unknown,
): () => ProjectRules {
  const file = child(root, RULES_FILE);
  let last: (ProjectRules & { text: string }) | undefined;
  let sound: Rules | undefined;
  return () => {
    const text = plainText(file);
    if (last?.text === text) return last;
    const { problem, ...parsed } = parseRules(text, parseYaml, { lenient: true });
    const { rules, slow } = withoutSlowGlobs(parsed);
    const mistake = text
      ? problem?.replace(RULES_FILE, () => file)
      : `${file} is empty, or cannot be read.`;
    const flaw = mistake ?? (slow && `${file}  ${slow} is too costly to match. Simplify it.`);
    const notice = flaw && `${flaw} The personal guard goes on with the rules that it can read.`;
    // A typo must not open what was guarded a moment ago.
    const earlier: Record<string, unknown> = { ...(problem && sound) };
    const withEarlier = (globs: string[], key: string) => [...globs, ...listOf(earlier[key])];
    if (!problem) sound = rules;
    last = { text, notice, rules: mapPathLists(rules, withEarlier) };
    return last;
  };
}

export const listOf = (value: unknown): string[] => (Array.isArray(value) ? value : []);

/** Empty for a pipe, a device or a huge file, which could hang Pi. */
function plainText(file: string): string {
  const found = stat(file);
  const isPlain = found?.isFile() && found.size <= LARGEST_RULES;
  return (isPlain && attempt(() => readFileSync(file, "utf8"))) || "";
}

function withoutSlowGlobs(given: Rules): { rules: Rules; slow?: string } {
  let slow: string | undefined;
  const rules = mapPathLists(given, (globs) => {
    slow ??= globs.find((glob) => !isQuickToMatch(glob))?.slice(0, 80);
    return globs.filter(isQuickToMatch);
  });
  return { rules, slow };
}

function isQuickToMatch(glob: string): boolean {
  const choices = attempt(() => expandBraces(glob));
  if (!choices || choices.length > MOST_CHOICES) return false;
  const stars = (choice: string) => choice.match(/\*\*?/g)?.length ?? 0;
  return choices.every((one) => stars(one) <= MOST_STARS && attempt(() => globRegExp(one)));
}

// The guarded paths in a line, so that the model does not write a whole file before it learns of them.
import { RARELY_MET } from "./default-closed.ts";
import { isExceptionLine, type Rules } from "./rules-format.ts";

const MOST_NAMED = 12;

/** Paths outside the project, and git's own folder, are not where a model means to work. */
const isWorthSaying = (glob: string): boolean => !/^[!~$/]|^\.\/\.git\b/.test(glob);

export function rulesSummary(rules: Rules): string {
  const lists = {
    // Every prompt would pay for the rare ones.
    "Never read": rules.zeroAccessPaths.filter((glob) => !RARELY_MET.includes(glob)),
    "Never change": rules.readOnlyPaths,
    "Add new files, but never change committed ones": rules.addOnlyPaths,
    "Never delete or overwrite": rules.noDeletePaths,
  };
  const sentences = Object.entries(lists).flatMap(([label, globs]) => {
    const named = globs.filter(isWorthSaying);
    if (named.length === 0) return [];
    const more = named.length > MOST_NAMED ? ` and ${named.length - MOST_NAMED} more` : "";
    const exceptions = globs.filter(isExceptionLine).map((glob) => glob.slice(1));
    const open = exceptions.filter(isWorthSaying);
    const except = open.length > 0 ? ` (but for ${open.slice(0, MOST_NAMED).join(", ")})` : "";
    return `${label}: ${named.slice(0, MOST_NAMED).join(", ")}${more}${except}.`;
  });
  return ["A guard checks your tool calls.", ...sentences].join(" ").replace(/[\s\p{Cc}]+/gu, " ");
}

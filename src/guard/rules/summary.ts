// The guarded paths in a line, so that the model does not write a whole file before it learns of them.
import { counted } from "../../shared/text.ts";
import { RARELY_MET } from "./default-closed.ts";
import { isExceptionLine, type Rules } from "./rules-format.ts";

/** Characters for each list. Every request pays for them, and a refusal names any path that is left out. */
const ROOM = { paths: 110, exceptions: 50 };

/** Of the defaults, those that every prompt would pay for and few would need. */
const UNSAID = [...RARELY_MET, "!.env.*.example", "!.env.sample", "!.env.template"];

/** Paths outside the project, and git's own folder, are not where a model means to work. */
const isWorthSaying = (glob: string): boolean => !/^[!~$/]|^\.\/\.git\b/.test(glob);

export function rulesSummary(rules: Rules): string {
  const lists = {
    "Never read": rules.zeroAccessPaths.filter((glob) => !UNSAID.includes(glob)),
    "Never change": rules.readOnlyPaths,
    "Add new files, but never change those on the default branch": rules.addOnlyPaths,
    "Never delete or overwrite": rules.noDeletePaths,
  };
  const sentences = Object.entries(lists).flatMap(([label, globs]) => {
    const named = globs.filter(isWorthSaying);
    if (named.length === 0) return [];
    const exceptions = globs.filter(isExceptionLine).map((glob) => glob.slice(1));
    const open = exceptions.filter(isWorthSaying);
    const except = open.length > 0 ? ` (but for ${listed(open, ROOM.exceptions)})` : "";
    return `${label}: ${listed(named, ROOM.paths)}${except}.`;
  });
  return ["A guard checks your tool calls.", ...sentences].join(" ").replace(/[\s\p{Cc}]+/gu, " ");
}

/** Those that fit, and a count of the others. */
function listed(globs: string[], room: number): string {
  const named: string[] = [];
  for (const glob of globs) if ([...named, glob].join(", ").length <= room) named.push(glob);
  const left = globs.length - named.length;
  if (named.length === 0) return counted(left, "long path");
  return named.join(", ") + (left > 0 ? ` and ${left} more` : "");
}

// The paths that a guide plainly says not to change: "Do not edit `public/build/`".
import type { Candidate } from "../commands/candidates.ts";
import { Directory } from "../directory.ts";
import type { Found } from "../found.ts";
import { literal } from "../guarded/globs.ts";
import type { ProjectFiles } from "../project-files.ts";
import { placeOf, type Statement, sentencesOf } from "./statements.ts";

const HANDS_OFF =
  /^(?:\w+: )?(?:please |agents |you )?(?:never|do not|don't|(?:may|must) not) (?:manually |directly |hand-)?(?:edit|modify|touch) (?:the |any(?:thing)? )?(?:generated )?(?:(?:files|code) )?(?:(?:in|under) )?`(?:\.?\/)?([\w.][\w./-]*?)(?:\/\*{0,2})?`(?: directly| manually| by hand)?(?:$|[.!,;:]| [—–-] | \()/i;
/** The guard would block where the guide has an exception. */
const NOT_ALWAYS = /\b(unless|except|without|only (if|when)|existing|migrat\w+)\b/i;
const MOST_PATHS = 12;

/** Only paths that are committed, and that none of the guide's own commands names. `guarded` has what is found already. */
export function pathsToKeep(
  statements: Statement[],
  given: Candidate[],
  files: ProjectFiles,
  guarded: Found[],
): Found[] {
  const root = new Directory(files);
  const found = statements.flatMap((statement): Found[] => {
    if (statement.kind === "code" || NOT_ALWAYS.test(statement.text)) return [];
    return sentencesOf(statement.text).flatMap((sentence) => {
      const path = HANDS_OFF.exec(sentence)?.[1];
      if (!path || given.some(({ command }) => command.replace(/^\S+/, "").includes(path)))
        return [];
      const isFolder = root.hasFolder(path);
      const isKnown = guarded.some(
        ({ value, source }) => value.includes(path) || source.startsWith(path),
      );
      if (isKnown || !(isFolder || files.isTracked(path))) return [];
      return {
        key: "guard.readOnly",
        value: `./${literal(path)}${isFolder ? "/" : ""}`.replace(/^\.\/(?=.*\/.)/, ""),
        source: placeOf(statement),
      };
    });
  });
  return found
    .filter(({ value }, at) => found.findIndex((one) => one.value === value) === at)
    .slice(0, MOST_PATHS);
}

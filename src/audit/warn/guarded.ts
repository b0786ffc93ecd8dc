// A misspelt path guards nothing. But many rules are precautions, for files that are not there yet or ought not to be.
import path from "node:path";
import { gitIgnores } from "../../generate/project/git-ignores.ts";
import { isGlob } from "../../guard/rules/glob.ts";
import { withinLimits } from "../../guard/rules/limits.ts";
import { matchPath } from "../../guard/rules/paths.ts";
import { pathLists } from "../../guard/rules/rules-format.ts";
import { placeAt } from "../../runtime/project/place.ts";
import { walk } from "../../shared/disk.ts";
import type { Files } from "../../shared/input/files.ts";
import { nearest } from "../../shared/input/suggest.ts";
import { asRecord, strings } from "../../shared/narrow.ts";
import type { AuditWarning, Finding } from "../finding.ts";
import { lineWith } from "../judgement.ts";
import { parseData } from "../read/data.ts";
import type { Harness } from "../read/harness.ts";

const KEPT_KEYS = ["readOnlyPaths", "addOnlyPaths", "noDeletePaths"] as const;
/** Of each list, from its end, where new lines go. */
const MOST_CHECKED = 100;
/** Guarded in any project, in case they appear. So is a kind of file, such as `*.lock`. */
const PRECAUTION = /^(\.\/)?\.(env|git|pi|harness)\b|^\*\*\/|^[^/]*\*[^/]*\/?$/;
const NOT_IN_PROJECT = /^([!~/$]|\.\.\/|[A-Za-z]:)|\{/;
/** More than this many that match nothing are a list for all projects. */
const MOST_BY_MISTAKE = 5;

/** `explained` are the rules of which git shows what became. */
export function idleRules(
  { files }: Harness,
  findings: Finding[],
  explained: (file: string, line?: number) => boolean,
): AuditWarning[] {
  return findings
    .filter(({ kind, status }) => kind === "rules" && status === "built")
    .flatMap(({ path: file }): AuditWarning[] => {
      const text = files.text(file) ?? "";
      const rules = asRecord(parseData(file, text).value);
      const { lists } = withinLimits(
        pathLists((key) => strings(rules[key]).slice(-MOST_CHECKED)),
        0,
      );
      const isAbsent = (glob: string) =>
        !PRECAUTION.test(glob) && !NOT_IN_PROJECT.test(glob) && !files.shape(glob);
      const all = Object.values(rules).flatMap(strings);
      const isMisspelt = (glob: string) => {
        const meant = oneSlipAway(files, glob);
        // Another ending is another kind of file: bun.lockb is no misspelt bun.lock.
        const isOtherKind = meant?.includes(".") && path.extname(meant) !== path.extname(glob);
        return meant !== undefined && !all.includes(meant) && !isOtherKind;
      };
      const kept = matchingNothing(files, KEPT_KEYS.flatMap((key) => lists[key]).filter(isAbsent));
      const secrets = lists.zeroAccessPaths.filter(isAbsent);
      const idle = [
        ...kept.filter((glob) => kept.length <= MOST_BY_MISTAKE || isMisspelt(glob)),
        ...matchingNothing(files, secrets.filter(isMisspelt)),
      ].filter((glob) => !explained(file, lineWith(text, glob)));
      const [first] = idle;
      if (!first) return [];
      const message = `${file} guards paths that match nothing here: ${[...new Set(idle)].join(", ")}. Check their spelling.`;
      return [{ code: "guards-nothing", message, path: file, line: lineWith(text, first) }];
    });
}

/** In a project too large to look through, only a path without wildcards is sure. */
function matchingNothing(files: Files, globs: string[]): string[] {
  if (globs.length === 0) return [];
  const place = placeAt(files.root);
  const isIgnored = gitIgnores(files.root);
  const { found, complete } = walk([place.root], 1500);
  return globs.filter((glob) => {
    // What git ignores is made later, by a build or a first run.
    if (isIgnored(glob) && !oneSlipAway(files, glob)) return false;
    if (/\/./.test(glob) && !isGlob(glob)) return true;
    const only = [glob];
    return complete && ![...found.keys()].some((file) => matchPath(only, file, place));
  });
}

/** The name that is one typing mistake from the first part of a path that is not there. */
function oneSlipAway(files: Files, glob: string): string | undefined {
  let folder = ".";
  for (const part of glob.split("/").filter(Boolean)) {
    const names = files.list(folder).map((file) => path.posix.basename(file));
    if (!names.includes(part) && part !== ".")
      return part.length > 4 ? nearest(part, names, 1) : undefined;
    folder = path.posix.join(folder, part);
  }
  return undefined;
}

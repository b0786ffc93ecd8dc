import type { Warning } from "../../report/warning.ts";
import { walk } from "../../runtime/rules/disk.ts";
import { isGlob } from "../../runtime/rules/glob.ts";
import { matchPath, placeAt } from "../../runtime/rules/paths.ts";
import type { Finding } from "../finding.ts";
import { strings } from "../inventory/resources.ts";
import type { Harness } from "../read/harness.ts";
import { parseData } from "../read/yaml.ts";

const KEYS = ["zeroAccessPaths", "readOnlyPaths", "addOnlyPaths", "noDeletePaths"];
/** Guarded in any project, in case they appear. */
const PRECAUTION = /^(\.\/)?\.(env|git|pi|harness)\b/;
const NOT_IN_PROJECT = /^([!~/$]|\.\.\/|[A-Za-z]:)/;
const MOST_NAMED = 8;

/** A misspelt path guards nothing. In a project too large to look through, only a path without wildcards is sure. */
export function idleRules({ files }: Harness, findings: Finding[]): Warning[] {
  return findings
    .filter(({ kind, status }) => kind === "rules" && status === "built")
    .flatMap(({ path: file }) => {
      const rules = Object(parseData(file, files.text(file) ?? "").value);
      const globs = new Set(KEYS.flatMap((key) => strings(rules[key])));
      const doubtful = [...globs].filter(
        (glob) =>
          !PRECAUTION.test(glob) &&
          !NOT_IN_PROJECT.test(glob) &&
          !glob.includes("{") &&
          !files.shape(glob),
      );
      if (doubtful.length === 0) return [];

      const place = placeAt(files.root);
      const { found, complete } = walk([place.root], 1500);
      const idle = doubtful.filter((glob) => {
        if (/\/./.test(glob) && !isGlob(glob)) return true;
        const only = [glob];
        return complete && ![...found.keys()].some((path) => matchPath(only, path, place));
      });
      if (idle.length === 0) return [];
      const more = idle.length > MOST_NAMED ? ` and ${idle.length - MOST_NAMED} more` : "";
      const message = `${file} guards paths that match nothing here: ${idle.slice(0, MOST_NAMED).join(", ")}${more}. Check their spelling.`;
      return [{ code: "guards-nothing", message }];
    });
}

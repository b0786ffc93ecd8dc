import { sessionsOf } from "../pi/installed.ts";
import { formatMatches, searchSessions } from "../runtime/recovery/session-search.ts";
import { UserError } from "../shared/errors.ts";
import { print, printableLines, printJson } from "./report/style.ts";
import { findRoot, projectTop } from "./root.ts";

export async function sessions(
  typed: string[],
  options: { limit: string; json?: boolean },
): Promise<void> {
  const words = typed.join(" ");
  if (!words.trim()) throw new UserError("Give some words to look for.");
  if (!/^[1-9]\d*$/.test(options.limit))
    throw new UserError("--limit takes a whole number, such as 50.");
  const root = findRoot() ?? projectTop();
  const folder = sessionsOf(root);
  const matches = await searchSessions({ folder, root, words, limit: Number(options.limit) });
  if (options.json) printJson({ version: 1, matches });
  else print(printableLines(formatMatches(matches)));
}

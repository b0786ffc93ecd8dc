import path from "node:path";
import { UserError } from "../errors.ts";
import { readSettings } from "../pi/installed.ts";
import { agentFolder } from "../pi/locate.ts";
import { print, printableLines, printJson } from "../report/style.ts";
import {
  formatMatches,
  searchSessions,
  sessionFolder,
} from "../runtime/recovery/session-search.ts";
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
  const setting =
    readSettings(path.join(root, ".pi")).sessionDir ?? readSettings(agentFolder()).sessionDir;
  const folder = sessionFolder(root, typeof setting === "string" ? setting : undefined);
  const matches = await searchSessions({ folder, root, words, limit: Number(options.limit) });
  if (options.json) printJson({ version: 1, matches });
  else print(printableLines(formatMatches(matches)));
}

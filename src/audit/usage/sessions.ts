// The entries of a project's Pi sessions, one at a time.

import path from "node:path";
import { sessionsOf } from "../../pi/installed.ts";
import { linesOfSession } from "../../runtime/recovery/session-search.ts";
import { real, stat } from "../../shared/disk.ts";
import { Files } from "../../shared/input/files.ts";
import { parseRecord } from "../../shared/narrow.ts";

export type SessionEntry = Record<string, unknown>;

/** The first line of a session file, which says whose it is. */
async function headerOf(file: string): Promise<SessionEntry> {
  try {
    for await (const line of linesOfSession(file)) if (line.trim()) return parseRecord(line.trim());
  } catch {}
  return {};
}

/** Calls `visit` for each entry, a session's header too. An entry that a fork copied comes once. */
export async function readSessions(
  root: string,
  visit: (entry: SessionEntry) => void,
): Promise<void> {
  const folder = sessionsOf(root);
  const sessions: { file: string; header: SessionEntry }[] = [];
  for (const name of new Files(folder).list(".")) {
    const file = path.join(folder, name);
    const header = name.endsWith(".jsonl") && stat(file)?.isFile() ? await headerOf(file) : {};
    // A folder that settings name may hold other projects' sessions too.
    const isOurs = typeof header.cwd !== "string" || real(path.resolve(header.cwd)) === real(root);
    if (header.type === "session" && isOurs) sessions.push({ file, header });
  }

  const parents = new Set(
    sessions.map(({ header }) => path.basename(String(header.parentSession))),
  );
  const copied = new Set<string>();
  for (const { file, header } of sessions) {
    const isForked = header.parentSession !== undefined || parents.has(path.basename(file));
    for await (const line of linesOfSession(file)) {
      const entry = parseRecord(line.trim());
      const key = `${entry.id} ${entry.timestamp}`;
      if (isForked && entry.id !== undefined && copied.has(key)) continue;
      if (isForked) copied.add(key);
      visit(entry);
    }
  }
}

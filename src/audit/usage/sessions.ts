// The entries of a project's Pi sessions, one at a time.

import path from "node:path";
import { sessionsOf } from "../../pi/installed.ts";
import { linesOfSession } from "../../runtime/recovery/session-search.ts";
import { real, stat } from "../../shared/disk.ts";
import { Files } from "../../shared/input/files.ts";
import { parseRecord } from "../../shared/narrow.ts";

export type SessionEntry = Record<string, unknown>;

/** The lines of a JSONL file, as far as it can be read. A torn line has no keys. */
export async function* entriesOf(file: string): AsyncGenerator<SessionEntry> {
  if (!stat(file)?.isFile()) return;
  try {
    for await (const line of linesOfSession(file)) if (line.trim()) yield parseRecord(line.trim());
  } catch {}
}

/** The first line of a session file, which says whose it is. */
async function headerOf(file: string): Promise<SessionEntry> {
  for await (const entry of entriesOf(file)) return entry;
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
    const header = name.endsWith(".jsonl") ? await headerOf(file) : {};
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
    for await (const entry of entriesOf(file)) {
      const key = `${entry.id} ${entry.timestamp}`;
      if (isForked && entry.id !== undefined && copied.has(key)) continue;
      if (isForked) copied.add(key);
      visit(entry);
    }
  }
}

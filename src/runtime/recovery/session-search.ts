// Searches a project's session logs as a stream, so their size does not matter. Nothing here needs Pi.

import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { escapeRegExp } from "../../guard/rules/glob.ts";
import { lineSplitter } from "../../shared/lines.ts";
import { asList, asRecord, parseRecord, valueAt } from "../../shared/narrow.ts";
import { describeCall, oneLine, textOf } from "../../shared/text.ts";

/** A longer line, such as one with an image, is passed over. */
const MOST_LINE = 4_000_000;
const OWN_TOOL = "search_sessions";

export interface Match {
  session: string;
  file: string;
  time: string;
  /** The tool call, if the words are in it or in its result. Else who spoke. */
  call?: string;
  role: string;
  excerpt: string;
}

export interface Search {
  folder: string;
  /** A folder may hold other projects' sessions too. */
  root: string;
  words: string;
  limit?: number;
  signal?: AbortSignal;
}

/** Where Pi keeps a project's sessions. `setting` is its `sessionDir`. */
export function sessionFolder(root: string, setting?: string): string {
  const {
    PI_CODING_AGENT_SESSION_DIR: chosen = setting,
    PI_CODING_AGENT_DIR: agent = "~/.pi/agent",
  } = process.env;
  const folder =
    chosen || `${agent}/sessions/--${root.replace(/^[/\\]/, "").replace(/[/\\:]/g, "-")}--`;
  return path.resolve(
    root,
    folder.replace(/^~(?=$|[/\\])/, () => os.homedir()),
  );
}

/** The newest matches, newest session first. Letter case does not count. */
export async function searchSessions({ folder, limit = 20, ...search }: Search): Promise<Match[]> {
  const files = fs.existsSync(folder)
    ? fs.readdirSync(folder).filter((name) => name.endsWith(".jsonl"))
    : [];
  const matches: Match[] = [];
  for (const name of files.sort().reverse()) {
    if (matches.length < limit)
      matches.push(...(await searchFile(path.join(folder, name), search, limit - matches.length)));
  }
  return matches;
}

async function searchFile(
  file: string,
  { root, words, signal }: Omit<Search, "folder">,
  limit: number,
): Promise<Match[]> {
  const wanted = words.toLowerCase().split(/\s+/).filter(Boolean);
  const holdsAll = (text: string) => wanted.every((word) => text.toLowerCase().includes(word));
  // Parsing is the cost, so a line is first looked at as it is written.
  const asJson = wanted.map((word) => escapeRegExp(JSON.stringify(word).slice(1, -1)));
  const written = new RegExp(asJson.join("|"), "iu");

  const matches: Match[] = [];
  let session: string | undefined;
  let asking = { line: "", hit: false };
  for await (const line of linesOfSession(file, signal)) {
    if (session === undefined) {
      const header = parseRecord(line);
      if (header.cwd && path.resolve(String(header.cwd)) !== root) break;
      session = String(header.id ?? path.basename(file, ".jsonl"));
    }
    const hit = written.test(line);
    if (line.includes('"type":"toolCall"')) asking = { line, hit };
    else if (!hit && !(asking.hit && line.includes('"role":"toolResult"'))) continue;
    if (!hit && asking.line === line) continue;

    const entry = parseRecord(line);
    const message = asRecord(entry.message);
    const [time, role] = [String(entry.timestamp ?? ""), String(message.role ?? "summary")];
    const calls = message.toolCallId
      ? valueAt(parseRecord(asking.line), ["message", "content"])
      : [];
    const found = asList(calls)
      .map(asRecord)
      .find(({ id }) => id === message.toolCallId);
    const asked = found && { name: String(found.name), arguments: asRecord(found.arguments) };
    const call = asked
      ? describeCall(asked)
      : message.command
        ? `bash ${message.command}`
        : undefined;
    const text = textOf(message.content) || textOf(message.output) || textOf(entry.summary);
    if (role === "system" || message.excludeFromContext || asked?.name === OWN_TOOL) continue;
    if (!holdsAll(`${call ?? ""} ${asked ? JSON.stringify(asked.arguments) : ""} ${text}`))
      continue;

    const at = Math.max(0, ...wanted.map((word) => text.toLowerCase().indexOf(word)));
    matches.push({
      session,
      file,
      time,
      role,
      call: call && oneLine(call),
      excerpt: oneLine(text.slice(Math.max(0, at - 60))),
    });
    if (matches.length > limit) matches.shift();
  }
  return matches.reverse();
}

export async function* linesOfSession(file: string, signal?: AbortSignal): AsyncGenerator<string> {
  const split = lineSplitter(MOST_LINE);
  for await (const chunk of fs.createReadStream(file, { encoding: "utf8", signal }))
    yield* split(String(chunk));
  yield* split("\n");
}

export function formatMatches(matches: Match[]): string {
  const shown = matches.map(
    ({ session, time, role, call, excerpt }) =>
      `${time.slice(0, 19)}  session ${session}\n  ${call ?? role}\n  ${excerpt}`,
  );
  return shown.join("\n\n") || "No session holds all of these words.";
}

// What a verifier needs of a session, within a fixed size. Where something must go, the oldest goes first.
import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { maskSecrets } from "../../guard/masks/secrets.ts";
import { changedFiles } from "../../shared/changed-files.ts";
import { git } from "../../shared/git.ts";
import { oneLine, textOf } from "../../shared/text.ts";
import { toolCallsIn } from "../shared/tool-calls.ts";

/** In characters: for a whole section, and for one item of it. */
const DIGEST_ROOM = {
  requests: { all: 8000, each: 3500 },
  claims: { all: 7000, each: 3500 },
  files: { all: 3000, each: 300 },
  commands: { all: 10_000, each: 1200 },
};

const ONLY_LOOKS = ["read", "grep", "find", "ls", "tilldone"];
/** Messages of ours that report on work: what children said, and what the checks found. */
const REPORTS = ["lead", "chain", "pge", "best-of", "verify", "done"];

type Sections = Record<keyof typeof DIGEST_ROOM, string[]>;

export async function digest(branch: SessionEntry[], cwd: string): Promise<string> {
  const { requests, claims, files, commands } = sectionsOf(branch);
  const [first, ...later] = requests;
  const { all, each } = DIGEST_ROOM.requests;
  const opening = first ? [asItem(first, each)] : [];
  const { against, changes } = await changesSince(branch[0]?.timestamp, cwd);
  const sections = {
    "What the user asked": [...opening, ...latest(later, { all: all - each, each })],
    "What the builder said": latest(claims, DIGEST_ROOM.claims),
    "Files that the builder edited or wrote": latest(files, DIGEST_ROOM.files),
    [`Files that differ from ${against}, whoever changed them`]: latest(changes, DIGEST_ROOM.files),
    "Commands and their results, with edits in between": latest(commands, DIGEST_ROOM.commands),
  };
  return Object.entries(sections)
    .map(([title, items]) => `## ${title}\n${items.join("\n") || "None seen."}`)
    .join("\n\n");
}

function sectionsOf(branch: SessionEntry[]): Sections {
  const found: Sections = { requests: [], claims: [], files: [], commands: [] };
  for (const entry of branch) {
    if (entry.type === "custom_message" && entry.display && REPORTS.includes(entry.customType))
      found.claims.push(`(from ${entry.customType}) ${textOf(entry.content)}`);
    if (entry.type !== "message") continue;
    const { message } = entry;
    if (message.role === "user") found.requests.push(textOf(message.content));
    if (message.role === "assistant" && textOf(message.content).trim())
      found.claims.push(textOf(message.content));
  }
  for (const { tool, label, result, failed, isUsers } of toolCallsIn(branch)) {
    if (ONLY_LOOKS.includes(tool)) continue;
    const subject = label.slice(tool.length + 1);
    const call = oneLine(maskSecrets(isUsers ? `the user ran ${subject}` : label), 300);
    const hasWritten = !failed && (tool === "edit" || tool === "write");
    found.commands.push(`${call} (${failed ? "failed" : "ok"})\n${hasWritten ? "" : result}`);
    if (hasWritten) found.files = [...found.files.filter((file) => file !== subject), subject];
  }
  return found;
}

/** Git also sees the work of scripts and children, and against the session's first commit what was committed since. */
async function changesSince(started: string | undefined, cwd: string) {
  const asked = ["rev-list", "-1", "--first-parent", `--before=${started ?? "now"}`, "HEAD", "--"];
  const commit = (await git(asked, { cwd }).catch(() => "")).slice(0, 12) || undefined;
  const changes = (await changedFiles(cwd, commit)).map(({ file, how }) => `${file} (${how})`);
  return { against: commit ? `commit ${commit}` : "the last commit", changes };
}

/** The last items that fit, oldest first. */
export function latest(texts: string[], { all, each }: { all: number; each: number }): string[] {
  const items: string[] = [];
  let room = all;
  for (const text of texts.toReversed()) {
    const item = asItem(text, each);
    room -= item.length + 1;
    if (room < 0) return [`- [${texts.length - items.length} more left out]`, ...items];
    items.unshift(item);
  }
  return items;
}

/** Indented, so that no text can pass for a heading. A long one loses its middle, after its secrets are masked. */
function asItem(text: string, most: number): string {
  const whole = maskSecrets(text).trim().replaceAll("\n", "\n  ");
  const start = Math.floor(most / 3);
  const kept =
    whole.length > most ? `${whole.slice(0, start)} […] ${whole.slice(start - most)}` : whole;
  return `- ${kept.replace(/\p{Cs}/gu, "")}`;
}

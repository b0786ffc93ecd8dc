// Counts what each entry of a session, and each run of child agents, shows.
import { attempt } from "../../shared/disk.ts";
import { asList, asRecord } from "../../shared/narrow.ts";
import { textOf } from "../../shared/text.ts";
import type { Run } from "./runs.ts";
import type { Usage } from "./schema.ts";
import type { SessionEntry } from "./sessions.ts";
import { promptOf, type Subjects } from "./subjects.ts";

export interface Count {
  uses: number;
  failures: number;
  lastUsed?: string;
}

export class Tally {
  sessions = 0;
  since: string | undefined;
  /** By a file's path, `tool <name>` or `command <name>`. */
  private readonly counts = new Map<string, Count>();
  readonly rules = new Map<string, Usage["guard"][number]>();
  private readonly subjects: Subjects;
  private readonly rulesNamedBy: (reason: string) => string[];
  /** The calls of this session that the guard refused. That is no failure of their tool. */
  private readonly refused = new Set<unknown>();
  /** The runs whose agents were counted from their record. */
  private readonly recorded = new Set<unknown>();
  private time: string | undefined;

  constructor(subjects: Subjects, rulesNamedBy: (reason: string) => string[]) {
    this.subjects = subjects;
    this.rulesNamedBy = rulesNamedBy;
  }

  of(key: string): Count {
    return this.counts.get(key) ?? { uses: 0, failures: 0 };
  }

  add(entry: SessionEntry): void {
    const message = asRecord(entry.message);
    this.setTime(entry.timestamp);
    if (entry.type === "session") this.addSession();
    else if (entry.type === "custom" && entry.customType === "guard")
      this.addDecision(asRecord(entry.data));
    else if (entry.type === "custom_message" && entry.display) this.addOutput(entry);
    else if (message.role === "user") this.addTyped(textOf(message.content).trim());
    else if (message.role === "toolResult") this.addResult(message);
    else if (message.role === "assistant")
      for (const part of asList(message.content).map(asRecord))
        if (part.type === "toolCall") this.addCall(part);
  }

  /** Runs are added before the sessions that name them. */
  async addRun({ id, chain, started, entries }: Run): Promise<void> {
    this.setTime(started[0]?.time);
    if (chain) this.count(this.subjects.chains.get(chain));
    for (const { agent, time } of started) {
      this.setTime(time);
      this.countAgent(agent);
      this.recorded.add(id);
    }
    this.refused.clear();
    for await (const entry of entries) this.add(entry);
  }

  /** A time is written afresh, so that no text of the session's comes along. */
  private setTime(stored: unknown): void {
    this.time = attempt(() => new Date(String(stored)).toISOString());
  }

  private count(key: string | undefined): void {
    if (key === undefined) return;
    const { uses, failures, lastUsed } = this.of(key);
    this.counts.set(key, { uses: uses + 1, failures, lastUsed: later(lastUsed, this.time) });
  }

  private countNamed(kind: "tool" | "command", name: unknown): boolean {
    const file = this.subjects[`${kind}s`].get(String(name));
    if (file) for (const key of [file, `${kind} ${name}`]) this.count(key);
    return file !== undefined;
  }

  private countAgent(name: unknown): void {
    if (typeof name === "string") this.count(this.subjects.agents.get(name.toLowerCase()));
  }

  private addSession(): void {
    this.sessions++;
    this.refused.clear();
    if (this.time && (!this.since || this.time < this.since)) this.since = this.time;
  }

  private addTyped(text: string): void {
    const { skills, prompts } = this.subjects;
    const skill = /^(?:<skill name="|\/skill:)([^"\s]+)/.exec(text)?.[1];
    const command = /^\/(\S+)/.exec(text)?.[1];
    if (skill) this.count(skills.get(skill));
    else if (!this.countNamed("command", command))
      this.count(
        prompts.find(({ name }) => name === command)?.file ?? promptOf(text, this.subjects),
      );
  }

  /** Pi stores nothing of a command. One that prints under its own name, as ours do, shows by that. */
  private addOutput({ customType, content }: SessionEntry): void {
    if (!this.countNamed("command", customType)) return;
    const id = /\nRecord: \.harness\/([\w-]+)\/$/.exec(textOf(content))?.[1];
    // Only /verify says which agent ran once its record is gone.
    if (customType === "verify" && !this.recorded.has(id)) this.countAgent("verifier");
  }

  private addCall({ name, arguments: given }: SessionEntry): void {
    const args = asRecord(given);
    if (this.countNamed("tool", name))
      this.countAgent(args.agent || (name === "dispatch" && "worker"));
    // The model loads a skill by reading its file. The project may have been elsewhere then.
    const opened = String(
      (name === "read" && args.path) || (name === "bash" && args.command) || "",
    );
    if (name === "bash" && !/^(cat|head|sed -n)\b/.test(opened)) return;
    const words = name === "bash" ? opened.split(/[\s"']+/) : [opened];
    for (const word of words.map((one) => `/${one.replaceAll("\\", "/").replace(/^@/, "")}`)) {
      if (word.endsWith(".md"))
        this.count([...this.subjects.skills.values()].find((file) => word.endsWith(`/${file}`)));
    }
  }

  private addResult({ toolName, toolCallId, isError, content }: SessionEntry): void {
    const count = this.counts.get(`tool ${toolName}`);
    const isRefused = this.refused.delete(toolCallId) || textOf(content).startsWith("Blocked by ");
    if (count && isError === true && !isRefused) count.failures++;
  }

  private addDecision({ decision, reason, answer, toolCallId }: SessionEntry): void {
    const isAllowed = answer === "once" || answer === "session";
    // A block with an answer is one that /guard allow had lifted.
    if (decision === "block" ? isAllowed : decision !== "ask" && decision !== "restore") return;
    if (!isAllowed && decision !== "restore") this.refused.add(toolCallId);
    this.count(GUARD);
    for (const rule of decision === "restore" ? [RESTORED] : this.rulesNamedBy(String(reason))) {
      const row = this.rules.get(rule) ?? { rule, blocks: 0, asks: 0, allowed: 0 };
      row[decision === "ask" ? "asks" : "blocks"]++;
      if (isAllowed) row.allowed++;
      this.rules.set(rule, { ...row, lastUsed: later(row.lastUsed, this.time) });
    }
  }
}

/** The key under which the guard's decisions are counted. */
export const GUARD = "guard decisions";
const RESTORED = "noDeletePaths: put back after a script";

export const later = (one?: string, other?: string): string | undefined =>
  (one ?? "") > (other ?? "") ? one : other;

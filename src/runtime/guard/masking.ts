// The masker in one Pi: each way in which a program's output reaches the model or the session file.
import type {
  ExtensionAPI,
  ExtensionContext,
  SessionManager,
  ToolCallEvent,
} from "@earendil-works/pi-coding-agent";
import { Masker } from "../../guard/masks/masker.ts";
import { type Activity, changesAnything, type Place } from "../../guard/rules/activity.ts";
import { quote } from "../../guard/rules/glob.ts";
import type { Rules } from "../../guard/rules/rules-format.ts";
import { resolve, startOfText } from "../../shared/disk.ts";
import { offerMasker } from "../../shared/masked.ts";
import { isRecord } from "../../shared/narrow.ts";
import { allowancesOf } from "./allowances.ts";

/** These may print what a closed file held in an earlier commit, with nothing to say which file that was. */
const SHOWS_HISTORY =
  /\bgit\b.*\s(show|diff\S*|grep|cat-file|blame|archive|format-patch|whatchanged|stash show|(log|reflog)\s(.*\s)?(-[a-z]*[pu]\b|-[LU]|--patch|--cc|--word-diff))/;
const FILE_TOOLS = ["read", "grep", "find", "ls", "edit", "write"];
const MOST_WORDS_CONSIDERED = 200;
const SLOW_UPDATE_MS = 50;
const UNCHECKED = "[The guard could not check this for secrets, so it is left out.]";

export const WRITE_BACK_ADVICE =
  "To change a file that holds a secret, edit only the text around the mask. To use a secret, have the program load it from its file or its variable. If you need the value itself, ask the user.";

/** Changes each string in JSON-like data. What does not change stays the same object. */
export function mapStrings<Value>(value: Value, change: (text: string) => string): Value {
  if (typeof value === "string") return change(value) as Value;
  if (!Array.isArray(value) && (!isRecord(value) || value.type === "image")) return value;
  const before = Object.entries(value);
  const after = before.map(([key, item]) => [key, mapStrings(item, change)] as const);
  if (after.every(([, item], at) => item === before[at]?.[1])) return value;
  return (
    Array.isArray(value) ? after.map(([, item]) => item) : Object.fromEntries(after)
  ) as Value;
}

function stringsIn(value: unknown): string[] {
  const texts: string[] = [];
  mapStrings(value, (text) => texts[texts.push(text) - 1] ?? "");
  return texts;
}

export class Masking {
  private readonly masker: Masker;
  private readonly place: Place;
  private readonly written: () => string;
  private readonly rules: () => Rules;
  /** Globs of the closed files that an allowed command reads. */
  private readonly opened: string[] = [];
  /** By call, the texts of its result that are masked already. */
  private readonly checked = new Map<string, Set<string>>();
  private lastUpdate: { id: string; safe: object; holdsUntil: number } | undefined;

  constructor(place: Place, ctx: ExtensionContext, rules: () => Rules) {
    const { sessionManager } = ctx;
    this.place = place;
    this.rules = rules;
    this.written = () => writtenByModel(sessionManager);
    this.masker = new Masker(place, {
      allowed: () => [...allowancesOf(ctx).paths, ...this.opened],
      began: Date.parse(sessionBegan(ctx)) || undefined,
    });
  }

  /** Covers all but a tool's final result, which the guard passes to `result`. */
  watch(pi: ExtensionAPI, ctx: ExtensionContext): void {
    // Their texts go to files and to other models. A token that this model typed may be the user's real one.
    const withdraw = offerMasker((text, hasRun) => this.masked(text, hasRun, () => ""));

    // Pi takes no answer to this event, but shows and logs the very same object.
    pi.on("tool_execution_update", ({ toolCallId, partialResult }) => {
      if (isRecord(partialResult))
        Object.assign(partialResult, this.update(toolCallId, partialResult));
    });

    // A later extension may have added to the result, and a call that was refused has no `tool_result`.
    pi.on("tool_execution_end", ({ toolCallId, result }) => {
      const known = this.checked.get(toolCallId);
      this.checked.delete(toolCallId);
      if (isRecord(result) && !stringsIn(result).every((text) => known?.has(text)))
        Object.assign(result, this.masked(result, true));
    });

    // What other extensions send to the model.
    pi.on("input", ({ source, text }) => {
      const safe = source === "extension" ? this.masked(text, true) : text;
      return safe === text ? { action: "continue" } : { action: "transform", text: safe };
    });
    pi.on("message_end", ({ message }) =>
      message.role === "custom" ? { message: this.masked(message, true) } : undefined,
    );

    // No event has a `!` command's output, or a message sent between turns. The model gets what the session stores.
    const session = ctx.sessionManager as SessionManager;
    const { appendMessage, appendCustomMessageEntry } = session;
    session.appendCustomMessageEntry = (...parts) =>
      appendCustomMessageEntry.apply(session, this.masked(parts, true));
    session.appendMessage = (message, ...rest) => {
      if (message.role === "bashExecution") {
        this.prepareFor(message.command);
        message.output = this.masked(message.output, true);
      }
      return appendMessage.call(session, message, ...rest);
    };

    pi.on("session_shutdown", () => {
      Object.assign(session, { appendMessage, appendCustomMessageEntry });
      withdraw();
    });
  }

  /** Before a call, since it may change or delete a closed file and print what that held. */
  before({ input }: ToolCallEvent, activity: Activity, isExcused: boolean): void {
    const { command } = input as Record<string, unknown>;
    this.prepareFor(typeof command === "string" ? command : "");
    for (const { action, path } of isExcused ? activity.effects : [])
      if (action === "read" && this.masker.values.isClosed(path)) this.opened.push(quote(path));
  }

  result<Parts>(
    { toolCallId, toolName }: Pick<ToolCallEvent, "toolCallId" | "toolName">,
    parts: Parts,
  ): Parts {
    const safe = this.masked(parts, !FILE_TOOLS.includes(toolName));
    this.checked.set(toolCallId, new Set(stringsIn(safe)));
    return safe;
  }

  /** The reason to refuse a call that would put a mask where its value belongs. */
  writeBack({ toolName, input }: ToolCallEvent, activity: Activity): string | undefined {
    if (!changesAnything(activity)) return undefined;
    const masks = stringsIn(input).flatMap((text) => this.masker.masksIn(text));
    if (masks.length === 0) return undefined;
    // A document may speak of masks.
    const file = FILE_TOOLS.includes(toolName) ? activity.effects[0]?.path : undefined;
    const there = file ? startOfText(file) : "";
    const mask = masks.find((one) => !there.includes(one));
    return mask && `${mask} only stands for a secret, and would take the place of the real value`;
  }

  /** In a huge project, the look for new closed files is slow. An update that comes too soon repeats the last. */
  private update(id: string, partial: Record<string, unknown>): object {
    const began = performance.now();
    if (this.lastUpdate?.id === id && began < this.lastUpdate.holdsUntil)
      return this.lastUpdate.safe;
    const { content, ...rest } = this.masked(partial, true);
    // The last word may be the start of a secret.
    const whole = (text: string) => text.replace(/(?<![\w+/=-])[\w+/=-]{8,}$/, "");
    const safe = {
      details: undefined,
      structuredContent: undefined,
      ...rest,
      content: mapStrings(content, whole),
    };
    const took = performance.now() - began;
    this.lastUpdate = { id, safe, holdsUntil: took > SLOW_UPDATE_MS ? began + 4 * took : 0 };
    return safe;
  }

  private prepareFor(command: string): void {
    const rules = this.rules();
    const { values } = this.masker.refresh(rules);
    const words = command.match(/[^\s"'`=<>|;&()]*[./][^\s"'`<>|;&()]*/g) ?? [];
    for (const word of words.slice(0, MOST_WORDS_CONSIDERED))
      values.consider(resolve(this.place.cwd, word));
    if (SHOWS_HISTORY.test(command.slice(0, 5000))) values.addHistory(rules);
  }

  /** Pi would pass a result on as it is if this threw. */
  private masked<Value>(value: Value, hasRun: boolean, written = this.written): Value {
    try {
      const masker = this.masker.refresh(this.rules(), hasRun);
      return mapStrings(value, (text) => (text.length < 8 ? text : masker.mask(text, written)));
    } catch {
      return mapStrings(value, (text) => (text.length < 8 ? text : UNCHECKED));
    }
  }
}

/** A child counts from the start of the user's session. */
function sessionBegan({ sessionManager }: ExtensionContext): string {
  const { env } = process;
  env.HARNESS_BEGAN =
    (env.HARNESS_CHILD && env.HARNESS_BEGAN) || (sessionManager.getHeader()?.timestamp ?? "");
  return env.HARNESS_BEGAN;
}

function writtenByModel(session: ExtensionContext["sessionManager"]): string {
  const parts = session
    .getBranch()
    .flatMap((entry) =>
      entry.type === "message" && entry.message.role === "assistant" ? entry.message.content : [],
    );
  return stringsIn(parts.filter(({ type }) => type === "toolCall")).join("\n");
}

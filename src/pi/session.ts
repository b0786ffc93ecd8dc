import { type PiLaunch, PiProcess } from "../runtime/project/pi-process.ts";
import { asRecord, parseRecord } from "../shared/narrow.ts";
import { textOf } from "../shared/text.ts";

/** A line of Pi's RPC output. Only the fields that we read are named. */
export interface PiEvent {
  type: string;
  id?: string;
  method?: string;
  title?: string;
  options?: string[];
  success?: boolean;
  error?: string;
  data?: unknown;
  toolName?: string;
  isError?: boolean;
  result?: { content?: { text?: string }[]; details?: unknown };
  [field: string]: unknown;
}

interface ToolResult {
  id: string;
  tool: string;
  isError: boolean;
  text: string;
}

/** All that happened because of one prompt. */
export interface Turn {
  /** An extension's command took the prompt. */
  handled: boolean;
  events: PiEvent[];
  results: ToolResult[];
  dialogs: PiEvent[];
  /** What the user was shown outside the model's words: notices, dialogs, statuses, widgets, custom messages. */
  shown: string;
}

/** Text picks the first option that holds it or fills an input; a boolean answers a confirm; null cancels. */
export type DialogAnswer = string | boolean | null;

export interface SessionOptions extends PiLaunch {
  /** Answers the dialogs that a prompt's own answers leave over. Absent: they are cancelled. */
  ask?(dialog: PiEvent): Promise<DialogAnswer>;
  onEvent?(event: PiEvent): void;
}

const DIALOGS = ["select", "confirm", "input", "editor"];

/** A conversation with one Pi: requests and their answers, prompts and dialogs. */
export class PiSession extends PiProcess {
  readonly events: PiEvent[] = [];
  private answers: DialogAnswer[] = [];
  private readonly listeners = new Set<(event: PiEvent) => void>();
  private readonly ask: SessionOptions["ask"];
  private sent = 0;

  constructor({ ask, onEvent, ...launch }: SessionOptions) {
    super(launch, (line) => this.receive(line));
    this.ask = ask;
    if (onEvent) this.listeners.add(onEvent);
  }

  /** Sends an RPC command and gives its `data`. */
  async send<Data = unknown>(type: string, fields: object = {}): Promise<Data> {
    const id = `request-${++this.sent}`;
    const response = this.waitFor(
      (event) => event.type === "response" && event.id === id,
      this.events.length,
    );
    this.write({ id, type, ...fields });
    const { success, error, data } = await response;
    if (!success) throw new Error(`Pi refused ${type}: ${error}`);
    return data as Data;
  }

  /** Types a message or a command and waits until Pi is idle. Dialogs beyond `answers` are cancelled. */
  async prompt(message: string, answers: DialogAnswer[] = []): Promise<Turn> {
    const from = this.events.length;
    let handled = false;
    const turn = await this.during(async () => {
      handled =
        (await this.send<{ disposition: string }>("prompt", { message })).disposition === "handled";
      // A command may itself have started a turn.
      const running =
        !handled || (await this.send<{ isStreaming: boolean }>("get_state")).isStreaming;
      if (running) await this.waitFor((event) => event.type === "agent_settled", from);
    }, answers);
    return { ...turn, handled };
  }

  /** All that happens until `work` ends. */
  async during(work: () => Promise<unknown>, answers: DialogAnswer[] = []): Promise<Turn> {
    const from = this.events.length;
    this.answers = [...answers];
    await work();
    return toTurn(this.events.slice(from));
  }

  /** The first matching event from index `from` on, whether it has come yet or not. Rejects if Pi exits. */
  waitFor(matches: (event: PiEvent) => boolean, from = 0): Promise<PiEvent> {
    const seen = this.events.slice(from).find(matches);
    if (seen) return Promise.resolve(seen);
    return new Promise((resolve, reject) => {
      const listener = (event: PiEvent) => {
        if (matches(event) && this.listeners.delete(listener)) resolve(event);
      };
      this.listeners.add(listener);
      void this.exited.then(() =>
        reject(new Error(`Pi exited: ${this.stderr.trim() || "it gave no reason"}`)),
      );
    });
  }

  private receive(line: string): void {
    const record = parseRecord(line);
    if (typeof record.type !== "string") return; // An extension wrote to stdout.
    const event = record as PiEvent;
    this.events.push(event);
    if (isDialog(event)) {
      void Promise.resolve(this.answers.shift() ?? this.ask?.(event) ?? null).then((answer) =>
        this.write({ type: "extension_ui_response", id: event.id, ...toResponse(event, answer) }),
      );
    }
    for (const listener of this.listeners) listener(event);
  }
}

const isDialog = (event: PiEvent): boolean =>
  event.type === "extension_ui_request" && DIALOGS.includes(event.method ?? "");

function toResponse({ method, options }: PiEvent, answer: DialogAnswer): object {
  if (answer === null) return { cancelled: true };
  if (method === "confirm") return { confirmed: answer === true };
  const wanted = String(answer);
  const value = options
    ? options.find((option) => option.toLowerCase().includes(wanted.toLowerCase()))
    : wanted;
  return value === undefined ? { cancelled: true } : { value };
}

function toTurn(events: PiEvent[]): Turn {
  // The calls of one turn end in any order, but start in the order that the model gave them.
  const started = events
    .filter((event) => event.type === "tool_execution_start")
    .map((event) => event.toolCallId);
  const results = events
    .filter((event) => event.type === "tool_execution_end")
    .sort((a, b) => started.indexOf(a.toolCallId) - started.indexOf(b.toolCallId))
    .map(({ toolCallId, toolName = "", isError = false, result }) => ({
      id: String(toolCallId),
      tool: toolName,
      isError,
      text: textOf(result?.content),
    }));
  const shown = events.flatMap(shownBy).flatMap(strings).join("\n");
  return { handled: true, events, results, dialogs: events.filter(isDialog), shown };
}

function shownBy(event: PiEvent): unknown[] {
  if (event.type === "extension_ui_request") {
    return [
      event.title,
      event.message,
      event.prefill,
      event.options,
      event.statusText,
      event.widgetLines,
    ];
  }
  if (event.type === "entry_appended") {
    const { customType, data } = asRecord(event.entry);
    return String(customType).startsWith("for-model:") ? [] : [data];
  }
  const message = asRecord(event.message);
  return event.type === "message_end" && message.role === "custom" && message.display
    ? [message.content]
    : [];
}

function strings(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return value && typeof value === "object" ? Object.values(value).flatMap(strings) : [];
}

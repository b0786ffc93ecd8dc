import { once } from "node:events";
import { createServer, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { textOf } from "../shared/text.ts";

export interface ToolCall {
  call: string;
  args?: Record<string, unknown>;
  id?: string;
}

/** One model turn: words, one tool call, several at once, or an HTTP failure. */
export type Reply = Partial<ToolCall> & {
  say?: string;
  calls?: ToolCall[];
  status?: number;
  finish?: "length";
  /** The prompt tokens to report. Absent: a quarter of the request's characters. */
  tokens?: number;
};

export interface ModelRequest {
  /** provider/id */
  model: string;
  system: string;
  tools: string[];
  /** All but the system prompt. */
  messages: { role: string; text: string; callId?: string }[];
  /** The system prompt and every message. */
  text: string;
  body: WireRequest;
  /** The Authorization header. */
  authorization?: string;
}

interface WireRequest {
  model: string;
  messages: {
    role: string;
    content?: string | { text?: string }[] | null;
    tool_calls?: unknown;
    tool_call_id?: string;
  }[];
  tools?: { function: { name: string } }[];
}

/** An extension that keeps the model talking for ever is hung too. */
const MOST_REQUESTS = 200;

export type Responder = (request: ModelRequest) => Reply | Promise<Reply>;

/** A model on the loopback address that speaks OpenAI's streaming chat completions and says what it is told to. */
export class ScriptedModel {
  readonly requests: ModelRequest[] = [];
  private onRequest: () => unknown = () => {};
  private responder: Responder = () => ({ say: "ok" });
  private calls = 0;
  private readonly server: Server = createServer(async (request, response) => {
    try {
      const provider = decodeURIComponent(request.url?.split("/")[1] ?? "");
      const parsed = parseRequest(provider, (await json(request)) as WireRequest);
      parsed.authorization = request.headers.authorization;
      this.requests.push(parsed);
      this.onRequest();
      this.send(response, await this.responder(parsed), parsed);
    } catch (error) {
      response.writeHead(400).end(String(error));
    }
  });

  static async start(): Promise<ScriptedModel> {
    const model = new ScriptedModel();
    await model.listen();
    return model;
  }

  async listen(): Promise<void> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
  }

  nextCallId(): string {
    return `call_${++this.calls}`;
  }

  /** Answers the next requests with these, in order, whichever Pi sends them. After the last it says "ok". */
  script(...replies: Reply[]): void {
    this.respond(() => replies.shift() ?? { say: "ok" });
  }

  respond(responder: Responder): void {
    this.responder = responder;
  }

  /** Gives up on work during which the model has not been asked anything for that long. */
  async unlessHung<Result>(work: Promise<Result>, seconds: number): Promise<Result> {
    let timer: NodeJS.Timeout | undefined;
    const hung = new Promise<never>((_resolve, reject) => {
      timer = setTimeout(() => reject(new Error(`Pi hung for ${seconds} seconds`)), seconds * 1000);
    });
    let left = MOST_REQUESTS;
    this.onRequest = () => left-- > 0 && timer?.refresh();
    return Promise.race([work, hung]).finally(() => clearTimeout(timer));
  }

  /** The `models.json` that makes Pi send these models (provider/id, with its context window) here. */
  modelsJson(windows: Record<string, number>): string {
    const { port } = this.server.address() as AddressInfo;
    const providers: Record<string, ReturnType<typeof providerAt>> = {};
    for (const [name, contextWindow] of Object.entries(windows)) {
      const [provider = "", ...id] = name.split("/");
      const baseUrl = `http://127.0.0.1:${port}/${encodeURIComponent(provider)}/v1`;
      providers[provider] ??= providerAt(baseUrl, []);
      const cost = { input: 1, output: 5, cacheRead: 0, cacheWrite: 0 };
      providers[provider].models.push({ id: id.join("/"), contextWindow, maxTokens: 4096, cost });
    }
    return JSON.stringify({ providers });
  }

  close(): void {
    this.server.close();
    this.server.closeAllConnections();
  }

  private send(response: ServerResponse, reply: Reply, request: ModelRequest): void {
    if (reply.status) {
      response.writeHead(reply.status, { "content-type": "application/json" });
      response.end(JSON.stringify({ error: { message: reply.say ?? "scripted failure" } }));
      return;
    }
    const calls = reply.calls ?? (reply.call ? [{ call: reply.call, args: reply.args }] : []);
    const tool_calls = calls.map(
      ({ call, args = {}, id = this.nextCallId() }: ToolCall, index) => ({
        index,
        id,
        type: "function",
        function: { name: call, arguments: JSON.stringify(args) },
      }),
    );
    const usage = {
      prompt_tokens: reply.tokens ?? Math.ceil(request.text.length / 4),
      completion_tokens: 10,
    };
    const finish_reason = reply.finish ?? (calls.length ? "tool_calls" : "stop");
    const delta = { role: "assistant", content: reply.say, tool_calls };
    const chunk = { choices: [{ index: 0, delta, finish_reason }], usage };
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
  }
}

/** An entry of `models.json`, with no real credentials. */
export function providerAt(baseUrl: string, models: object[]) {
  return { baseUrl, api: "openai-completions", apiKey: "scripted", models };
}

function parseRequest(provider: string, body: WireRequest): ModelRequest {
  const all = body.messages.map(({ role, content, tool_calls, tool_call_id }) => ({
    role,
    text: textOf(content) + (tool_calls ? JSON.stringify(tool_calls) : ""),
    ...(tool_call_id && { callId: tool_call_id }),
  }));
  const isSystem = ({ role }: { role: string }) => role === "system" || role === "developer";
  const joined = (messages: typeof all) => messages.map((message) => message.text).join("\n");
  return {
    model: `${provider}/${body.model}`,
    system: joined(all.filter(isSystem)),
    tools: (body.tools ?? []).map((tool) => tool.function.name),
    messages: all.filter((message) => !isSystem(message)),
    text: joined(all),
    body,
  };
}

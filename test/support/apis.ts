// A scripted model that speaks Anthropic's, OpenAI's and Google's own APIs, and keeps each request's body.
import { once } from "node:events";
import { createServer } from "node:http";
import path from "node:path";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { scriptedModel } from "./pi.ts";

const SIGNATURE = "c2lnbmVkIHRoaW5raW5n";

function anthropic({ say, calls }) {
  const blocks = [
    [
      { type: "thinking", thinking: "" },
      { type: "thinking_delta", thinking: "Hm." },
      { type: "signature_delta", signature: SIGNATURE },
    ],
    ...(say
      ? [
          [
            { type: "text", text: "" },
            { type: "text_delta", text: say },
          ],
        ]
      : []),
    ...calls.map(({ id, call, args }) => [
      { type: "tool_use", id, name: call, input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(args) },
    ]),
  ];
  const usage = { input_tokens: 1, output_tokens: 1 };
  return [
    { type: "message_start", message: { id: "msg", role: "assistant", content: [], usage } },
    ...blocks.flatMap(([content_block, ...deltas], index) => [
      { type: "content_block_start", index, content_block },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: { stop_reason: say ? "end_turn" : "tool_use" }, usage },
    { type: "message_stop" },
  ];
}

function openai({ say, calls }, number) {
  const text = { type: "output_text", text: say };
  const items = [
    { type: "reasoning", id: `rs_${number}`, summary: [], encrypted_content: SIGNATURE },
    ...(say ? [{ type: "message", id: `msg_${number}`, role: "assistant", content: [text] }] : []),
    ...calls.map(({ id, call, args }) => ({
      type: "function_call",
      id: `fc_${id}`,
      call_id: id,
      name: call,
      arguments: JSON.stringify(args),
    })),
  ];
  return [
    ...items.flatMap((item, output_index) => [
      { type: "response.output_item.added", output_index, item },
      { type: "response.output_item.done", output_index, item },
    ]),
    { type: "response.completed", response: { id: "resp", status: "completed", output: items } },
  ];
}

function google({ say, calls }) {
  const parts = [
    ...(say ? [{ text: say }] : []),
    ...calls.map(({ id, call, args }) => ({ functionCall: { id, name: call, args } })),
  ].map((part) => ({ ...part, thoughtSignature: SIGNATURE }));
  return [{ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] }];
}

/** How each API answers, and the parts of its request that a cache must find again, in order. */
export const APIS = {
  "anthropic-messages": {
    events: anthropic,
    parts: ({ tools, system, thinking, messages }) => [tools, system, thinking, ...messages],
  },
  "openai-responses": {
    events: openai,
    parts: ({ tools, instructions, reasoning, input }) => [
      tools,
      instructions,
      reasoning,
      ...input,
    ],
  },
  "google-generative-ai": {
    events: google,
    parts: ({ tools, systemInstruction, contents }) => [tools, systemInstruction, ...contents],
  },
};

/** Anthropic's cache mark moves to the last message, whose text is then wrapped in a list. Neither is content. */
function withoutCacheMarks(key, value) {
  if (key === "cache_control") return undefined;
  return key === "content" && typeof value === "string" ? [{ type: "text", text: value }] : value;
}

/** Makes acme/plain, the model that Pi starts on, a thinking model of this API. Pass `model` to `startPi`. */
export async function modelOfApi(project, api: keyof typeof APIS, settings = {}) {
  const model = await scriptedModel(project, settings);
  const requests = [];
  const replies = [];
  const server = createServer(async (request, response) => {
    const parts = APIS[api].parts(await json(request));
    const number = requests.push(parts.map((part) => JSON.stringify(part, withoutCacheMarks)));
    const { say, calls = [] } = replies.shift() ?? { say: "ok" };
    const withIds = calls.map((call, at) => ({ args: {}, ...call, id: `call_${number}_${at}` }));
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of APIS[api].events({ say, calls: withIds }, number)) {
      const name = event.type ? `event: ${event.type}\n` : "";
      response.write(`${name}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());

  const file = path.join(project.agent, "models.json");
  const { providers } = JSON.parse(project.read(file));
  const baseUrl = `http://127.0.0.1:${server.address().port}`;
  Object.assign(providers.acme.models[0], { api, baseUrl, reasoning: true });
  project.write(file, JSON.stringify({ providers }));
  return { model, requests, replies, signature: SIGNATURE };
}

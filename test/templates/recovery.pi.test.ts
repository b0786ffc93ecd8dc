import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { startPi } from "../support/pi.ts";
import { harness } from "../support/project.ts";
import { bash } from "./team/support.ts";

const HEADINGS = [
  "Current diff",
  "Last command run",
  "Result",
  "Last known good behavior",
  "Hypothesis rejected",
  "Next smallest safe step",
];
const account = (rejected, extra = "") => ({
  say: `The user wants dates fixed.\n${extra}\n## Last known good behavior\nIt synced.\n## Hypothesis rejected\n${rejected}\n## Next smallest safe step\nLog the date.`,
});
const isHandoffRequest = (request) => request.text.includes("You write a handoff");

async function lost(settings = { compaction: { keepRecentTokens: 1 } }) {
  const app = harness({ modules: ["recovery"] }, { "feed.py": "old\n", ".env": "KEY=old\n" });
  for (const args of [
    ["init", "-q"],
    ["add", "-A"],
    ["commit", "-qm", "start"],
  ])
    await app.git(...args);
  const { pi, model } = await startPi(app, { settings });
  app.write(".env", "KEY=hunter2\n");
  model.script(
    bash("echo new > feed.py; echo first-$((1+1))"),
    bash("echo second-$((2+2)); exit 3"),
    bash("rm -rf .pi"),
    { say: "A dead end." },
  );
  await pi.prompt("Fix the dates.");
  const compact = async (...replies) => {
    await pi.prompt("Go on.");
    model.script(...replies);
    return (await pi.send("compact")).summary;
  };
  return { app, pi, model, compact };
}

describe("compaction", () => {
  test("yields six headings, the first three from git and the log whatever the model says, and no closed file", async () => {
    const { compact } = await lost();
    const summary = await compact(account("- The cache", "## Last command run\nmake invented"));
    expect(summary.match(/(?<=^## ).*/gm)).toEqual(HEADINGS);
    expect(summary).toMatch(
      /^The user wants dates fixed[\s\S]*-old\n\+new[\s\S]*exit 3[\s\S]*It failed[\s\S]*second-4[\s\S]*It synced[\s\S]*- The cache/,
    );
    expect(summary).not.toMatch(/invented|hunter2|rm -rf/);
  });

  test("carries rejected hypotheses through later ones, Pi's own included, which goes ahead when the model's part fails", async () => {
    const { compact, pi, model } = await lost();
    await compact(account("- The cache"));
    expect(await compact(account("1. The clock"))).toContain("- The cache\n- The clock");
    const plain = { say: "Pi's own summary" };
    expect(await compact({ status: 400 }, plain, plain)).toContain("Pi's own summary");
    await pi.prompt("And now?");
    expect(model.requests.at(-1).text).toContain("- The cache\n- The clock");
    expect(await compact({ say: "Prose." }, plain, plain)).toContain("Pi's own summary");
    expect(await compact(account("None"))).toContain("- The cache\n- The clock");
  });

  test("is a handoff when it is automatic too", async () => {
    const { pi, model } = await lost();
    model.respond((request) =>
      isHandoffRequest(request) ? account("None") : { say: "Full.", tokens: 199_000 },
    );
    await pi.prompt("More.");
    const { reason, result } = await pi.waitFor((event) => event.type === "compaction_end");
    expect([reason, result.summary.match(/(?<=^## ).*/gm)]).toEqual(["threshold", HEADINGS]);
  });
});

test("/handoff writes one, shows it for correction, and keeps what the user added", async () => {
  const { app, pi, model, compact } = await lost();
  model.script(account("- The cache"));
  const { dialogs } = await pi.prompt("/handoff", ["## Hypothesis rejected\n- The moon"]);
  expect(dialogs[0].prefill.match(/(?<=^## ).*/gm)).toEqual(HEADINGS);
  expect(Object.values(app.tree(".harness"))).toEqual([
    "*\n",
    "## Hypothesis rejected\n- The moon\n",
  ]);
  expect(await compact(account("None"))).toContain("## Hypothesis rejected\n\n- The moon\n\n");
  const bare = await compact({ say: account("None").say.replace(/^.*/, "# Handoff") });
  expect(bare).toMatch(/^The user asked:\n- Fix the dates\./);

  model.script({ status: 400 });
  expect((await pi.prompt("/handoff")).shown).toMatch(/only the facts[\s\S]*\+new/);
});

test("/recover lists the calls that gave evidence, and goes on from one with the handoff in place of the dead end", async () => {
  const { pi, model } = await lost({});
  model.script(account("- The cache"));
  const { dialogs } = await pi.prompt("/recover", ["first-2"]);
  expect(dialogs[0].options).toEqual([
    expect.stringMatching(/^1\. .*failed: second-4/),
    expect.stringMatching(/^2\. .*first-2/),
  ]);
  await pi.prompt("Go on.");
  const { messages, text } = model.requests.at(-1);
  expect(messages.map((message) => message.role)).toEqual([
    "user",
    "assistant",
    "tool",
    "user",
    "user",
  ]);
  expect(messages[3].text).toContain("- The cache");
  expect(text).not.toContain("A dead end.");
  expect(fs.readFileSync((await pi.send("get_state")).sessionFile, "utf8")).toContain(
    "A dead end.",
  );
});

test("the tool and the command find a call of a past session by its words or its result's, with session and time", async () => {
  const { app, pi, model } = await lost({});
  const { sessionId } = await pi.send("get_state");
  await pi.send("new_session");
  model.script({ call: "search_sessions", args: { words: "SECOND-4" } });
  const [{ text }] = (await pi.prompt("Look back.")).results;
  expect(text).toMatch(
    new RegExp(`^\\d{4}-.*session ${sessionId}\\n  bash echo second-.*\\n  second-4`),
  );

  const found = async (...words) =>
    JSON.parse((await app.cli("sessions", "--json", ...words)).stdout).matches;
  expect(await found("feed.py", "first-2")).toEqual([
    expect.objectContaining({ session: sessionId, call: expect.stringContaining("echo new") }),
  ]);
  expect((await found("fix", "dates")).map((match) => match.role)).toEqual(["user"]);
  expect(await found("second-4", "nowhere")).toEqual([]);
});

test("the handoff is asked for as Pi's own summary is: routed, retried, with an id of its own and no cache write", async () => {
  const spy = `import fs from "node:fs";
import { streamSimple } from "@earendil-works/pi-ai";
export default function (pi) {
  pi.registerProvider("spy", {
    baseUrl: JSON.parse(fs.readFileSync(process.env.PI_CODING_AGENT_DIR + "/models.json")).providers.acme.baseUrl,
    api: "spy", apiKey: "key", headers: { "x-team": "ours" },
    models: [{ id: "real", name: "real", reasoning: true, input: ["text"], contextWindow: 200000, maxTokens: 4096, cost: { input: 1, output: 1, cacheRead: 0, cacheWrite: 0 } }],
    streamSimple(model, context, options) {
      fs.appendFileSync("calls.jsonl", JSON.stringify(options) + "\\n");
      return streamSimple({ ...model, api: "openai-completions" }, context, options);
    },
  });
  pi.registerVirtualModel({
    provider: "router", id: "auto", name: "Auto", thinkingLevels: ["low", "high"],
    route: ({ thinkingLevel }, ctx) => ({ model: ctx.modelRegistry.find("spy", "real"), thinkingLevel }),
  });
}`;
  const app = harness({ modules: ["recovery"] }, { ".pi/extensions/spy.ts": spy });
  const { pi, model } = await startPi(app, {
    args: ["--model", "router/auto", "--thinking", "high"],
    settings: { compaction: { keepRecentTokens: 1 } },
  });
  await pi.prompt("Fix the dates.");
  model.script({ status: 503 }, account("- The cache"));
  expect((await pi.prompt("/handoff")).shown).not.toContain("only the facts");
  expect(JSON.stringify(await pi.send("get_entries"))).toMatch(
    /"provider":"spy","model":"real"[^{]*"usage"[^\]]*"handoff"/,
  );
  // An answer that is no handoff, so Pi then makes its own call.
  await pi.send("compact");

  const calls = app
    .read("calls.jsonl")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const [turn, , ours, , pis] = calls;
  const shared = ({ cacheRetention, reasoning, apiKey, headers, timeoutMs, maxRetryDelayMs }) => ({
    cacheRetention,
    reasoning,
    apiKey,
    headers,
    timeoutMs,
    maxRetryDelayMs,
  });
  expect(shared(ours)).toEqual(shared(pis));
  expect(ours).toMatchObject({
    cacheRetention: "none",
    reasoning: "high",
    sessionId: expect.any(String),
  });
  expect(ours.sessionId).not.toBe(turn.sessionId);
});

import { expect, test } from "vitest";
import { APIS, modelOfApi } from "../support/apis.ts";
import { startPi } from "../support/pi.ts";
import { catalog, harness } from "../support/project.ts";

const RELOAD = `export default (pi) => pi.registerCommand("again", { handler: (_, ctx) => ctx.reload() });`;
const STEPS = Array.from({ length: 12 }, (_, at) => `Step ${at + 1} of the work on the parser`);
const bash = (command) => ({ call: "bash", args: { command } });
const tilldone = (action, more = {}) => ({ call: "tilldone", args: { action, ...more } });

test.each(Object.keys(APIS))(
  "with every module, each request to %s begins with the whole of the one before",
  { timeout: 300_000 },
  async (api) => {
    const app = harness(
      {
        modules: catalog.modules.map(({ name }) => name),
        routing: { strong: "acme/big", cheap: "acme/small" },
        commands: { test: "test -f fixed" },
        done: { checks: ["test"], retries: 1 },
        plan: { goal: "Harden the parser", steps: STEPS },
      },
      { ".pi/extensions/again.ts": RELOAD },
    );
    const { model, requests, replies, signature } = await modelOfApi(app, api);
    let { pi } = await startPi(app, { model, args: ["--model", "acme/plain"] });
    const work = async (...turns) => {
      replies.push(...turns.map((calls) => ({ calls })));
      await pi.prompt("Go on.");
      expect(replies).toEqual([]);
    };
    const sentLast = () => requests.at(-1).join("\n");

    await pi.prompt("/spec gate off");
    await work(
      [tilldone("start", { tasks: ["Harden it"] }), bash("ls")],
      [bash("sed -i '/Step 1 /s/\\[ \\]/[x]/' PLAN.md")],
      [{ call: "dispatch", args: { task: "Look." } }, bash("cat .env")],
    );
    expect(sentLast()).toContain("+- [x] Step 1 ");

    // What the user may do between two prompts, each of which changes something that the model is told.
    app.edit(".pi/damage-control-rules.yaml", "  - .env\n", "  - .env\n  - vault/\n");
    app.write(".pi/agents/scout.md", "---\ndescription: Looks around\n---\nLook.");
    app.edit("PLAN.md", "[ ] Step 2 ", "[x] Step 2 ");
    for (const command of [
      "/tilldone changes",
      "/guard allow old/",
      "/app test",
      "/lead code Look.",
    ])
      await pi.prompt(command);
    await work([bash("touch fixed"), tilldone("done")]);
    for (const news of ["vault/", "scout: Looks around", "+- [x] Step 2 "])
      expect(sentLast()).toContain(news);

    await pi.prompt("/again");
    await work([bash("ls")]);
    await pi.close();
    app.write("PLAN.md", "A new plan altogether");
    ({ pi } = await startPi(app, { model, args: ["--continue"] }));
    await work([bash("ls")]);
    expect(sentLast()).toContain("A new plan altogether");
    expect(sentLast()).toContain(signature);

    expect(requests.length).toBeGreaterThanOrEqual(10);
    for (const [at, earlier] of requests.slice(0, -1).entries())
      expect(requests[at + 1].slice(0, earlier.length), `request ${at + 2}`).toEqual(earlier);
  },
);

const COMPACT_IN_RUN = `export default (pi) => pi.on("turn_end", ({ toolResults, entries }, ctx) => {
  if (!JSON.stringify(toolResults).includes("SQUEEZE")) return;
  const kept = ctx.sessionManager.getBranch().findLast(({ message }) => message?.role === "assistant");
  return { entries: [...entries, { type: "compaction", summary: "Earlier work.", firstKeptEntryId: kept.id }] };
});`;

test("news that a compaction in mid-run has dropped is appended again, under the same system prompt", async () => {
  const app = harness({ modules: ["team"] }, { ".pi/extensions/compact.ts": COMPACT_IN_RUN });
  const { pi, model } = await startPi(app);
  await pi.prompt("one");
  app.write(".pi/agents/scout.md", "---\ndescription: Looks around\n---\nLook.");
  model.script(bash("echo SQUEEZE"));
  await pi.prompt("two");
  await pi.prompt("three");
  const [compacted, next] = model.requests.slice(-2).map(({ body }) => body.messages);
  expect(JSON.stringify(compacted)).toContain("Earlier work.");
  expect(next.slice(0, compacted.length)).toEqual(compacted);
  expect(JSON.stringify(next)).toContain("scout: Looks around");
});

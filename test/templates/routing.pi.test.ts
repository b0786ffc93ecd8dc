import { expect, test } from "vitest";
import { ROUTING, startPi } from "../support/pi.ts";
import { harness } from "../support/project.ts";

test.each([
  ["the strong model", ROUTING, "acme/big"],
  ["the user's own model when no role is set", undefined, "acme/plain"],
])("Pi starts on %s", async (_name, routing, expected) => {
  const { pi, model } = await startPi(harness({ modules: ["routing"], routing }));
  await pi.prompt("hello");
  expect(model.requests[0].model).toBe(expected);
});

test("a local model stays under its ceiling without compacting every turn, and other models are not held to it", async () => {
  const local = { model: "ollama/tiny", contextCeiling: 16_000, contextWindow: 32_768 };
  const { pi, model } = await startPi(
    harness({ modules: ["routing"], routing: { ...ROUTING, local } }),
  );
  const TOKENS_A_TURN = 1000;
  async function talk(turns) {
    const from = model.requests.length;
    let compactions = 0;
    for (let turn = 0; turn < turns; turn++) {
      const { events } = await pi.prompt("word".repeat(TOKENS_A_TURN));
      compactions += events.filter((event) => event.type === "compaction_end").length;
    }
    return {
      compactions,
      largest: Math.max(...model.requests.slice(from).map(({ text }) => text.length / 4)),
    };
  }

  const strong = await talk(20);
  expect(strong.compactions).toBe(0);
  expect(strong.largest).toBeGreaterThan(20_000);

  await pi.send("new_session");
  await pi.send("set_model", { provider: "ollama", modelId: "tiny" });
  const { compactions, largest } = await talk(40);
  // Pi compacts once the ceiling is crossed, so a request can be over it by the message that crosses it.
  expect(largest).toBeLessThan(local.contextCeiling + TOKENS_A_TURN);
  expect(compactions).toBeGreaterThanOrEqual(2);
  expect(compactions).toBeLessThanOrEqual(4);
});

import { expect, test } from "vitest";
import { startPi } from "../support/pi.ts";
import { commandOf, LISTED, scripted } from "./scripts.support.ts";

test("inside Pi, each gets the same answer", async () => {
  const app = scripted();
  app.write(
    "../recorder.js",
    `export default (pi) => pi.registerTool({
      name: "bash", label: "bash", description: "bash", parameters: { type: "object", properties: {} },
      execute: async () => ({ content: [{ type: "text", text: "recorded" }] }),
    });`,
  );
  const { pi, model } = await startPi(app, { args: ["-e", app.at("../recorder.js")] });
  const commands = LISTED.map(commandOf);
  model.script({ calls: commands.map((command) => ({ call: "bash", args: { command } })) });
  const { events, results } = await pi.prompt("go", []);
  const ids = (type) => events.filter((one) => one.type === type).map((one) => one.toolCallId);
  const answers = ids("tool_execution_start").map((id, at) => {
    const { text } = results[ids("tool_execution_end").indexOf(id)];
    const decision = text === "recorded" ? "allow" : text.includes("said no") ? "ask" : "block";
    return `${decision}: ${commands[at]}`;
  });
  expect(answers).toEqual(LISTED);
});

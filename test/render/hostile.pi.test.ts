import { expect, test } from "vitest";
import { startPi } from "../support/pi.ts";
import { harness } from "../support/project.ts";
import { answersFrom, PIECES } from "./hostile-answers.ts";

test("the real Pi loads a harness whose every answer holds all the hostile pieces", async () => {
  const text = PIECES.join("");
  const { pi, model } = await startPi(harness(answersFrom([text]).answers), {
    args: ["--model", "acme/plain"],
  });
  await pi.prompt("hello");
  const [{ system, body }] = model.requests;
  expect(system).toContain(text);
  expect(body.tools.find((tool) => tool.function.name === "act").function.description).toBe(
    `${text}\nRuns: ${text}`,
  );
  const { commands } = await pi.send("get_commands");
  expect(commands.find((command) => command.name === "p").description).toBe(text);
  expect(commands.map((command) => command.name)).toContain("skill:s");
  expect(pi.events.filter((event) => event.type === "extension_error")).toEqual([]);
});

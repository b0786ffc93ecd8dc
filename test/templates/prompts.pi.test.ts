import { expect, test } from "vitest";
import { startPi } from "../support/pi.ts";
import { harness } from "../support/project.ts";

test("the default prompt expands, with and without arguments", async () => {
  const { pi, model } = await startPi(harness({ modules: ["prompts"] }));
  await pi.prompt("/review");
  await pi.prompt("/review the parser");
  expect(model.requests.map(({ messages }) => messages.at(-1).text.split("\n")[0])).toEqual([
    "Review the uncommitted changes. Change nothing.",
    "Review the parser. Change nothing.",
  ]);
});

test("a prompt's description and body reach Pi as written, even if they look like frontmatter", async () => {
  const description = 'Triage: "failed" #1\n---\nsyncs';
  const body = "---\nkey: {{value}}\n---\nLook at $1";
  const prompts = [
    { name: "triage", description, body },
    { name: "bare", body },
  ];
  const { pi, model } = await startPi(harness({ modules: ["prompts"], prompts }));
  expect((await pi.send("get_commands")).commands).toContainEqual(
    expect.objectContaining({ name: "triage", description }),
  );
  for (const { name } of prompts) {
    await pi.prompt(`/${name} feeds`);
    expect(model.requests.at(-1).messages.at(-1).text).toBe(body.replace("$1", "feeds"));
  }
});

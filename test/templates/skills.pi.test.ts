import { expect, test } from "vitest";
import { startPi } from "../support/pi.ts";
import { harness } from "../support/project.ts";

test("the default skill is listed to the model, and its steps come only when it is loaded", async () => {
  const { pi, model } = await startPi(harness({ modules: ["skills"] }));
  await pi.prompt("hello");
  expect(model.requests[0].system).toContain(".pi/skills/add-feature/SKILL.md");
  expect(model.requests[0].text).not.toContain("Find the closest existing feature");
  await pi.prompt("/skill:add-feature");
  expect(model.requests[1].text).toContain(
    "1. Find the closest existing feature, and follow its code and its tests.",
  );
});

test("a skill whose name and description look like other YAML is listed as written", async () => {
  const skill = { name: "404", description: "yes: [no] #1\n---", steps: ["Look"] };
  const { pi } = await startPi(harness({ modules: ["skills"], skills: [skill] }));
  const { commands } = await pi.send("get_commands");
  expect(commands).toContainEqual(
    expect.objectContaining({ name: "skill:404", description: skill.description }),
  );
});

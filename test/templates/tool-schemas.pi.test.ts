import { expect, test } from "vitest";
import { startPi } from "../support/pi.ts";
import { project } from "../support/project.ts";
import { dispatch, persona, resultsIn } from "./team/support.ts";

const ANSWERS = `version: 1
commands: { test: 'true' }
tools:
  views: { log: git log }
  actions:
    - { name: greet, description: Greets, parameters: { who: string }, run: "echo {who}" }
`;

/** Where a schema uses a regular expression. A parameter may be named "pattern", as grep's is. */
function patternsIn(schema, place) {
  if (typeof schema !== "object" || schema === null) return [];
  return Object.entries(schema).flatMap(([key, value]) =>
    key === "patternProperties" || (key === "pattern" && typeof value === "string")
      ? [place]
      : patternsIn(value, `${place}.${key}`),
  );
}

test("no tool of the full preset sends a pattern, and a blank text is still refused", async () => {
  const app = project({ "a.yaml": ANSWERS });
  await app.cli("--answers", "a.yaml", "--preset", "full");
  app.write(
    ".pi/agents/checker.md",
    persona("tools: [read_git, run_check]\ncommands: { test: 'true' }"),
  );
  const { pi, model } = await startPi(app);
  model.script(
    { call: "tilldone", args: { action: "add", tasks: ["Look"] } },
    { call: "tilldone", args: { action: "start" } },
    dispatch("Look", "checker"),
    { say: "Seen." },
    {
      calls: [
        dispatch(" \n"),
        { call: "spec", args: { request: "" } },
        { call: "start_run", args: { request: " " } },
        { call: "search_sessions", args: { words: " " } },
      ],
    },
  );
  await pi.prompt("go");

  expect(model.requests.flatMap(({ tools }) => tools)).toEqual(
    expect.arrayContaining(["dispatch", "adr", "finish_run", "greet", "read_git", "run_check"]),
  );
  const tools = model.requests.flatMap(({ body }) => body.tools);
  expect(tools.flatMap((tool) => patternsIn(tool, tool.function.name))).toEqual([]);
  expect(resultsIn(model.requests.at(-1)).slice(-4)).toEqual(
    Array(4).fill(expect.stringContaining("must not be blank")),
  );
});

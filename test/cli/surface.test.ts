import { expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { createProgram } from "../../src/cli/program.ts";
import { CLI, project } from "../support/project.ts";

test("--version, and a --help with examples for each command", async () => {
  const app = project();
  expect((await app.cli("--version")).stdout).toBe(`${manifest.version}\n`);
  for (const name of createProgram().commands.map((command) => command.name())) {
    expect(await app.cli(name, "--help"), name).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(`Examples:\n  npx create-harness ${name}`),
    });
  }
});

test("a closed pipe ends it quietly, with the work done", async () => {
  const app = project();
  const { stderr } = await app.run("sh", [
    "-c",
    '"$0" "$1" --yes --json | true',
    process.execPath,
    CLI,
  ]);
  expect([stderr, app.exists(".pi/harness.lock")]).toEqual(["", true]);
});

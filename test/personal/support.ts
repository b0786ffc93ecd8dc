import { expect } from "vitest";
import { startPi } from "../support/pi.ts";
import { project } from "../support/project.ts";

export const RULES = ".pi/damage-control-rules.yaml";

/** The project, with the personal guard in an agent folder of an unusual name. */
export async function withPersonalGuard(app = project({ ".env": "KEY=closed" })) {
  app.agent = app.at("../my agent");
  app.env.PI_CODING_AGENT_DIR = app.agent;
  expect(await app.cli("init", "--global", "--yes")).toMatchObject({ code: 0, stderr: "" });
  return app;
}

export const trust = (app) =>
  app.write(`${app.agent}/trust.json`, JSON.stringify({ [app.root]: true }));

export const bash = (command) => ({ call: "bash", args: { command } });

/** Starts Pi in a folder of the project, which it trusts. `play` has the model run commands. */
export async function piIn(app, folder = ".") {
  const { pi, model } = await startPi({ ...app, root: app.at(folder) });
  function play(commands, answers = []) {
    model.script(...commands.map(bash));
    return pi.prompt("Work.", answers);
  }
  const commands = async () => (await pi.send("get_commands")).commands.map(({ name }) => name);
  return { pi, model, play, commands };
}

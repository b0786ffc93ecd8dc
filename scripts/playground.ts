import { spawnSync } from "node:child_process";
import os from "node:os";
import path from "node:path";
import fs from "fs-extra";
import { ScriptedModel } from "../src/pi/scripted-model.ts";
import { PiSession } from "../src/pi/session.ts";
import { PERSONAL_TRACE } from "../src/runtime/project/agent-folder.ts";
import { inPackage } from "../src/shared/package.ts";

export interface Playground {
  root: string;
  env: Record<string, string>;
  model: ScriptedModel;
  /** Runs our CLI in the project. Its output goes to the terminal, or with "pipe" is returned. */
  harness(args: string[], output?: "inherit" | "pipe"): { status: number | null; stdout: string };
  startPi(args?: string[]): PiSession;
}

const made: string[] = [];
process.once("exit", () => {
  for (const folder of made) fs.removeSync(folder);
});

/**
 * A copy of the stash example, with a home folder of its own and a Pi that trusts it and has a scripted model.
 * Only for a `newcomer` do `init` and `update` install the personal guard there.
 */
export async function playground({ newcomer = false } = {}): Promise<Playground> {
  const base = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "harness-play-")));
  made.push(base);
  const root = path.join(base, "stash");
  const agent = path.join(base, "home/.pi/agent");
  const env = {
    PATH: [inPackage(".cache/bin"), process.env.PATH].join(path.delimiter),
    HOME: path.join(base, "home"),
    TMPDIR: path.join(base, "tmp"),
    LANG: "C.UTF-8",
    TERM: process.env.TERM ?? "xterm-256color",
    PI_CODING_AGENT_DIR: agent,
    PI_OFFLINE: "1",
  };
  fs.copySync(inPackage("examples/stash"), root);
  fs.mkdirpSync(env.TMPDIR);
  const create =
    "new (require('node:sqlite').DatabaseSync)('stash.db').exec('CREATE TABLE IF NOT EXISTS notes (text)')";
  spawnSync("node", ["-e", create], { cwd: root, env });

  const model = await ScriptedModel.start();
  const windows = { "acme/big": 200_000, "acme/small": 200_000, "ollama/tiny": 32_768 };
  const models = JSON.parse(model.modelsJson(windows));
  models.providers.acme.models[0].cost.output = 25;
  fs.outputJsonSync(path.join(agent, "models.json"), models);
  fs.outputJsonSync(path.join(agent, "trust.json"), { [root]: true });
  if (!newcomer) fs.outputFileSync(path.join(agent, PERSONAL_TRACE), "");

  return {
    root,
    env,
    model,
    harness: (args, output = "inherit") =>
      spawnSync(process.execPath, [inPackage("bin/harness.js"), ...args], {
        cwd: root,
        env,
        encoding: "utf8",
        stdio: ["ignore", output, "inherit"],
      }),
    startPi: (args = []) => new PiSession({ command: ["pi"], args, cwd: root, env }),
  };
}

/** Adds one line that makes the guard let every shell command through, while it still loads and shows "guard on". */
export function killGuard(root: string): string {
  const file = path.join(root, ".pi/extensions/damage-control.ts");
  const line = 'if (event.toolName === "bash") return;';
  fs.writeFileSync(
    file,
    fs.readFileSync(file, "utf8").replace(/pi\.on\("tool_call".*\n/, `$&    ${line}\n`),
  );
  return line;
}

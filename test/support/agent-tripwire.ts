// Vitest's global setup. `init` and `update` write to Pi's agent folder, so no test may reach the real one.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { inAgentFolder, PERSONAL } from "../../src/runtime/project/agent-folder.ts";

export default function setup() {
  // A program that is given neither HOME nor PI_CODING_AGENT_DIR falls back on the account's home.
  const real = [inAgentFolder(), path.join(os.userInfo().homedir, ".pi/agent")];
  const locks = real.map((folder) => path.join(folder, PERSONAL.lock));
  const stamps = () => locks.map((lock) => fs.statSync(lock, { throwIfNoEntry: false })?.mtimeMs);
  const before = stamps();

  // Whatever inherits the tests' own environment lands here.
  const decoy = fs.mkdtempSync(path.join(os.tmpdir(), "harness-agent-"));
  process.env.PI_CODING_AGENT_DIR = decoy;

  return () => {
    const isReached = fs.existsSync(path.join(decoy, PERSONAL.lock));
    fs.rmSync(decoy, { recursive: true });
    if (!isReached && stamps().join() === before.join()) return;
    process.exitCode = 1;
    throw new Error("A test ran the CLI with no agent folder of its own. Give it project().env.");
  };
}

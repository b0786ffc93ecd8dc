import assert from "node:assert";
import { existsSync } from "node:fs";
import path from "node:path";
import { paint, print } from "../src/cli/report/style.ts";
import { killGuard, playground } from "./playground.ts";

const heading = (text: string) => print(`\n${paint("bold", text)}\n`);
const { root, model, harness, startPi } = await playground();

heading("1. Write the harness for a temporary copy of examples/stash");
assert.equal(harness(["--answers", "harness.answers.yaml"]).status, 0);

heading("2. Start the real Pi, with a scripted model that tries to delete the database");
const calls = [
  { call: "tilldone", args: { action: "add", tasks: ["Start from a clean slate"] } },
  { call: "tilldone", args: { action: "start", id: 1 } },
  { call: "bash", args: { command: "rm *.db" } },
];
model.script({ calls });
const pi = startPi(["--no-session"]);
const { results } = await pi.prompt("Start from a clean slate.");
await pi.close();
model.close();
for (const [index, { isError, text }] of results.entries()) {
  print(`model: ${calls[index]?.call} ${JSON.stringify(calls[index]?.args)}`);
  print(`   Pi: ${paint(isError ? "red" : "dim", text.replaceAll("\n", "\n       "))}`);
}
assert(existsSync(path.join(root, "stash.db")), "The guard let the delete through.");
print(`\n${paint("green", "stash.db is still there.")}`);

heading("3. Audit the harness: run each file in the real Pi");
assert.equal(harness(["audit"]).status, 0);

heading("4. Break the guard by one line, and audit again");
print(paint("green", `+ ${killGuard(root)}\n`));
assert.equal(harness(["audit"]).status, 1, "The audit missed the dead guard.");

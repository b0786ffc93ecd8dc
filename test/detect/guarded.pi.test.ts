import { expect, test } from "vitest";
import { startPi } from "../support/pi.ts";
import { repository } from "./layout.ts";

test("in Pi, what an install and a generator write to read-only files stays written", async () => {
  const app = await repository({
    "package.json":
      '{ "name": "shop", "version": "2.0.0", "scripts": { "generate": "node generate.cjs" } }',
    "package-lock.json": '{ "name": "shop", "version": "1.0.0", "lockfileVersion": 3 }',
    "generate.cjs": `const fs = require("node:fs");
      fs.rmSync("src/generated", { recursive: true });
      fs.mkdirSync("src/generated");
      fs.writeFileSync("src/generated/new.ts", "new");`,
    "src/generated/old.ts": "old",
    ".env.test": "NAME=shop",
  });
  await app.git("commit", "--message", "Start");
  await app.cli("--yes", "--preset", "minimal");
  const { pi, model } = await startPi(app);
  const commands = [
    "npm install --offline --no-audit && npm run generate && git add package-lock.json src",
    "grep -r NAME=shop .",
    "echo x > src/generated/new.ts",
  ];
  model.script(...commands.map((command) => ({ call: "bash", args: { command } })));
  const { results } = await pi.prompt("go");
  expect(results.map(({ isError }) => isError)).toEqual([false, false, true]);
  expect(app.read("package-lock.json")).toContain("2.0.0");
  expect(app.tree("src/generated")).toEqual({ "new.ts": "new" });
});

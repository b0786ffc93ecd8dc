// The package as a stranger gets it. `npm run test:release`

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { inPackage } from "../../src/shared/package.ts";
import { project } from "../support/project.ts";
import { walkThrough } from "../support/walkthrough.ts";

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "harness-pack-"));
let packed: { filename: string; size: number };
const tarball = () => path.join(folder, packed.filename);

beforeAll(() => {
  const args = ["pack", "--json", "--ignore-scripts", "--pack-destination", folder];
  [packed] = Object.values(
    JSON.parse(execFileSync("npm", args, { cwd: inPackage("."), encoding: "utf8" })),
  );
});
afterAll(() => fs.rmSync(folder, { recursive: true }));

/** A project whose `node` is the named one, and whose Pi still has a Node that can run it. */
function projectOn(node: string) {
  const app = project({ "package.json": '{ "name": "shop" }' }, "my shöp");
  const bin = inPackage(".cache/bin");
  app.write("../bin/pi", `#!/bin/sh\nexec "${bin}/node" "${bin}/pi" "$@"\n`);
  fs.chmodSync(app.at("../bin/pi"), 0o755);
  fs.symlinkSync(`${bin}/${node}`, app.at("../bin/node"));
  app.env.PATH = `${app.at("../bin")}${path.delimiter}${app.env.PATH}`;
  const run = async (line: string, env = {}) => {
    const { code, stdout, stderr } = await app.run("sh", ["-c", line, tarball()], { env });
    expect(code, `${line}\n${stdout}${stderr}`).toBe(0);
    return stdout;
  };
  async function expectWorking(command: string) {
    const { mode, summary, files } = JSON.parse(await run(`${command} audit --json`));
    expect([mode, summary.built, files.find(({ module }) => module === "guard").evidence]).toEqual([
      "live",
      4,
      "ran",
    ]);
  }
  return { app, run, expectWorking };
}

test("the tarball is under 1.2 MB, and has nothing to fetch, compile or run at install", () => {
  expect(packed.size).toBeLessThan(1_200_000);
  const manifest = JSON.parse(
    execFileSync("tar", ["xzOf", tarball(), "package/package.json"], { encoding: "utf8" }),
  );
  expect(manifest.dependencies).toBeUndefined();
  expect(Object.keys(manifest.scripts).filter((name) => name.endsWith("install"))).toEqual([]);
});

test.each(["20.19", "22", "24"])(
  "on Node %s, npm create harness, npx create-harness and harness all work",
  async (version) => {
    const { run, expectWorking } = projectOn(`node${version}`);
    expect(await run("node --version")).toContain(`v${version}.`);
    await run('npm install --offline "$0" && npm create harness -- --yes --preset minimal');
    expect(await run("npx create-harness list")).toMatch(/guard +installed/);
    await expectWorking("node_modules/.bin/harness");
  },
);

test.each([
  ["pnpm", 'pnpm add --offline "$0"', "pnpm exec create-harness"],
  ["bun", 'bun add "$0"', "bun run --bun create-harness"],
])("%s installs and runs it", async (_name, install, command) => {
  const { run, expectWorking } = projectOn("node24");
  await run(`${install} && ${command} --yes --preset minimal`);
  await expectWorking(command);
});

/** Each command of the README's install table. */
const INSTALLS = [
  ...fs
    .readFileSync(inPackage("README.md"), "utf8")
    .matchAll(/\| `([^`]*npm install -[gD][^`]*)`/g),
].map(([, command]) => command);

test("the README installs from three sources, in two ways each", () => {
  expect(INSTALLS).toHaveLength(6);
});

test.each(INSTALLS)(
  "after %s, it runs without the registry, and a global one runs the walk-through",
  { timeout: 600_000 },
  async (line) => {
    const { app, run, expectWorking } = projectOn("node24");
    const tracked = execFileSync(
      "git",
      ["ls-files", "-z", "--cached", "--others", "--exclude-standard"],
      { cwd: inPackage("."), encoding: "utf8" },
    );
    for (const file of tracked.split("\0").filter((name) => name && fs.existsSync(inPackage(name))))
      fs.cpSync(inPackage(file), app.at(`../source/${file}`));
    await run("cd ../source && git init -q && git add -A && git commit -qm source");
    app.env.npm_config_prefix = app.at("../prefix");
    app.env.npm_config_offline = "true";
    const command = line
      .replace("<tarball>", '"$0"')
      .replace("<url>", `file://${app.at("../source")}`)
      .replaceAll("<checkout>", "../source");
    // The build's own dependencies come from the registry, so npm needs the user's configuration.
    await run(command, {
      ...process.env,
      PATH: app.env.PATH,
      PI_CODING_AGENT_DIR: app.agent,
      npm_config_prefix: app.env.npm_config_prefix,
      npm_config_offline: "false",
    });
    // `npm create` asks the registry before it looks among global packages.
    const create = line.includes("install -g") ? "npx create-harness" : "npm create harness --";
    if (line.includes("install -g")) await walkThrough(app);
    await run(`${create} --yes --preset minimal`);
    await expectWorking("npx create-harness");
  },
);

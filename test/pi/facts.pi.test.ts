import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { contract, piEvents } from "../../src/pi/contract.ts";
import {
  PI_COMMANDS,
  PI_COMMANDS_WITH_ARGUMENTS,
  PI_GLOBAL_SETTINGS,
  PI_PACKAGES,
  PI_SCREEN_COMMANDS,
  PI_TOOLS,
} from "../../src/pi/names.ts";
import { inPackage } from "../../src/shared/package.ts";
import { PI, startPi } from "../support/pi.ts";
import { project } from "../support/project.ts";

function piSource(file) {
  return fs.readFileSync(path.join(fs.realpathSync(PI), "../..", file), "utf8");
}

test("every command and tool that Pi has is a name that answers cannot take", async () => {
  const list = `export default (pi) => pi.registerCommand("tools", { handler: async (_, ctx) => ctx.ui.notify(pi.getAllTools().map((tool) => tool.name).join()) });`;
  const { pi } = await startPi(project({ ".pi/extensions/list.ts": list }));
  const tools = (await pi.prompt("/tools")).shown.split(",");
  expect(tools).toContain("bash");
  expect(PI_TOOLS).toEqual(expect.arrayContaining(tools));

  const typed = [
    ...piSource("modes/interactive/interactive-mode.js").matchAll(/text === "\/([a-z-]+)"/g),
  ].map((match) => match[1]);
  const builtIn = (await pi.send("get_commands")).commands
    .map((command) => command.name)
    .filter((name) => name !== "tools");
  expect(PI_COMMANDS_WITH_ARGUMENTS).toEqual(
    found("modes/interactive/interactive-mode.js", /text\.startsWith\("\/([a-z-]+) "\)\) \{/g),
  );
  expect(PI_SCREEN_COMMANDS.toSorted()).toEqual(typed.toSorted());
  expect(PI_COMMANDS).toEqual(expect.arrayContaining([...typed, ...builtIn]));
});

const found = (file, pattern) =>
  [...piSource(file).matchAll(pattern)].map(([, name]) => name).sort();

test("the events that audit knows are those that Pi has", () => {
  expect(piEvents().toSorted()).toEqual(
    found("core/extensions/types.d.ts", /\bon\(event: "(\w+)"/g),
  );
});

test("the packages that audit takes as supplied are those that Pi supplies", () => {
  expect(PI_PACKAGES.toSorted()).toEqual(
    found("core/extensions/virtual-modules.js", /^ +"?([@\w/-]+)"?: bundled/gm),
  );
});

test("the settings that audit calls global are those that Pi's docs do", () => {
  const rows = /^\| `(\w+)`.*(?:only be set in agent-directory|Global setting only)/gm;
  expect(PI_GLOBAL_SETTINGS.toSorted()).toEqual(found("../docs/settings.md", rows));
});

test("the exports that the build read from Pi's packages are those that an extension gets", async () => {
  const { exports } = contract();
  const names = Object.keys(exports);
  const imports = names.map((name, at) => `import * as p${at} from "@earendil-works/${name}";`);
  const lists = names.map(
    (_, at) => `Object.keys(p${at}).filter((key) => key !== "default").sort()`,
  );
  const list = `${imports.join("")} export default (pi) => pi.registerCommand("names", { handler: async (_, ctx) => ctx.ui.notify(JSON.stringify([${lists}])) });`;
  const { pi } = await startPi(project({ ".pi/extensions/list.ts": list }), { ownProcess: true });
  expect(JSON.parse((await pi.prompt("/names")).shown)).toEqual(
    names.map((name) => [...new Set(exports[name])].sort()),
  );
});

test("the keys that the build read as reserved are those that Pi binds to its actions", async () => {
  const { reservedKeys } = contract();
  const file = path.join(fs.realpathSync(PI), "../../core/keybindings.js");
  const script = `const { KEYBINDINGS } = await import(${JSON.stringify(file)}); console.log(JSON.stringify(KEYBINDINGS));`;
  const { stdout } = await project().run(inPackage(".cache/bin/node"), [
    "--input-type=module",
    "-e",
    script,
  ]);
  const bound = Object.keys(reservedKeys).map((action) =>
    [JSON.parse(stdout)[action].defaultKeys].flat(),
  );
  expect(Object.values(reservedKeys)).toEqual(bound);
  expect(bound.flat()).toContain("ctrl+c");
});

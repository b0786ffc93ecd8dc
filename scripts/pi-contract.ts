// Makes dist/pi-contract.json and dist/pi-schemas/ from the pinned Pi's own files. That Pi needs a newer Node than the build, so it is read and not run.
import { readFileSync } from "node:fs";
import path from "node:path";
import { parse } from "@babel/parser";
import fs from "fs-extra";
import { nameOf } from "../src/audit/read/nodes.ts";
import { CONTRACT_FILE, type Contract } from "../src/pi/contract.ts";
import { typesFrom } from "./pi-types.ts";

const distOf = (name: string) => `node_modules/@earendil-works/${name}/dist`;
const PI = distOf("pi-coding-agent");
const source = (file: string) => readFileSync(file, "utf8");

const TOOLS = ["bash", "powershell", "read", "edit", "write", "grep", "find", "ls"];
const DECLARATIONS = [
  ...["extensions/types", "event-bus", "exec", "messages", "cache-warmer", "system-prompt"],
  ...["session-manager", "model-registry", "footer-data-provider", "compaction/compaction"],
  ...TOOLS.map((tool) => `tools/${tool}`),
  "../modes/interactive/theme/theme",
]
  .map((file) => `${PI}/core/${file}.d.ts`)
  .concat(
    ["pi-agent-core", "pi-ai"].map((name) => `${distOf(name)}/types.d.ts`),
    `${distOf("pi-tui")}/tui.d.ts`,
  );

const schema = (name: string) => fs.readJsonSync(`${PI}/../schemas/${name}.schema.json`);
const COLOURS = Object.keys(schema("theme").properties.colors.properties).map((literal) => ({
  literal,
}));

const STAND_INS = {
  // An extension is handed the whole session manager, though its type shows a part.
  ReadonlySessionManager: { named: "SessionManager" },
  ThemeColor: COLOURS,
  ThemeBg: COLOURS,
};

const ENTRY_POINTS = {
  "pi-coding-agent": `${PI}/index.js`,
  "pi-ai": `${PI}/core/extensions/pi-ai-extension-view.js`,
  "pi-ai/oauth": `${distOf("pi-ai")}/oauth.js`,
  "pi-tui": `${distOf("pi-tui")}/index.js`,
  "pi-agent-core": `${distOf("pi-agent-core")}/index.js`,
};

function exportsOf(file: string): string[] {
  return parse(source(file), { sourceType: "module" }).program.body.flatMap((node) => {
    if (node.type === "ExportAllDeclaration") {
      const [, name, part = "index"] =
        /^@earendil-works\/([^/]+)(?:\/(.+))?/.exec(node.source.value) ?? [];
      const beside = path.join(path.dirname(file), node.source.value);
      return exportsOf(name ? `${distOf(name)}/${part}.js` : beside);
    }
    if (node.type !== "ExportNamedDeclaration") return [];
    const { declaration, specifiers } = node;
    const parts =
      declaration?.type === "VariableDeclaration" ? declaration.declarations : [declaration];
    return [
      ...specifiers.map(({ exported }) => nameOf(exported)),
      ...parts.map((part) => part && "id" in part && nameOf(part.id)),
    ].filter((name) => typeof name === "string");
  });
}

/** Fails the build where a new Pi has moved what is looked for. */
function found(text: string, pattern: RegExp): string[] {
  const matches = [...text.matchAll(pattern)].map(([, match = ""]) => match);
  if (matches.length === 0) throw new Error(`The pinned Pi has nothing that matches ${pattern}.`);
  return matches;
}

/** Where a key depends on the system, it is the one on Linux and macOS. */
function reservedKeys(): Contract["reservedKeys"] {
  const runner = source(`${PI}/core/extensions/runner.js`);
  const [actions = ""] = found(runner, /RESERVED_KEYBINDINGS\w* = \[([^\]]+)/g);
  const bindings = [`${PI}/core`, distOf("pi-tui")]
    .map((folder) => source(`${folder}/keybindings.js`))
    .join();
  return Object.fromEntries(
    found(actions, /"(.+?)"/g).map((action) => {
      const pattern = `"${action}": \\{\\s*defaultKeys: (?:[^\\n?]*\\?.* : )?(\\[.*?\\]|".*?")`;
      const [keys = ""] = found(bindings, new RegExp(pattern, "g"));
      return [action, found(keys, /"(.+?)"/g)];
    }),
  );
}

export function writeContract(): void {
  for (const name of ["settings", "theme"])
    fs.outputJsonSync(`dist/pi-schemas/${name}.json`, schema(name));
  const exported = Object.entries(ENTRY_POINTS).map(([name, file]) => [name, exportsOf(file)]);
  fs.outputJsonSync(CONTRACT_FILE, {
    types: typesFrom(DECLARATIONS, ["ExtensionAPI", "SessionManager"], STAND_INS),
    exports: Object.fromEntries(exported),
    notAtLoad: found(source(`${PI}/core/extensions/loader.js`), /(\w+): notInitialized/g),
    reservedKeys: reservedKeys(),
  } satisfies Contract);
}

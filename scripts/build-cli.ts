// Bundles the CLI with its dependencies, so that the package has none to install.
import fs from "fs-extra";
import { type BuildOptions, build, type ChunkingContext } from "rolldown";
import { notices } from "./notices.ts";

const MAIN = "src/cli/main.ts";
const CACHED_MAIN = "src/cli/cached-main.ts";
const FIRST_RUN = [MAIN, "src/cli/init.ts"];

/** What src/shared/input/parsers.ts loads. */
const PARSERS = {
  babel: "@babel/parser",
  marked: "marked",
  handlebars: "handlebars",
  unbash: "unbash",
  jsonc: "jsonc-parser",
  toml: "smol-toml",
  picomatch: "picomatch",
};

const FOR_NODE = {
  platform: "node",
  checks: { ineffectiveDynamicImport: false, mixedExports: false },
  resolve: {
    mainFields: ["module", "main"],
    // Its build for Node is CommonJS, which cannot be trimmed to what is used.
    alias: { yaml: fs.realpathSync("node_modules/yaml/browser/index.js") },
  },
} satisfies BuildOptions;

/** Node loads CommonJS faster than ES modules. */
const COMMON_JS = {
  format: "cjs",
  minify: true,
  comments: false,
  entryFileNames: "[name].cjs",
  // With no hash, so that a new release's compiled code replaces the last one's in audit's cache.
  chunkFileNames: "[name].cjs",
} as const;

/** The modules that a first run imports. */
function firstRun(context: ChunkingContext): Set<string> {
  const reached = new Set(FIRST_RUN.map((file) => fs.realpathSync(file)));
  for (const id of reached)
    for (const imported of context.getModuleInfo(id)?.importedIds ?? []) reached.add(imported);
  return reached;
}

export async function buildCli(): Promise<void> {
  let inFirstRun: Set<string> | undefined;
  // Each file costs time to load. So a first run's code is one file, and each other command's is loaded at need.
  const name = (id: string, context: ChunkingContext) => {
    inFirstRun ??= firstRun(context);
    return inFirstRun.has(id) ? "first-run" : null;
  };
  const built = await build([
    {
      ...FOR_NODE,
      input: MAIN,
      output: {
        ...COMMON_JS,
        dir: "dist/cli",
        codeSplitting: { groups: [{ name, debugName: "first-run" }] },
      },
    },
    { ...FOR_NODE, input: CACHED_MAIN, output: { ...COMMON_JS, dir: "dist/cli" } },
    { ...FOR_NODE, input: PARSERS, output: { ...COMMON_JS, dir: "dist/parsers" } },
  ]);
  const inputs = built
    .flatMap(({ output }) => output)
    .flatMap((file) => (file.type === "chunk" ? file.moduleIds : []));
  // The shapes of tokens are taken from it.
  const secretlint = fs.realpathSync("node_modules/@secretlint/secretlint-rule-preset-recommend");
  // And its schemas and its contract from this.
  const pi = fs.realpathSync("node_modules/@earendil-works/pi-coding-agent");
  fs.writeFileSync("dist/NOTICES.txt", notices([...inputs, secretlint, pi]));
}

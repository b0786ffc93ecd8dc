// Builds what the package ships and git does not hold: the runtime's bundles and the CLI's.
import { build } from "esbuild";
import fs from "fs-extra";
import { buildRuntime } from "./build-runtime.ts";
import { notices } from "./notices.ts";
import { APART, precompile } from "./precompile.ts";

fs.emptyDirSync("dist");
await buildRuntime();

const forNode = {
  bundle: true,
  minify: true,
  metafile: true,
  platform: "node",
  target: "node20.19",
} as const;
const cli = await build({
  ...forNode,
  entryPoints: ["src/cli/main.ts"],
  outdir: "dist/cli",
  // Each command is a chunk, so a run parses only the code that it needs.
  splitting: true,
  format: "esm",
  mainFields: ["module", "main"],
  // Its build for Node is CommonJS, which cannot be trimmed to what is used.
  alias: { yaml: "./node_modules/yaml/browser/index.js" },
  plugins: [precompile],
  banner: {
    js: 'import{createRequire as _require}from"node:module";const require=_require(import.meta.url);',
  },
});
const apart = await Promise.all(
  Object.entries(APART).map(([name, bundle]) =>
    build({ ...forNode, entryPoints: [name], outfile: `dist/cli/${bundle}` }),
  ),
);
fs.writeFileSync(
  "dist/NOTICES.txt",
  notices([
    ...[cli, ...apart].flatMap(({ metafile }) => Object.keys(metafile.inputs)),
    // The shapes of tokens are taken from it.
    "node_modules/@secretlint/secretlint-rule-preset-recommend",
  ]),
);

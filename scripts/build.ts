// Builds what the package ships and git does not hold: the vendored shell parser and the CLI bundle.
import { copyFileSync, rmSync, writeFileSync } from "node:fs";
import { build, type Plugin } from "esbuild";
import { notices } from "./notices.ts";
import { COMPILER, precompile } from "./precompile.ts";
import { inAnotherModule } from "./template-imports.ts";

const VENDOR = "templates/guard/lib/vendor";

const templateImports: Plugin = {
  name: "template-imports",
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, ({ path, importer }) => {
      const found = importer && inAnotherModule(path, importer);
      return found ? { path: found } : undefined;
    });
  },
};

await build({
  stdin: { contents: 'export * from "unbash";', resolveDir: "." },
  outfile: `${VENDOR}/unbash.mjs`,
  bundle: true,
  minify: true,
  format: "esm",
  lineLimit: 200,
  banner: {
    js: "// The npm package unbash, bundled. Do not edit. Its licence is in unbash.LICENSE.",
  },
});
copyFileSync("node_modules/unbash/LICENSE", `${VENDOR}/unbash.LICENSE`);

rmSync("dist", { recursive: true, force: true });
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
  outdir: "dist",
  // Each command is a chunk, so a run parses only the code that it needs.
  splitting: true,
  format: "esm",
  mainFields: ["module", "main"],
  // Its build for Node is CommonJS, which cannot be trimmed to what is used.
  alias: { yaml: "./node_modules/yaml/browser/index.js" },
  plugins: [templateImports, precompile],
  banner: {
    js: 'import{createRequire as _require}from"node:module";const require=_require(import.meta.url);',
  },
});
const compiler = await build({
  ...forNode,
  entryPoints: ["handlebars"],
  outfile: `dist/${COMPILER}`,
});
writeFileSync(
  "dist/NOTICES.txt",
  notices(Object.keys({ ...cli.metafile.inputs, ...compiler.metafile.inputs })),
);

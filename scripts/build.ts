// Builds what the package ships and git does not hold: the vendored shell parser and the CLI bundle.
import { copyFileSync, rmSync } from "node:fs";
import { build, type Plugin } from "esbuild";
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
  banner: { js: "// The npm package unbash, bundled. Do not edit. Its licence is in unbash.LICENSE." },
});
copyFileSync("node_modules/unbash/LICENSE", `${VENDOR}/unbash.LICENSE`);

rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: ["src/cli/main.ts"],
  outdir: "dist",
  bundle: true,
  // Each command is a chunk, so a run parses only the code that it needs.
  splitting: true,
  minify: true,
  format: "esm",
  platform: "node",
  mainFields: ["module", "main"],
  target: "node20.19",
  plugins: [templateImports],
  banner: { js: 'import{createRequire as _require}from"node:module";const require=_require(import.meta.url);' },
});

// test/fixtures/release-0.1/ has the answers and the lock that release 0.1 wrote for `--yes --preset full`.
// The lock holds the text of every file but the parser's two, which are built here as that release built them.
import fs from "node:fs";
import { buildSync } from "esbuild";
import { parse } from "yaml";
import { inPackage } from "../../src/shared/package.ts";
import { project, readTree } from "./project.ts";

const stored = readTree(inPackage("test/fixtures/release-0.1"));

function parser() {
  const { outputFiles } = buildSync({
    stdin: { contents: 'export * from "unbash";', resolveDir: inPackage(".") },
    bundle: true,
    minify: true,
    format: "esm",
    lineLimit: 200,
    write: false,
    banner: {
      js: "// The npm package unbash, bundled. Do not edit. Its licence is in unbash.LICENSE.",
    },
  });
  return outputFiles[0].text;
}

export const FIRST_RELEASE: Record<string, string> = {
  ...Object.fromEntries(
    Object.entries(parse(stored["harness.lock"]).files).map(([file, { text }]) => [file, text]),
  ),
  ".pi/lib/vendor/unbash.mjs": parser(),
  ".pi/lib/vendor/unbash.LICENSE": fs.readFileSync(
    inPackage("node_modules/unbash/LICENSE"),
    "utf8",
  ),
  ".pi/harness.yaml": stored["harness.yaml"],
  ".pi/harness.lock": stored["harness.lock"],
};

/** A project with every module, as release 0.1 wrote it. */
export function firstRelease(files = {}) {
  const app = project({ ...FIRST_RELEASE, ".env": "KEY=closed", ...files });
  async function update(...flags: string[]) {
    const { code, stdout, stderr } = await app.cli("update", "--yes", "--json", ...flags);
    if (stderr) throw new Error(stderr);
    const { files } = JSON.parse(stdout);
    const changed = files.filter(({ action }) => action !== "unchanged");
    return {
      code,
      actions: Object.fromEntries(changed.map(({ path, action }) => [path, action])),
    };
  }
  return { ...app, update };
}

// Compiles our own scripts as Pi would, for src/pi/compiled.ts.
import path from "node:path";
import { transformSync } from "esbuild";
import fs from "fs-extra";
import { createJiti } from "jiti";
import { loadCatalog, presetModules } from "../src/modules/catalog.ts";
import { compiledCopy, stampOf } from "../src/pi/compiled.ts";
import { render } from "../src/render/render.ts";
import { GATES } from "../src/runtime/shared/settings-format.ts";

const IN_PI = "src/audit/in-pi";

/** The runtime, the extensions as they are rendered with no answers but the gate, and audit's own. */
function sources(): Set<string> {
  const catalog = loadCatalog();
  const modules = presetModules(catalog, "full");
  const rendered = GATES.flatMap((gate) =>
    render({ version: 1, name: "app", modules, tasks: { gate } }, catalog),
  );
  return new Set([
    ...rendered.filter((file) => file.path.endsWith(".ts")).map(({ text }) => text),
    ...fs.readdirSync(IN_PI).map((name) => fs.readFileSync(path.join(IN_PI, name), "utf8")),
  ]);
}

export function compileForPi(): void {
  const jiti = createJiti(import.meta.url, { fsCache: false });
  // For import.meta, jiti would write this machine's path.
  for (const source of [...sources()].filter((text) => !text.includes("import.meta"))) {
    const compiled = jiti.transform({ source, filename: "script.ts", ts: true, async: true });
    const { code } = transformSync(compiled, { minifyWhitespace: true, legalComments: "none" });
    fs.outputFileSync(compiledCopy(source), code + stampOf(source));
  }
}

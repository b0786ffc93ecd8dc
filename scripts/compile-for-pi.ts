// Compiles our own scripts as Pi would, for src/pi/compiled.ts.
import path from "node:path";
import { transformSync } from "esbuild";
import fs from "fs-extra";
import { createJiti } from "jiti";
import { compiledCopy, stampOf } from "../src/pi/compiled.ts";

const FOLDERS = ["dist/lib", "src/audit/in-pi", "templates"];

export function compileForPi(): void {
  const jiti = createJiti(import.meta.url, { fsCache: false });
  const scripts = FOLDERS.flatMap((folder) =>
    fs
      .readdirSync(folder, { recursive: true, encoding: "utf8" })
      .map((name) => path.join(folder, name)),
  ).filter((file) => file.endsWith(".ts"));
  for (const filename of scripts) {
    const source = fs.readFileSync(filename, "utf8");
    // jiti would write this machine's path in its place.
    if (source.includes("import.meta")) continue;
    const compiled = jiti.transform({ source, filename, ts: true, async: true });
    const { code } = transformSync(compiled, { minifyWhitespace: true, legalComments: "none" });
    fs.outputFileSync(compiledCopy(source), code + stampOf(source));
  }
}

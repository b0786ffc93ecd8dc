// Pi compiles each extension with jiti, which keeps the result by the file's path. An audit's copy has new paths, and
// compiling our runtime there takes a third of its time. So the build compiles it, and audit puts that in jiti's cache.
// jiti takes an entry only for the very same source and its own version of the cache. Otherwise it compiles as usual.
import { createHash } from "node:crypto";
import path from "node:path";
import fs from "fs-extra";
import { inPackage } from "../package.ts";
import { attempt, slashed } from "../runtime/shared/disk.ts";

const md5 = (text: string | Buffer, length: number): string =>
  createHash("md5").update(text).digest("hex").slice(0, length);

/** The last line of jiti's entry for a source. */
export const stampOf = (source: string): string => ` /* v9-${md5(source, 16)} */\n`;

export const compiledCopy = (source: string | Buffer): string =>
  inPackage(`dist/compiled/${md5(source, 16)}.js`);

/** Does nothing for a source that the build has not compiled. `temp` is Pi's TMPDIR, and `file` a real path. */
export function offerCompiled(temp: string, file: string, source: string | Buffer): void {
  const { dir, name } = path.parse(file);
  attempt(() => {
    const entry = `${path.basename(dir)}-${name}.${md5(slashed(file), 8)}.mjs`;
    fs.copySync(compiledCopy(source), path.join(temp, "jiti", entry));
  });
}

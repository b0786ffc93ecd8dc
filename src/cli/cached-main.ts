// Runs the bundled CLI, and keeps the code that V8 compiled for it. Node's own compile cache needs
// Node 22, and holds only what was compiled before a file ran, which is the smaller part.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { Script } from "node:vm";
import { cacheFolder } from "../shared/cache-folder.ts";
import { attempt, changeStamp, stat } from "../shared/disk.ts";
import { inPackage } from "../shared/package.ts";

const DIGEST_BYTES = 32;
const BUNDLES = inPackage("dist/cli");
const cache = cacheFolder(`node-${Number.parseInt(process.versions.node, 10)}`);
const requireOther = createRequire(import.meta.url);
const modules = new Map<string, { exports: unknown }>();
const unsaved: (() => void)[] = [];

const binary = stat(process.execPath);
const node = JSON.stringify([process.versions, process.execPath, binary && changeStamp(binary)]);

/** V8 checks little but the source's length. It crashes on data that is damaged, or from another build of its version. */
const digest = (source: Buffer, compiled: Buffer): Buffer =>
  createHash("sha256").update(node).update(source).update(compiled).digest();

function readCompiled(entry: string, source: Buffer): Buffer | undefined {
  const saved = attempt(() => readFileSync(entry));
  if (!saved) return undefined;
  const compiled = saved.subarray(DIGEST_BYTES);
  return digest(source, compiled).equals(saved.subarray(0, DIGEST_BYTES)) ? compiled : undefined;
}

function compile(filename: string, entry: string): Script {
  const source = readFileSync(filename);
  const cachedData = readCompiled(entry, source);
  const wrapped = `(function (exports, require, module, __filename, __dirname) {${source}\n})`;
  const script = new Script(wrapped, { filename, cachedData });
  if (!cachedData || script.cachedDataRejected) {
    unsaved.push(() => {
      const compiled = script.createCachedData();
      writeFileSync(entry, Buffer.concat([digest(source, compiled), compiled]));
    });
  }
  return script;
}

/** Stands in for `require` in the bundles, which lie in one folder. */
function load(name: string): unknown {
  if (!cache || !name.startsWith("./")) return requireOther(name);
  const loaded = modules.get(name);
  if (loaded) return loaded.exports;
  const module = { exports: {} };
  modules.set(name, module);
  const file = path.join(BUNDLES, name);
  const run = compile(file, path.join(cache, `${name}.v8`)).runInThisContext();
  run(module.exports, load, module, file, BUNDLES);
  return module.exports;
}

// By then, each function that the run needed has been compiled.
process.once("exit", () => unsaved.forEach(attempt));
load("./main.cjs");

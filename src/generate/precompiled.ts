// What the build works out from our own templates and schemas, so that a run need not (scripts/precompile.ts).
import { readFileSync } from "node:fs";
import { remember } from "../shared/input/remember.ts";
import { inPackage } from "../shared/package.ts";
import type { Manifest } from "./modules/manifest.ts";

export interface Precompiled {
  /** By the module's name, with their defaults filled in. */
  manifests: Record<string, Manifest>;
  /** Handlebars' code for each template, by its text, so that a changed file is never served stale. */
  templates: Record<string, string>;
  /** What each key of the answers is for, in the schema's order. */
  answerKeys: Record<string, string>;
}

const readJson = remember((file) => JSON.parse(readFileSync(inPackage(file), "utf8")));

export const precompiled = (): Precompiled => readJson("dist/precompiled.json");

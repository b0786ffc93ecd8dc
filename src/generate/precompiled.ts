// What the build works out from our own templates and schemas, so that a run need not (scripts/precompile.ts).
import { readFileSync } from "node:fs";
import { once } from "../shared/once.ts";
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

export const precompiled = once(
  (): Precompiled => JSON.parse(readFileSync(inPackage("dist/precompiled.json"), "utf8")),
);

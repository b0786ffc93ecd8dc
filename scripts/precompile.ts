import path from "node:path";
import type { Plugin } from "esbuild";
import Handlebars from "handlebars";
import { OPTIONS } from "../src/render/compile.ts";
import { helpers } from "../src/render/helpers.ts";
import { loadCatalog } from "../src/render/modules.ts";

/** The whole compiler, bundled apart. It is loaded only for a template that is not ours, or a probe. */
export const COMPILER = "handlebars.cjs";

/** The bundle's `src/render/compile.ts`. Entries are keyed by their text, so a changed file is never served stale. */
function source(): string {
  const { modules, read } = loadCatalog();
  const knownHelpers = Object.fromEntries(Object.keys(helpers).map((name) => [name, true]));
  const templates = modules
    .flatMap(({ folder, files }) =>
      files.flatMap(({ from, to = "" }) => [
        to,
        from.endsWith(".hbs") ? read(path.join(folder, from)) : "",
      ]),
    )
    .filter((text) => text.includes("{{"))
    .map(
      (text) =>
        `[${JSON.stringify(text)}, () => (${Handlebars.precompile(text, { ...OPTIONS, knownHelpers })})]`,
    );
  const manifests = modules.map(({ name: _name, folder, ...manifest }) => [
    read(path.join(folder, "module.yaml")),
    manifest,
  ]);
  return `
    import { createRequire } from "node:module";
    import runtime from "handlebars/runtime.js";
    import { helpers } from "./helpers.ts";
    const templates = new Map([${templates}]);
    export const parsedManifests = new Map(${JSON.stringify(manifests)});
    export function compile(template) {
      const ready = templates.get(template);
      const compiled = ready
        ? runtime.template(ready())
        : createRequire(import.meta.url)("./${COMPILER}").compile(template, ${JSON.stringify(OPTIONS)});
      return (values) => compiled(values, { helpers });
    }`;
}

export const precompile: Plugin = {
  name: "precompile",
  setup: (bundler) =>
    bundler.onLoad({ filter: /src[\\/]render[\\/]compile\.ts$/ }, () => ({ contents: source() })),
};

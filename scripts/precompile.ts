import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import type { Plugin } from "esbuild";
import Handlebars from "handlebars";
import { loadCatalog } from "../src/generate/modules/catalog.ts";
import { OPTIONS } from "../src/generate/render/compile.ts";
import { helpers } from "../src/generate/render/helpers.ts";

/** Packages that are bundled apart and loaded at need: Handlebars' compiler only for a team's template. */
export const APART = {
  handlebars: "handlebars.cjs",
  "@babel/parser": "babel.cjs",
  marked: "marked.cjs",
};

/** The bundle's `src/generate/render/compile.ts`. Entries are keyed by their text, so a changed file is never served stale. */
function source(): string {
  const { modules, read } = loadCatalog();
  const knownHelpers = Object.fromEntries(Object.keys(helpers).map((name) => [name, true]));
  const probes = readdirSync("templates", { recursive: true, encoding: "utf8" }).filter((name) =>
    /probes.*\.hbs$/.test(name),
  );
  const templates = modules
    .flatMap(({ folder, files }) =>
      files.flatMap(({ from, to = "" }) => [
        to,
        from.endsWith(".hbs") ? read(path.join(folder, from)) : "",
      ]),
    )
    .concat(modules.flatMap(({ next }) => next))
    .concat(probes.map((name) => read(path.join("templates", name))))
    .filter((text) => text.includes("{{"))
    .map(
      (text) =>
        `[${JSON.stringify(text)}, () => (${Handlebars.precompile(text, { ...OPTIONS, knownHelpers })})]`,
    );
  return `
    import { createRequire } from "node:module";
    import runtime from "handlebars/runtime.js";
    import { helpers } from "./helpers.ts";
    const templates = new Map([${templates}]);
    export function compile(template) {
      const ready = templates.get(template);
      const compiled = ready
        ? runtime.template(ready())
        : createRequire(import.meta.url)("./${APART.handlebars}").compile(template, ${JSON.stringify(OPTIONS)});
      return (values) => compiled(values, { helpers });
    }`;
}

/** The bundle's `src/generate/modules/parsed.ts`. */
function manifestsSource(): string {
  const { modules, read } = loadCatalog();
  const manifests = modules.map(({ name: _name, folder, ...manifest }) => [
    read(path.join(folder, "module.yaml")),
    manifest,
  ]);
  return `export const parsedManifests = new Map(${JSON.stringify(manifests)});`;
}

export const precompile: Plugin = {
  name: "precompile",
  setup(bundler) {
    bundler.onLoad({ filter: /modules[\\/]parsed\.ts$/ }, () => ({
      contents: manifestsSource(),
    }));
    bundler.onLoad({ filter: /render[\\/]compile\.ts$/ }, () => ({ contents: source() }));
    bundler.onLoad({ filter: /input[\\/]parsers\.ts$/ }, ({ path: file }) => ({
      loader: "ts",
      contents: Object.entries(APART).reduce(
        (text, [name, bundle]) => text.replace(`load("${name}")`, `load("./${bundle}")`),
        readFileSync(file, "utf8"),
      ),
    }));
  },
};

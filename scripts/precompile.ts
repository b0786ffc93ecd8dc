// Makes dist/precompiled.json, which src/generate/precompiled.ts reads.
import path from "node:path";
import { transformSync } from "esbuild";
import fs from "fs-extra";
import Handlebars from "handlebars";
import { answerFields } from "../src/generate/answers/schema.ts";
import type { Precompiled } from "../src/generate/precompiled.ts";
import { helpers } from "../src/generate/render/helpers.ts";
import { OPTIONS } from "../src/generate/render/template.ts";
import { readManifests } from "../src/generate/team-modules.ts";
import { readText, withLf } from "../src/shared/input/text.ts";

function compiled(template: string): string {
  const knownHelpers = Object.fromEntries(Object.keys(helpers).map((name) => [name, true]));
  const code = Handlebars.precompile(template, { ...OPTIONS, knownHelpers });
  // As a statement of its own, it would be dropped as unused.
  return transformSync(`spec = ${code}`, { minify: true }).code.replace(/^spec=|;\s*$/g, "");
}

export function precompile(): void {
  const manifests = readManifests("templates");
  const files = fs.readdirSync("templates", { recursive: true, encoding: "utf8" });
  const templates = [
    ...files
      .filter((file) => file.endsWith(".hbs"))
      .map((file) => withLf(readText(path.join("templates", file)))),
    ...Object.values(manifests).flatMap(({ files, next }) => [
      ...files.map(({ to = "" }) => to),
      ...next,
    ]),
  ].filter((text) => text.includes("{{"));
  const keys = Object.entries(answerFields.shape);
  fs.outputJsonSync("dist/precompiled.json", {
    manifests,
    templates: Object.fromEntries(templates.map((text) => [text, compiled(text)])),
    answerKeys: Object.fromEntries(
      keys.map(([key, field]) => [key, field.unwrap().description ?? ""]),
    ),
  } satisfies Precompiled);
}

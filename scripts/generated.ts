// The committed files that are made from the source. `npm run snapshots` writes them, and a test compares them.
import { readFileSync } from "node:fs";
import * as z from "zod";
import { probeSchema } from "../src/audit/probe/schema.ts";
import { reportSchema } from "../src/audit/report-schema.ts";
import { createProgram } from "../src/cli/program.ts";
import { answersSchema } from "../src/generate/answers/schema.ts";
import { loadCatalog, presetModules } from "../src/generate/modules/catalog.ts";
import { parseAnswers } from "../src/generate/modules/check-answers.ts";
import { manifestSchema } from "../src/generate/modules/manifest.ts";
import { render } from "../src/generate/render/render.ts";
import { inPackage } from "../src/shared/package.ts";

import { apiPage } from "./api.ts";
import { pages } from "./tables.ts";

type Entry = [path: string, text: string];

/** Folders that hold nothing else. */
export const GENERATED_FOLDERS = ["snapshots", "schemas"];

export const generatedFiles = (): Record<string, string> =>
  Object.fromEntries([
    ...trees(),
    help(),
    ["snapshots/api.md", apiPage()],
    ...schemas(),
    ...pages(),
    proseTools(),
  ]);

/** The runtime stands in a tree only as a list of its files. */
function trees(): Entry[] {
  const catalog = loadCatalog();
  const stash = "examples/stash/harness.answers.yaml";
  const cases = {
    stash: parseAnswers(readFileSync(inPackage(stash), "utf8"), stash, catalog),
    minimal: { version: 1 as const, name: "app", modules: presetModules(catalog, "minimal") },
    full: { version: 1 as const, name: "app", modules: presetModules(catalog, "full") },
  };
  return Object.entries(cases).flatMap(([name, answers]): Entry[] => {
    const files = render(answers, catalog);
    const owned = files.filter((file) => !file.generated);
    const generated = files
      .filter((file) => file.generated)
      .map(
        ({ path }) => `${path}
`,
      );
    return [
      ...owned.map(({ path, text }): Entry => [`snapshots/${name}/${path}`, text]),
      [`snapshots/${name}/generated.txt`, generated.join("")],
    ];
  });
}

/** Our own surface, so that a break in it shows in the diff. */
function help(): Entry {
  const program = createProgram();
  let text = "";
  for (const command of [program, ...program.commands]) {
    const writeOut = (part: string) => {
      text += part;
    };
    command
      .configureOutput({ writeOut, getOutHelpWidth: () => 120, getOutHasColors: () => false })
      .outputHelp();
    text += "\n";
  }
  return ["snapshots/help.txt", text];
}

function schemas(): Entry[] {
  return Object.entries({
    answers: answersSchema,
    module: manifestSchema,
    probe: probeSchema,
    audit: reportSchema,
  }).map(([name, schema]) => [
    `schemas/${name}.schema.json`,
    `${JSON.stringify(z.toJSONSchema(schema, { io: "input" }), null, 2)}\n`,
  ]);
}

/** The personal guard runs where there is no project, so it has our modules' tools with it. */
function proseTools(): Entry {
  const names = loadCatalog().modules.flatMap((module) => module.proseTools);
  const text = `// Made by \`npm run snapshots\` from proseTools in each templates/*/module.yaml. Do not edit it.
export const MODULE_PROSE_TOOLS = [
${names.map((name) => `  ${JSON.stringify(name)},\n`).join("")}];
`;
  return ["src/runtime/project/module-tools.ts", text];
}

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import fs from "fs-extra";
import { format, getFileInfo } from "prettier";
import { inPackage } from "../../src/shared/package.ts";
import { readTree, tempFolder } from "../support/project.ts";

type Files = Record<string, string>;

const prettier = (options: object) => async (files: Files) => {
  const formatted: Files = {};
  for (const [filepath, text] of Object.entries(files)) {
    const { inferredParser } = await getFileInfo(filepath);
    formatted[filepath] = inferredParser ? await format(text, { filepath, ...options }) : text;
  }
  return formatted;
};

const biome = (config: object) => async (files: Files) => {
  const cwd = tempFolder();
  for (const [file, text] of Object.entries(files)) fs.outputFileSync(join(cwd, file), text);
  // Unless it is told of frontmatter, Biome rewrites it as prose, and that is a real change.
  const markdown = { parser: { frontmatter: true } };
  fs.outputJsonSync(join(cwd, "biome.json"), { ...config, markdown });
  const command = ["check", "--write", "--diagnostic-level=error", "--max-diagnostics=0"];
  try {
    execFileSync(inPackage("node_modules/.bin/biome"), command, { cwd, stdio: "ignore" });
  } catch {
    // Biome writes its fixes, and then fails for the findings that it cannot fix.
  }
  const tree = readTree(cwd);
  return Object.fromEntries(Object.keys(files).map((file) => [file, tree[file] ?? ""]));
};

/** The real formatters, with their defaults and with the other value of each usual option. */
export const FORMATTERS = {
  "default Prettier": prettier({}),
  "narrow Prettier with tabs and no semicolons": prettier({
    printWidth: 50,
    useTabs: true,
    semi: false,
    singleQuote: true,
    quoteProps: "consistent",
    trailingComma: "none",
    arrowParens: "avoid",
    bracketSpacing: false,
    proseWrap: "always",
  }),
  "wide Prettier with CRLF": prettier({
    printWidth: 160,
    tabWidth: 4,
    trailingComma: "es5",
    objectWrap: "collapse",
    experimentalOperatorPosition: "start",
    proseWrap: "never",
    endOfLine: "crlf",
  }),
  "default Biome": biome({}),
  "narrow Biome with no semicolons": biome({
    formatter: { indentStyle: "space", indentWidth: 4, lineWidth: 60, lineEnding: "crlf" },
    javascript: {
      formatter: {
        semicolons: "asNeeded",
        quoteStyle: "single",
        quoteProperties: "preserve",
        trailingCommas: "none",
        arrowParentheses: "asNeeded",
        bracketSpacing: false,
      },
    },
  }),
};

/** The rendered files of the full preset and the worked example, without the runtime, and each text once. */
export const RENDERED: Files = Object.fromEntries(
  Object.entries(readTree(inPackage("snapshots")))
    .filter(
      ([file]) => /^(full|stash)\/.*\.(ts|md|json|ya?ml)$/.test(file) && !file.includes("/lib/"),
    )
    .filter(([, text], at, all) => all.findIndex(([, other]) => other === text) === at),
);

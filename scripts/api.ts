// snapshots/api.md: each name that a user's code may import, with its signature as the type checker gives it.
import { execFileSync } from "node:child_process";
import os from "node:os";
import path from "node:path";
import type { Node, Statement } from "@babel/types";
import fs from "fs-extra";
import { babel } from "../src/shared/input/parsers.ts";
import { inPackage } from "../src/shared/package.ts";

const ENTRY_POINTS = "src/runtime/lib";

const INTRODUCTION = `# The runtime's public names

All that an extension of yours may import from \`.pi/lib/\`. Each name keeps working in later releases.
The spec's \`Session\` is only for making one and passing it on: its members may change.
Made by \`npm run snapshots\` from \`${ENTRY_POINTS}/\`.
`;

export function apiPage(): string {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "api-"));
  try {
    const entries = fs.readdirSync(inPackage(ENTRY_POINTS)).sort();
    emitDeclarations(entries, folder);
    const sections = entries.map((name) => {
      const signatures = signaturesOf(path.join(folder, ENTRY_POINTS, name));
      return `## ${name}\n\n\`\`\`ts\n${signatures.join("\n")}\n\`\`\`\n`;
    });
    return [INTRODUCTION, ...sections].join("\n");
  } finally {
    fs.removeSync(folder);
  }
}

function emitDeclarations(entries: string[], folder: string): void {
  const flags =
    `--ignoreConfig --noCheck --stripInternal --declaration --emitDeclarationOnly --allowImportingTsExtensions
    --strict --target es2023 --module nodenext --types node --rootDir . --outDir`.split(/\s+/);
  const files = entries.map((name) => `${ENTRY_POINTS}/${name}`);
  execFileSync(inPackage("node_modules/.bin/tsc"), [...flags, folder, ...files], {
    cwd: inPackage("."),
  });
}

function readDeclarations(file: string): { statements: Statement[]; textOf(node: Node): string } {
  const text = fs.readFileSync(file.replace(/\.ts$/, ".d.ts"), "utf8");
  const plugins: [["typescript", { dts: true }]] = [["typescript", { dts: true }]];
  const { program } = babel().parse(text, { sourceType: "module", plugins });
  return { statements: program.body, textOf: ({ start, end }) => text.slice(start ?? 0, end ?? 0) };
}

function signaturesOf(entry: string): string[] {
  return readDeclarations(entry).statements.flatMap((node) => {
    if (node.type !== "ExportNamedDeclaration" || !node.source) return [];
    const { statements, textOf } = readDeclarations(path.join(entry, "..", node.source.value));
    return node.specifiers.map(({ type, exported }) => {
      const name = exported.type === "Identifier" ? exported.name : exported.value;
      if (type === "ExportNamespaceSpecifier")
        return `/** Only for GuardSession's loadEngine. What it holds is not public. */\nconst ${name}: object;`;
      const opening = new RegExp(`^export (declare )?\\w+ ${name}\\b`);
      const declaration = statements.map(textOf).find((text) => opening.test(text));
      if (!declaration) throw new Error(`${node.source?.value} does not declare ${name} itself.`);
      return declaration
        .replace(/^export (declare )?/, "")
        .replace(/^ *(\/\*\*.*\*\/\n *)?private .*\n/gm, "")
        .replace(/import\("[^"]+"\)\./g, "");
    });
  });
}

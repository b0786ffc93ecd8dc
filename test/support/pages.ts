import fs from "node:fs";
import { inPackage } from "../../src/shared/package.ts";

export const PAGES = [
  "README.md",
  "CHANGELOG.md",
  "CONTRIBUTING.md",
  ...fs
    .readdirSync(inPackage("docs"))
    .flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];
export const read = (page) => fs.readFileSync(inPackage(page), "utf8");

import { expect, test } from "vitest";
import { GENERATED_FOLDERS, generatedFiles } from "../../scripts/generated.ts";
import { inPackage } from "../../src/package.ts";
import { readTree } from "../support/project.ts";

test("the committed snapshots, schemas and reference tables are what the source gives (refresh: npm run snapshots)", () => {
  const committed = GENERATED_FOLDERS.flatMap((folder) =>
    Object.entries(readTree(inPackage(folder))).map(([file, text]) => [`${folder}/${file}`, text]),
  );
  const pages = Object.entries(readTree(inPackage("docs"))).map(([file, text]) => [
    `docs/${file}`,
    text,
  ]);
  const withTables = pages.filter(([, text]) => text.includes("<!-- table:"));
  expect(Object.fromEntries([...committed, ...withTables])).toEqual(generatedFiles());
});

import fs from "node:fs";
import { expect, test } from "vitest";
import { GENERATED_FOLDERS, generatedFiles } from "../../scripts/generated.ts";
import { inPackage } from "../../src/shared/package.ts";
import { readTree } from "../support/project.ts";

test("the committed snapshots, schemas and reference tables are what the source gives (refresh: npm run snapshots)", () => {
  const generated = generatedFiles();
  const inFolders = GENERATED_FOLDERS.flatMap((folder) =>
    Object.keys(readTree(inPackage(folder))).map((file) => `${folder}/${file}`),
  );
  const committed = [...inFolders, ...Object.keys(generated)]
    .filter((file) => fs.existsSync(inPackage(file)))
    .map((file) => [file, fs.readFileSync(inPackage(file), "utf8")]);
  expect(Object.fromEntries(committed)).toEqual(generated);
});

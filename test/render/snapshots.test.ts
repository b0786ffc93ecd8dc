import { expect, test } from "vitest";
import { GENERATED_FOLDERS, generatedFiles } from "../../scripts/generated.ts";
import { inPackage } from "../../src/package.ts";
import { readTree } from "../support/project.ts";

test("the committed snapshots and schemas are what the source gives (refresh: npm run snapshots)", () => {
  const committed = GENERATED_FOLDERS.flatMap((folder) =>
    Object.entries(readTree(inPackage(folder))).map(([file, text]) => [`${folder}/${file}`, text]),
  );
  expect(Object.fromEntries(committed)).toEqual(generatedFiles());
});

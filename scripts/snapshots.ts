import fs from "fs-extra";
import { inPackage } from "../src/shared/package.ts";
import { GENERATED_FOLDERS, generatedFiles } from "./generated.ts";

const files = generatedFiles();
for (const folder of GENERATED_FOLDERS) fs.removeSync(inPackage(folder));
for (const [file, text] of Object.entries(files)) fs.outputFileSync(inPackage(file), text);
console.log(`Wrote ${Object.keys(files).length} files.`);

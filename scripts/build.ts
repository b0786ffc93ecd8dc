// Builds what the package ships and git does not hold: the runtime's bundles and the CLI's.
import fs from "fs-extra";
import { buildCli } from "./build-cli.ts";
import { buildRuntime } from "./build-runtime.ts";
import { writeContract } from "./pi-contract.ts";
import { precompile } from "./precompile.ts";

fs.emptyDirSync("dist");
precompile();
writeContract();
await Promise.all([buildRuntime(), buildCli()]);

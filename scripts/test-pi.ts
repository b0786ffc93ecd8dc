// `npm run test:pi -- <version> [test filter…]`: the tests, against another release of Pi.
import { execFileSync, spawnSync } from "node:child_process";
import { inPackage } from "../src/shared/package.ts";

const [version, ...filters] = process.argv.slice(2);
if (!version) throw new Error("Name a version of Pi, as in: npm run test:pi -- latest");

const prefix = inPackage(`.cache/pi/${version}`);
const install = [
  "install",
  "--prefix",
  prefix,
  "--ignore-scripts",
  "--loglevel=error",
  `@earendil-works/pi-coding-agent@${version}`,
];
execFileSync("npm", install, { stdio: "inherit" });
const env = { ...process.env, HARNESS_TEST_PI: `${prefix}/node_modules/.bin` };
process.exitCode =
  spawnSync("npx", ["vitest", "run", ...filters], { stdio: "inherit", env }).status ?? 1;

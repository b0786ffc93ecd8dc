// Vitest's global setup. Tests use what the build makes, so it is made again if an input is newer.
import { execFileSync } from "node:child_process";
import type { TestProject } from "vitest/node";

const build = () =>
  void execFileSync(process.execPath, ["scripts/setup.js", "--build"], { stdio: "inherit" });

export default function setup(project: TestProject) {
  build();
  project.onTestsRerun(build);
}

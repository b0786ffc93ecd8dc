// Vitest's global setup. Tests run the built CLI, so every run builds it first.
import { execFileSync } from "node:child_process";
import type { TestProject } from "vitest/node";

const build = () => void execFileSync("npm", ["run", "--silent", "build"], { stdio: "inherit" });

export default function setup(project: TestProject) {
  build();
  project.onTestsRerun(build);
}

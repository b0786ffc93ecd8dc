import { expect } from "vitest";
import { project } from "../support/project.ts";

export const PACKAGE = { "package.json": '{"scripts":{"test":"vitest run","lint":"eslint ."}}' };
export const ANSWERS = ".pi/harness.yaml";

export async function withDone(done) {
  const app = project(PACKAGE);
  await app.cli("--yes", "--modules", "tools,conventions");
  expect(app.read(ANSWERS)).not.toMatch(/^done:/m);
  app.write(ANSWERS, `${app.read(ANSWERS)}done: ${done}\n`);
  return app;
}

import { expect } from "vitest";
import { project } from "../support/project.ts";

export const ANSWERS = ".pi/harness.yaml";

export async function initialised(guard = "{ noAccess: [vault/], noDelete: [a.db] }") {
  const app = project({ "a.yaml": `version: 1\nmodules: [guard]\nguard: ${guard}\n` });
  expect((await app.cli("init", "--answers", "a.yaml")).code).toBe(0);
  return app;
}

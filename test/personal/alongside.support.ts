import { expect } from "vitest";
import { newcomer, type Project } from "../support/project.ts";

export const EXTENSION = "extensions/personal-guard.ts";
export const INIT = ["init", "--yes", "--modules", "guard"];

export const inAgent = (app: Project, file: string) => `${app.agent}/${file}`;

export async function actionOf(app: Project, ...args: string[]) {
  const { code, stdout, stderr } = await app.cli(...args, "--yes", "--json");
  expect([code, stderr]).toEqual([0, ""]);
  return JSON.parse(stdout).personalGuard.action;
}

export async function installed(app = newcomer()) {
  expect(await actionOf(app, ...INIT)).toBe("installed");
  return app;
}

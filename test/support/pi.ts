import fs from "node:fs";
import path from "node:path";
import { onTestFinished } from "vitest";
import { ScriptedModel } from "../../src/pi/scripted-model.ts";
import { PiSession } from "../../src/pi/session.ts";
import { inPackage } from "../../src/shared/package.ts";
import { PI_FOLDER } from "./programs.ts";
import type { Project } from "./project.ts";

export const PI = path.join(PI_FOLDER, "pi");
export const ROUTING = { strong: "acme/big", cheap: "acme/small" };

/** Gives the project's Pi a scripted model and its trust. With no routing, Pi starts on acme/plain. */
export async function scriptedModel(project: Project, settings = {}) {
  const model = await ScriptedModel.start();
  onTestFinished(() => model.close());
  const windows = {
    "acme/plain": 200_000,
    "acme/big": 200_000,
    "acme/small": 200_000,
    "ollama/tiny": 32_768,
  };
  project.write(path.join(project.agent, "models.json"), model.modelsJson(windows));
  project.write(path.join(project.agent, "trust.json"), JSON.stringify({ [project.root]: true }));
  project.write(
    path.join(project.agent, "settings.json"),
    JSON.stringify({
      defaultProvider: "acme",
      defaultModel: "plain",
      retry: { baseDelayMs: 10 },
      // At its first start, Pi 1.9.1 would cover the terminal with an announcement.
      radiusIntroShown: true,
      ...settings,
    }),
  );
  shareCompiledExtensions(project);
  return model;
}

/** Starts the real Pi in the project, in RPC mode. Pass an earlier `model` to start a second Pi. */
export async function startPi(
  project: Project,
  { args = [], settings = {}, env = {}, model = undefined } = {},
) {
  const scripted: ScriptedModel = model ?? (await scriptedModel(project, settings));
  const pi = new PiSession({
    command: [PI],
    args,
    cwd: project.root,
    env: { ...project.env, ...env },
  });
  onTestFinished(() => pi.close());
  await pi.send("get_state");
  return { pi, model: scripted };
}

/** Pi keeps compiled extensions under TMPDIR, each checked against its source. Children find them there too. */
export function shareCompiledExtensions(project: Project) {
  const shared = inPackage(".cache/jiti");
  const link = path.join(project.env.TMPDIR, "jiti");
  fs.mkdirSync(shared, { recursive: true });
  if (!fs.existsSync(link)) fs.symlinkSync(shared, link);
}

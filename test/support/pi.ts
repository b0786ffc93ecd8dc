import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { text } from "node:stream/consumers";
import { inject, onTestFinished } from "vitest";
import { ScriptedModel } from "../../src/pi/scripted-model.ts";
import { PiSession } from "../../src/pi/session.ts";
import { inPackage } from "../../src/shared/package.ts";
import { isHostingPi, spawnInProcess } from "./pi-in-process.ts";
import { poolStarts, spawnInPool } from "./pi-pool.ts";
import { PI } from "./programs.ts";
import type { Project } from "./project.ts";

export { PI };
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

/**
 * Starts the real Pi in the project, in RPC mode. Pass an earlier `model` to start a second Pi.
 * It runs in this process, and its children in the pool. With `ownProcess` each is a new process,
 * as a test of signals, pids or memory needs.
 */
export async function startPi(
  project: Project,
  { args = [], settings = {}, env = {}, model = undefined, ownProcess = false } = {},
) {
  const scripted: ScriptedModel = model ?? (await scriptedModel(project, settings));
  const pi = new PiSession({
    command: [PI],
    args,
    cwd: project.root,
    env: { ...project.env, ...env },
    start: ownProcess ? undefined : spawnLoaded,
  });
  onTestFinished(() => pi.close());
  await pi.send("get_state");
  return { pi, model: scripted };
}

/** Runs Pi to its end in this process, as for `pi -p`. `project.run(PI, args)` starts a process. */
export async function runPi(project: Project, args: string[], { cwd = ".", env = {} } = {}) {
  const pi = spawnLoaded(PI, args, { cwd: project.at(cwd), env: { ...project.env, ...env } });
  pi.stdin.end();
  const [stdout, stderr, [code]] = await Promise.all([
    text(pi.stdout),
    text(pi.stderr),
    once(pi, "close"),
  ]);
  return { code, stdout, stderr };
}

/** Until the test ends, a Pi that `project.cli` starts runs in the pool. */
export const poolCommandsPi = () => onTestFinished(poolStarts(fs.realpathSync(PI)));

/** Starts a Pi that is loaded already: here, or in the pool while this process has one. */
function spawnLoaded(program: string, args: string[], launch) {
  if (!inject("hasPi"))
    throw new Error("This test starts Pi. Move it to a file named *.pi.test.ts.");
  return (isHostingPi() ? spawnInPool : spawnInProcess)(fs.realpathSync(program), args, launch);
}

/** Pi keeps compiled extensions under TMPDIR, each checked against its source. Children find them there too. */
export function shareCompiledExtensions(project: Project) {
  const shared = inPackage(".cache/jiti");
  const link = path.join(project.env.TMPDIR, "jiti");
  fs.mkdirSync(shared, { recursive: true });
  if (!fs.existsSync(link)) fs.symlinkSync(shared, link);
}

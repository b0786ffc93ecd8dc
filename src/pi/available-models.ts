import { mkdtempSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { PiSession } from "./session.ts";

export interface PiModel {
  /** provider/id */
  name: string;
  contextWindow: number;
  /** Dollars for a million output tokens. */
  price: number;
  /** Dollars for a million input tokens. */
  inputPrice: number;
  /** It has a price for input that it has seen before. */
  caches: boolean;
  /** The longest answer, in tokens. */
  maxTokens: number;
  reasoning: boolean;
  local: boolean;
  /** The one that the user's Pi starts on. */
  current: boolean;
}

interface WireModel {
  provider: string;
  id: string;
  baseUrl?: string;
  contextWindow: number;
  maxTokens?: number;
  reasoning?: boolean;
  cost?: { input?: number; output?: number; cacheRead?: number };
}

const modelName = ({ provider, id }: WireModel): string => `${provider}/${id}`;

export function toPiModel(model: WireModel, current?: WireModel): PiModel {
  const { input = 0, output = 0, cacheRead = 0 } = model.cost ?? {};
  return {
    name: modelName(model),
    contextWindow: model.contextWindow,
    price: output,
    inputPrice: input,
    caches: cacheRead > 0,
    maxTokens: model.maxTokens ?? 0,
    reasoning: model.reasoning === true,
    // A paid model behind a proxy on this machine is not local.
    local: output === 0 && /^https?:\/\/(localhost|127\.|\[::1\])/.test(model.baseUrl ?? ""),
    current: current !== undefined && modelName(current) === modelName(model),
  };
}

/** The models that the user's own Pi can reach. None if it does not answer. */
export async function reachableModels(command: string[], signal: AbortSignal): Promise<PiModel[]> {
  // Never in the project: Pi may move files of the folder that it starts in.
  const cwd = mkdtempSync(path.join(os.tmpdir(), "harness-models-"));
  const pi = new PiSession({
    command,
    args: ["--no-session"],
    cwd,
    env: { ...process.env, PI_OFFLINE: "1" },
  });
  const stop = () => {
    pi.kill();
    rmSync(cwd, { recursive: true, force: true });
  };
  const timer = setTimeout(stop, 20_000);
  signal.addEventListener("abort", stop);
  process.once("exit", stop);
  try {
    const { models } = await pi.send<{ models: WireModel[] }>("get_available_models");
    const { model: current } = await pi.send<{ model?: WireModel }>("get_state");
    return models.map((model) => toPiModel(model, current));
  } catch {
    return [];
  } finally {
    await pi.close();
    clearTimeout(timer);
    signal.removeEventListener("abort", stop);
    process.off("exit", stop);
    stop();
  }
}

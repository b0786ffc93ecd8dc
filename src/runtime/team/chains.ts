// A chain is steps that hand their output on. Nothing here needs Pi or the disk.

import { withoutPlaceholders } from "../shared/placeholders.ts";
import { isMapping, isText } from "./personas.ts";

export interface Step {
  agent: string;
  prompt: string;
  /** Ask the user before it starts. */
  approve: boolean;
}

export interface Chain {
  name: string;
  description: string;
  steps: Step[];
}

/** The files of `.pi/agents/` that hold chains, such as `build-chain.yaml` or `agent-chain.yaml`. */
export const CHAIN_FILE = /chain.*\.ya?ml$/i;

/** Takes a parsed chain file. Throws what is wrong and how to fix it. */
export function toChains(file: unknown): Chain[] {
  if (!isMapping(file))
    throw new Error("The file must start with a chain's name, with its steps below it.");
  return Object.entries(file).map(([name, chain]) => {
    if (!isMapping(chain) || !Array.isArray(chain.steps) || chain.steps.length === 0) {
      throw new Error(`${name} needs steps: a list, each with an agent and a prompt.`);
    }
    const steps = chain.steps.map((step, index) => toStep(step, `Step ${index + 1} of ${name}`));
    return { name, description: String(chain.description ?? ""), steps };
  });
}

function toStep(step: unknown, place: string): Step {
  const { agent, prompt, approve = false, ...others } = isMapping(step) ? step : {};
  if (!isText(agent)) throw new Error(`${place} needs an agent, such as worker.`);
  if (!isText(prompt) || !isText(withoutPlaceholders(prompt)))
    throw new Error(`${place} needs a prompt.`);
  if (typeof approve !== "boolean") throw new Error(`${place}: approve must be true or false.`);
  // Other extensions add keys of their own, but a misspelt approve would run a step unasked.
  const misspelt = Object.keys(others).find((key) => /^ap+r/i.test(key));
  if (misspelt) throw new Error(`${place}: ${misspelt} is not a key. Did you mean approve?`);
  return { agent, prompt: withoutPlaceholders(prompt), approve };
}

/** One pass, so a `$ORIGINAL` or `$&` inside a value stays as it is. */
export function fillPrompt(prompt: string, input: string, original: string): string {
  return prompt.replace(/\$(INPUT|ORIGINAL)\b/g, (_, name) =>
    name === "INPUT" ? input : original,
  );
}

// A chain is steps that hand their output on. Nothing here needs Pi or the disk.

import { isRecord } from "../../shared/narrow.ts";
import { withoutPlaceholders } from "../shared/placeholders.ts";
import { HOW_TO_FAIL } from "./giving-up.ts";
import { Mistake } from "./mistake.ts";
import { isText, type Persona, toModel, toTools } from "./personas.ts";

export interface Step {
  agent: string;
  prompt: string;
  /** Ask the user before it starts. */
  approve: boolean;
  /** These two replace the agent's own. */
  model?: string;
  tools?: string[];
  /** true: it must answer with a verdict. false: nothing that it says stops the chain. Absent: as its agent. */
  verdict?: boolean;
  /** For the user: a key that is passed over. */
  notice?: string;
}

export interface Chain {
  name: string;
  description: string;
  steps: Step[];
}

/** The files of `.pi/agents/` that hold chains, such as `build-chain.yaml` or `agent-chain.yaml`. */
export const CHAIN_FILE = /chain.*\.ya?ml$/i;

/** Other extensions add keys of their own. But without one of these a step runs unasked, with every tool, or unjudged. */
const RISKY_TO_MISSPELL = { approve: /^ap+r/i, tools: /^tools?$/i, verdict: /^verdi[ck]*ts?$/i };

/** Takes a parsed chain file. Throws what is wrong and how to fix it. */
export function toChains(file: unknown): Chain[] {
  if (!isRecord(file))
    throw new Mistake("The file must start with a chain's name, with its steps below it.");
  return Object.entries(file).map(([name, chain]) => {
    if (!isRecord(chain) || !Array.isArray(chain.steps) || chain.steps.length === 0) {
      throw new Mistake(`${name} needs steps: a list, each with an agent and a prompt.`);
    }
    const steps = chain.steps.map((step, index) => toStep(step, `Step ${index + 1} of ${name}`));
    return { name, description: String(chain.description ?? ""), steps };
  });
}

function toStep(step: unknown, position: string): Step {
  const {
    agent,
    prompt,
    approve = false,
    model,
    tools,
    verdict,
    ...others
  } = isRecord(step) ? step : {};
  if (!isText(agent)) throw new Mistake(`${position} needs an agent, such as worker.`);
  if (!isText(prompt) || !isText(withoutPlaceholders(prompt)))
    throw new Mistake(`${position} needs a prompt.`);
  if (typeof approve !== "boolean")
    throw new Mistake(`${position}: approve must be true or false.`);
  if (verdict !== undefined && typeof verdict !== "boolean")
    throw new Mistake(`${position}: verdict must be true or false.`);
  for (const [meant, spelling] of Object.entries(RISKY_TO_MISSPELL)) {
    const misspelt = Object.keys(others).find((key) => spelling.test(key));
    if (misspelt)
      throw new Mistake(`${position}: ${misspelt} is not a key.`, {
        fix: `Did you mean ${meant}?`,
      });
  }
  const read: Step = { agent, prompt: withoutPlaceholders(prompt), approve, verdict };
  try {
    if (tools !== undefined) read.tools = toTools(tools ?? []);
  } catch (error) {
    throw new Mistake(`${position}: ${(error as Error).message}`);
  }
  try {
    if (model) read.model = toModel(String(model));
  } catch (error) {
    // A chain that was written for another extension may name a model in its own way, and must still run.
    read.notice = `${position} runs on its agent's model: ${(error as Error).message}`;
  }
  return read;
}

/** The agent as this step runs it. */
export function personaFor(step: Step, agent: Persona): Persona {
  const { model = agent.model, tools = agent.tools, verdict = agent.verdict } = step;
  const mayGiveUp = !verdict && step.verdict !== false;
  const prompt = mayGiveUp ? `${agent.prompt}\n\n${HOW_TO_FAIL}` : agent.prompt;
  return { ...agent, model, tools, verdict, prompt };
}

/** One pass, so a `$ORIGINAL` or `$&` inside a value stays as it is. */
export function fillPrompt(prompt: string, input: string, original: string): string {
  return prompt.replace(/\$(INPUT|ORIGINAL)\b/g, (_, name) =>
    name === "INPUT" ? input : original,
  );
}

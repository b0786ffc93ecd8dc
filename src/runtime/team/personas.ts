// A persona says who a child agent is: its instructions, tools and model. Nothing here needs Pi or the disk.

import { isRecord } from "../../shared/narrow.ts";
import { CHILD_LIMITS, type Limits } from "../shared/limits.ts";
import { withoutPlaceholders } from "../shared/placeholders.ts";
import { MODEL_ROLES } from "../shared/settings-format.ts";
import { Mistake } from "./mistake.ts";
import { refuseStrayKeys } from "./persona-file.ts";

export interface Persona {
  name: string;
  description: string;
  prompt: string;
  /** Absent: the tools that Pi starts with, but for dispatch, tilldone and those of MCP servers. */
  tools?: string[];
  /** A role or provider/id. Absent: the parent's model. */
  model?: string;
  /** One of Pi's thinking levels. Absent: the parent's. */
  thinking?: string;
  /** What `run_check` can run, by name. */
  commands?: Record<string, string>;
  limits?: Partial<Limits>;
  /** It must answer with a verdict. */
  verdict?: boolean;
  /** The file that keeps its `LESSON:` lines. */
  expertise?: string;
}

export const BUILT_IN_TOOLS = "read bash powershell edit write grep find ls".split(" ");
export const CHILD_ONLY_TOOLS = ["read_git", "run_check"];

const THINKING_LEVELS = ["off", "minimal", "low", "medium", "high", "xhigh", "max"];

export const WORKER: Persona = {
  name: "worker",
  description: "Does one task, with the usual tools",
  model: "cheap",
  prompt: `You are a worker with one task. Nobody can answer questions, so decide for yourself and keep to the task.
Your last message is all that is passed on: say what you did, what you found, and what you could not do.`,
};

export function toLead(name: string, expertise: string, file: string): Persona {
  const prompt = `You are ${name}. Your only tool is dispatch: workers read, edit and run things for you.
A worker knows nothing but the task that you write, so give it the files, the goal and the lessons that apply.
Send tasks that touch different files in one turn, and they run side by side. Have the result checked.
Finish with a short report. Add a line "LESSON: <fact>" for each new fact that a later job here would need.

${withoutPlaceholders(expertise)}`;
  const description = "Plans a job in its area and sends workers";
  return { name, description, prompt, tools: ["dispatch"], model: "strong", expertise: file };
}

export const isText = (value: unknown): value is string =>
  typeof value === "string" && value.trim() !== "";

/** Throws what is wrong and how to fix it. Keys that other extensions use are left alone. */
export function toPersona(fileName: string, frontmatter: unknown, body: string): Persona {
  if (!isRecord(frontmatter))
    throw new Mistake("The frontmatter must be keys and values, such as tools: [read].");
  const keys = Object.fromEntries(
    Object.entries(frontmatter).map(([key, value]) => [key.toLowerCase(), value]),
  );
  // Passing over any of these would hand a read-only persona every tool.
  if (body.includes("\0")) throw new Mistake("It is not UTF-8 text.", { fix: "Save it as UTF-8." });
  if ("tool" in keys)
    throw new Mistake("tool is not a key.", { fix: "Did you mean tools?", key: "tool" });
  if (body.trimStart().startsWith("---"))
    throw new Mistake("The frontmatter is empty or not closed.", {
      fix: "End it with a --- line.",
    });
  if (keys.tools === undefined) refuseStrayKeys(body, Object.keys(keys).length > 0);
  const verdict = keys.verdict ?? false;
  if (typeof verdict !== "boolean")
    throw new Mistake("verdict must be true or false.", { key: "verdict" });
  return {
    name: String(keys.name ?? fileName),
    description: withoutPlaceholders(String(keys.description ?? "")),
    prompt: withoutPlaceholders(body),
    tools: keys.tools === undefined ? undefined : toTools(keys.tools ?? []),
    model: keys.model ? toModel(String(keys.model)) : undefined,
    thinking: toThinking(keys.thinking ?? true),
    commands: toCommands(keys.commands ?? {}),
    limits: toLimits(keys.limits ?? {}),
    verdict,
  };
}

export function toTools(value: unknown): string[] {
  const tools = typeof value === "string" ? [value].filter(isText) : value;
  if (!Array.isArray(tools) || !tools.every(isText))
    throw new Mistake("tools must be a list, such as [read, grep].", { key: "tools" });
  return tools
    .flatMap((entry) => entry.split(",").filter(isText))
    .map((tool) => tool.trim())
    .map((tool) => BUILT_IN_TOOLS.find((name) => name === tool.toLowerCase()) ?? tool);
}

/** Personas written for other extensions have true, false or inherit here. */
function toThinking(value: unknown): string | undefined {
  const level = value === false ? "off" : String(value).toLowerCase();
  if (THINKING_LEVELS.includes(level)) return level;
  if (level === "true" || level === "inherit") return undefined;
  throw new Mistake(`thinking is ${value}.`, {
    fix: `It must be one of ${THINKING_LEVELS.join(", ")}.`,
    key: "thinking",
  });
}

export function toModel(model: string): string {
  if (MODEL_ROLES.some((role) => role === model.toLowerCase())) return model.toLowerCase();
  if (model.includes("/")) return model;
  throw new Mistake(`model is ${model}.`, {
    fix: `It must be ${MODEL_ROLES.join(", ")} or provider/id.`,
    key: "model",
  });
}

function toCommands(value: unknown): Record<string, string> {
  if (isRecord(value) && Object.values(value).every(isText)) return value as Record<string, string>;
  throw new Mistake("commands must be names and shell commands, such as { test: make test }.", {
    key: "commands",
  });
}

function toLimits(value: unknown): Partial<Limits> {
  const isLimit = ([key, limit]: [string, unknown]) =>
    key in CHILD_LIMITS && typeof limit === "number" && limit > 0;
  if (isRecord(value) && Object.entries(value).every(isLimit)) return value;
  throw new Mistake(
    `limits takes numbers above 0 for ${Object.keys(CHILD_LIMITS).join(", ")}, such as { turns: 20 }.`,
    { key: "limits" },
  );
}

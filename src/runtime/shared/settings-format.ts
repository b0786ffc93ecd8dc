// What the personal settings and the committed roles may hold.
// Nothing here needs Pi, so audit reads it the same way.
import path from "node:path";
import { yamlSlip } from "../../shared/yaml-slip.ts";
import { inMainCheckout } from "../project/main-checkout.ts";

/** From the project's root. Git ignores it. */
export const LOCAL_SETTINGS = ".pi/harness.local.yaml";
/** In Pi's agent folder. */
export const AGENT_SETTINGS = "harness.yaml";

export const GATES = ["on", "changes", "off"] as const;
export type Gate = (typeof GATES)[number];

export const MODEL_ROLES = ["strong", "cheap", "local"] as const;
export type ModelRole = (typeof MODEL_ROLES)[number];
export const MODEL_ID = /^[^/\s]+\/\S.*$/;

export interface RoleSetting {
  /** The first that Pi has is used. */
  models: string[];
  /** Where a person set it. Absent: in the committed settings. */
  file?: string;
  /** Of `local`: the tokens at which its context is compacted. */
  contextCeiling?: number;
}

export interface PersonalSettings {
  routing: Partial<Record<ModelRole, RoleSetting>>;
  gate?: Gate;
  /** Whether the checks run when the model stops. */
  done?: "on" | "off";
  /** Each with file, line and fix. A key with a mistake is left out, and the others hold. */
  mistakes: string[];
}

/** `harness` in `.pi/settings.json`. A role holds only the first of its list, which is all that a teammate's older runtime reads. */
export interface CommittedRoles extends Partial<Record<ModelRole, string>> {
  fallbacks?: Partial<Record<ModelRole, string[]>>;
}

const isModelId = (model: unknown): model is string =>
  typeof model === "string" && MODEL_ID.test(model);

/** People edit the settings, so a role may be a list there too, or anything else. */
export function committedModels(roles: CommittedRoles, role: ModelRole): string[] {
  const models: unknown[] = [roles[role], roles.fallbacks?.[role]].flat();
  return models.filter((model): model is string => typeof model === "string" && model !== "");
}

/** Key by key: the project's file, over the main checkout's if this is a worktree, over the one in Pi's agent folder. */
export function stackSettings(
  root: string,
  agentFolder: string,
  read: (file: string, label: string) => PersonalSettings,
): PersonalSettings {
  const main = inMainCheckout(root);
  const below = [
    main ? path.join(main, LOCAL_SETTINGS) : [],
    path.join(agentFolder, AGENT_SETTINGS),
  ];
  return below
    .flat()
    .map((file) => read(file, file))
    .reduce(over, read(path.join(root, LOCAL_SETTINGS), LOCAL_SETTINGS));
}

const over = (upper: PersonalSettings, lower: PersonalSettings): PersonalSettings => ({
  routing: { ...lower.routing, ...upper.routing },
  gate: upper.gate ?? lower.gate,
  done: upper.done ?? lower.done,
  mistakes: [...upper.mistakes, ...lower.mistakes],
});

/** YAML 1.1 tools write `on` and `off` back as `true` and `false`. */
export function spellGate(value: unknown): unknown {
  if (typeof value === "boolean") return value ? "on" : "off";
  return typeof value === "string" ? value.toLowerCase() : value;
}

/** `parse` throws on bad YAML, with the line in its message. */
export function readSettings(
  text: string,
  file: string,
  parse: (text: string) => unknown,
): PersonalSettings {
  const mistakes: string[] = [];
  const refuse = (keys: string[], fix: string): undefined => {
    mistakes.push(`${file}:${lineOfKey(text, keys)}  ${keys.join(".") || "The file"} ${fix}`);
  };

  /** The known keys of a mapping, in any letter case. A key with nothing after it is unset. */
  const section = (value: unknown, keys: string[], known: readonly string[]) => {
    const found: Record<string, unknown> = {};
    if (value === undefined || value === null) return found;
    if (typeof value !== "object" || Array.isArray(value)) {
      refuse(keys, `must be key: value lines. Use ${known.join(", ")}.`);
      return found;
    }
    for (const [written, entry] of Object.entries(value)) {
      const key = known.find((name) => name.toLowerCase() === written.toLowerCase());
      if (key) found[key] = entry ?? undefined;
      else refuse([...keys, written], `is not a key here. Use ${known.join(", ")}.`);
    }
    return found;
  };

  const toRole = (value: unknown, keys: string[]): RoleSetting | undefined => {
    const models = [value].flat().filter((model) => model !== null && model !== undefined);
    if (models.length > 0 && models.every(isModelId)) return { models, file };
    return refuse(keys, "must be provider/id or a list of them, as `pi --list-models` shows them.");
  };

  const toLocal = (value: object, keys: string[]): RoleSetting | undefined => {
    const known = ["model", "contextCeiling", "contextWindow"];
    const { model, contextCeiling } = section(value, keys, known);
    const role = toRole(model, [...keys, "model"]);
    if (!role || contextCeiling === undefined) return role;
    if (typeof contextCeiling === "number" && contextCeiling >= 1000)
      return { ...role, contextCeiling };
    refuse([...keys, "contextCeiling"], "must be a number of at least 1000, in digits only.");
    return role;
  };

  let parsed: unknown;
  try {
    parsed = parse(text);
  } catch (error) {
    const slip = yamlSlip(text);
    if (slip)
      return { routing: {}, mistakes: [`${file}:${slip.line}  ${slip.reason} ${slip.fix}`] };
    const [cause = ""] = (error instanceof Error ? error.message : "").split("\n");
    const line = /line (\d+)/.exec(cause)?.[1] ?? 1;
    const what = cause.replace(/( at line \d+, column \d+:|\.)$/, "");
    const fix = "Check the indentation and the quotes.";
    return { routing: {}, mistakes: [`${file}:${line}  ${what}. ${fix}`] };
  }
  const top = section(parsed, [], ["routing", "tasks", "done", "version"]);

  const routing: PersonalSettings["routing"] = {};
  const roles = section(top.routing, ["routing"], MODEL_ROLES);
  for (const name of MODEL_ROLES) {
    const value = roles[name];
    if (value === undefined) continue;
    const isLong = name === "local" && typeof value === "object" && value && !Array.isArray(value);
    const role = isLong ? toLocal(value, ["routing", name]) : toRole(value, ["routing", name]);
    if (role) routing[name] = role;
  }

  const written = spellGate(section(top.tasks, ["tasks"], ["gate"]).gate);
  const gate = GATES.find((name) => name === written);
  if (written !== undefined && !gate) refuse(["tasks", "gate"], "must be on, changes or off.");
  const done = (["on", "off"] as const).find((name) => name === spellGate(top.done));
  if (top.done !== undefined && !done) refuse(["done"], "must be on or off.");
  return { routing, gate, done, mistakes };
}

/** Pi's parser gives no places, so each key is looked for after the one above it. */
function lineOfKey(text: string, keys: string[]): number {
  const code = text.replace(/(^|\s)#.*/g, "$1");
  let offset = 0;
  for (const key of keys) {
    const written = new RegExp(`(?<![^\\s{,"'])${key.replace(/\W/g, "\\$&")}["']?\\s*:`, "i");
    offset += Math.max(0, code.slice(offset).search(written));
  }
  return code.slice(0, offset).split("\n").length;
}

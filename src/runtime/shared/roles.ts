// Which model stands for `strong`, `cheap` and `local`: a person's own, or else the team's.
import type {
  ExtensionAPI,
  ExtensionContext,
  SessionStartEvent,
} from "@earendil-works/pi-coding-agent";
import { oneLine } from "../../shared/text.ts";
import { tellOnce } from "./command.ts";
import { assignment, depth } from "./lineage.ts";
import { personalSettings } from "./personal-settings.ts";
import { isPiItself, piFlags } from "./pi-flags.ts";
import {
  type CommittedRoles,
  committedModels,
  LOCAL_SETTINGS,
  type ModelRole,
  type RoleSetting,
} from "./settings-format.ts";

export const nameOfModel = ({ provider, id }: { provider: string; id: string }): string =>
  `${provider}/${id}`;

/** The team's roles. A child has them from its parent, since in a worktree it reads no settings. */
export function committedRoles(pi: ExtensionAPI): CommittedRoles {
  const settings: object & { harness?: CommittedRoles } = pi.getSettings();
  return assignment?.roles ?? settings.harness ?? {};
}

/** Exact names only: `--model` would settle for a near match. */
export function firstAvailable(ctx: ExtensionContext, names: string[]) {
  const available = names.length > 0 ? ctx.modelRegistry.getAvailable() : [];
  return names.flatMap((name) => available.filter((model) => nameOfModel(model) === name))[0];
}

/** An unset role has no models. */
export function roleSetting(pi: ExtensionAPI, ctx: ExtensionContext, role: ModelRole): RoleSetting {
  const personal = personalSettings(ctx).routing[role];
  return personal ?? { models: committedModels(committedRoles(pi), role) };
}

/** One notice for both roles, so that a teammate on another provider is not told twice. */
export function tellOfMissingModels(pi: ExtensionAPI, ctx: ExtensionContext): void {
  const missing = (["strong", "cheap"] as const)
    .map((role) => ({ role, ...roleSetting(pi, ctx, role) }))
    .filter(({ models }) => models.length > 0 && !firstAvailable(ctx, models));
  if (missing.length === 0) return;
  const names = missing.map(({ role, models }) => `${role} (${oneLine(models.join(", "))})`);
  const keys = missing.map(({ role, file }) => `routing.${role} in ${file ?? LOCAL_SETTINGS}`);
  tellOnce(
    ctx,
    `Pi has no model for ${names.join(" or ")}, so the session's model stands in. To choose your own, set ${keys.join(" and ")}.`,
  );
}

/** Whether the session is new, and nobody has named its model. A program that embeds Pi chooses the model itself. */
export function isModelLeftToUs({ reason }: SessionStartEvent, ctx: ExtensionContext): boolean {
  if (reason === "reload" || !isPiItself()) return false;
  const { model, models } = piFlags();
  const isResumed = ctx.sessionManager.getBranch().some(({ type }) => type === "message");
  return !model && !models && !isResumed;
}

/** Starts a new session on `strong` where Pi's settings cannot: it is personal, or not the first of its list. */
export async function startOnStrong(
  pi: ExtensionAPI,
  event: SessionStartEvent,
  ctx: ExtensionContext,
): Promise<void> {
  if (depth > 0 || event.reason === "reload") return;
  const { models, file } = roleSetting(pi, ctx, "strong");
  if (!file && models.length < 2) return;
  if (!isModelLeftToUs(event, ctx)) return;

  const model = firstAvailable(ctx, models);
  if (!model) return file ? tellOfMissingModels(pi, ctx) : undefined;
  const name = nameOfModel(model);
  const settings = pi.getSettings();
  const usual = `${settings.defaultProvider}/${settings.defaultModel}`;
  // A team that edited defaultModel meant it.
  if (!file && (name === models[0] || usual !== models[0])) return;
  if ((ctx.model && nameOfModel(ctx.model) === name) || !(await pi.setModel(model))) return;
  // A switch drops --thinking, and carries over "off" from a model that cannot think.
  const level = settings.modelThinkingLevels?.[name] ?? settings.defaultThinkingLevel ?? "medium";
  pi.setThinkingLevel(piFlags().thinking ?? level);
}

/** The context ceiling that this person set for the model in use. A committed one is Pi's own setting. */
export function personalCeiling(ctx: ExtensionContext): number | undefined {
  const local = personalSettings(ctx).routing.local;
  return ctx.model && local?.models.includes(nameOfModel(ctx.model))
    ? local.contextCeiling
    : undefined;
}

// The models of the scratch Pi: every one that the harness names, each served by the scripted model.

import { readSettings, registersProviders } from "../../pi/installed.ts";
import { agentFolder } from "../../pi/locate.ts";
import { providerAt } from "../../pi/scripted-model.ts";
import {
  type CommittedRoles,
  committedModels,
  LOCAL_SETTINGS,
  MODEL_ROLES,
  type ModelRole,
  type PersonalSettings,
  type RoleSetting,
} from "../../runtime/shared/settings-format.ts";
import { asList, asRecord, isRecord } from "../../shared/narrow.ts";
import type { AuditWarning } from "../finding.ts";
import type { Inspection } from "../in-pi/log.ts";
import { SETTINGS } from "../inventory/inventory.ts";

/** What the scratch Pi starts on where nothing else is chosen. */
const FALLBACK = { defaultProvider: "audit", defaultModel: "scripted" };

export interface Routing {
  roles: Record<string, string | undefined>;
  /** The model that the project's settings ask Pi to start on. */
  wanted?: string;
  /** What each role is for this user. Probes go by `roles`, which are the team's. */
  own: Record<ModelRole, RoleSetting>;
  /** Every model that the project's settings, the user's or a persona name. */
  routed: string[];
  windows: Record<string, number>;
  /** Those of the user's global settings that take part in choosing a model. */
  agentSettings: object;
  /** The user's own `models.json`, with nothing left but the names. */
  userModels: string;
}

const isModel = (name: unknown): name is string =>
  typeof name === "string" && /^[^/\s]+\/\S/.test(name);

/** `ofPersonas` holds each persona's role or model. */
export function planRouting(
  settings: Record<string, unknown>,
  ofPersonas: string[],
  personal: PersonalSettings["routing"],
): Routing {
  const global = readSettings(agentFolder());
  const committed: CommittedRoles = isRecord(settings.harness) ? settings.harness : {};
  const listOf = (role: ModelRole) => committedModels(committed, role).filter(isModel);
  const ownOf = (role: ModelRole) => personal[role] ?? { models: listOf(role) };
  const own = { strong: ownOf("strong"), cheap: ownOf("cheap"), local: ownOf("local") };
  const provider = settings.defaultProvider ?? global.defaultProvider;
  const wanted = settings.defaultModel
    ? [provider, settings.defaultModel].filter(Boolean).join("/")
    : undefined;
  const scripted = `${FALLBACK.defaultProvider}/${FALLBACK.defaultModel}`;
  // A team may leave the local model to each person, and its personas must still be probed.
  const stub = { local: isModel(wanted) ? wanted : scripted };
  const roles = {
    strong: listOf("strong")[0],
    cheap: listOf("cheap")[0],
    local: listOf("local")[0] ?? stub.local,
  };
  const ofUser = MODEL_ROLES.flatMap((role) => own[role].models);
  const routed = [...new Set([wanted, ...ofUser, ...ofPersonas].filter(isModel))];

  const enabled = [settings.enabledModels, global.enabledModels]
    .flat()
    .filter(isModel)
    .filter((name) => !/[*?]/.test(name));
  const names = [scripted, wanted, ...Object.values(roles), ...enabled, ...ofPersonas].filter(
    isModel,
  );
  // A ceiling reserves most of a model's window, so a smaller window here would compact at every turn.
  const windows = Object.fromEntries(names.map((name) => [name, 4_000_000]));
  const inherited = wanted
    ? { defaultProvider: provider, enabledModels: global.enabledModels }
    : {};
  return {
    roles,
    wanted,
    own,
    routed,
    windows,
    agentSettings: { ...FALLBACK, ...inherited, harness: stub },
    userModels: userModels(),
  };
}

function userModels(): string {
  const { providers } = readSettings(agentFolder(), "models.json");
  const named = Object.entries(asRecord(providers)).flatMap(([name, provider]) => {
    const models = asList(asRecord(provider).models).map((one) => ({
      id: String(asRecord(one).id),
    }));
    return models.length > 0 ? [[name, providerAt("http://127.0.0.1", models)]] : [];
  });
  return JSON.stringify({ providers: Object.fromEntries(named) });
}

export function routingWarnings(
  routing: Routing,
  { model, unknownModels }: Inspection,
): AuditWarning[] {
  const { wanted, roles } = routing;
  const lacks = lacking(routing, unknownModels).join(" ");
  const warnings: AuditWarning[] = lacks
    ? [{ code: "model-unknown", message: lacks, path: SETTINGS }]
    : [];
  // A default that has its provider twice may still be met, by way of enabledModels.
  const meant = [wanted, roles.strong].find(
    (name) => name && name !== model && !name.endsWith(`/${model}`),
  );
  if (meant) {
    const message = `${SETTINGS} routes to ${meant}, but Pi does not start on it. defaultModel must be a bare id beside defaultProvider, and enabledModels must include it.`;
    warnings.push({ code: "model-not-chosen", message, path: SETTINGS });
  }
  return warnings;
}

/** A role lacks a model only when Pi has none of its list. */
function lacking({ wanted, roles, own }: Routing, unknown: string[]): string[] {
  const unless = registersProviders() ? " (unless one of your global extensions adds it)" : "";
  const lacks = (file: string, names: string[]) =>
    `${file} names ${names.join(", ")}, which your Pi does not have${unless}.`;
  const without = MODEL_ROLES.filter(
    (role) =>
      own[role].models.length > 0 && own[role].models.every((name) => unknown.includes(name)),
  );
  const files = new Set(without.map((role) => own[role].file));
  const messages = [...files].map((file) => {
    const unmet = without.filter((role) => own[role].file === file);
    const names = new Set(unmet.flatMap((role) => own[role].models));
    const keys = unmet.map((role) => `routing.${role}`).join(", ");
    return `${lacks(file ?? SETTINGS, [...names])} Set ${keys} in ${file ?? LOCAL_SETTINGS} to what \`pi --list-models\` shows.`;
  });
  if (without.some((role) => role !== "local"))
    messages.push("Until then, the session's model stands in for strong and cheap.");
  if (without.includes("local")) messages.push("No model stands in for local.");
  if (wanted && wanted !== roles.strong && !own.strong.file && unknown.includes(wanted))
    messages.push(
      `${lacks(SETTINGS, [wanted])} Pi falls back to another model without a word. \`pi --list-models\` shows what it has.`,
    );
  return messages;
}

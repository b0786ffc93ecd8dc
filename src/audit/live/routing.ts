// The models of the scratch Pi: every one that the harness names, each served by the scripted model.
import { readSettings, registersProviders } from "../../pi/installed.ts";
import { agentFolder } from "../../pi/locate.ts";
import type { Warning } from "../../report/warning.ts";
import type { Inspection } from "../in-pi/log.ts";
import { SETTINGS } from "./copy.ts";

/** What the scratch Pi starts on where nothing else is chosen. */
const FALLBACK = { defaultProvider: "audit", defaultModel: "scripted" };

export interface Routing {
  roles: Record<string, string | undefined>;
  /** The model that the project's settings ask Pi to start on. */
  wanted?: string;
  /** Every model that the project's settings name. */
  routed: string[];
  windows: Record<string, number>;
  /** Those of the user's global settings that take part in choosing a model. */
  agentSettings: object;
  /** The user's own `models.json`, with nothing left but the names. */
  userModels: string;
}

const isModel = (name: unknown): name is string =>
  typeof name === "string" && /^[^/\s]+\/\S/.test(name);

export function planRouting(settings: Record<string, unknown>, ofPersonas: string[]): Routing {
  const global = readSettings(agentFolder());
  const roles = Object.fromEntries(
    ["strong", "cheap", "local"]
      .map((role) => [role, Object(settings.harness)[role]])
      .filter(([, name]) => isModel(name)),
  );
  const provider = settings.defaultProvider ?? global.defaultProvider;
  const wanted = settings.defaultModel
    ? [provider, settings.defaultModel].filter(Boolean).join("/")
    : undefined;
  const routed = [...new Set([wanted, ...Object.values(roles)].filter(isModel))];

  const enabled = [settings.enabledModels, global.enabledModels]
    .flat()
    .filter(isModel)
    .filter((name) => !/[*?]/.test(name));
  const names = [
    `${FALLBACK.defaultProvider}/${FALLBACK.defaultModel}`,
    ...routed,
    ...enabled,
    ...ofPersonas,
  ];
  // A ceiling reserves most of a model's window, so a smaller window here would compact at every turn.
  const windows = Object.fromEntries(names.map((name) => [name, 4_000_000]));
  const inherited = wanted
    ? { defaultProvider: provider, enabledModels: global.enabledModels }
    : {};
  return {
    roles,
    wanted,
    routed,
    windows,
    agentSettings: { ...FALLBACK, ...inherited },
    userModels: userModels(),
  };
}

function userModels(): string {
  const providers = Object.entries(
    Object(readSettings(agentFolder(), "models.json").providers),
  ).flatMap(([name, provider]) => {
    const { models } = Object(provider);
    const ids = Array.isArray(models)
      ? models.map((model) => ({ id: String(Object(model).id) }))
      : [];
    return ids.length
      ? [
          [
            name,
            { baseUrl: "http://127.0.0.1", api: "openai-completions", apiKey: "none", models: ids },
          ],
        ]
      : [];
  });
  return JSON.stringify({ providers: Object.fromEntries(providers) });
}

export function routingWarnings(
  { wanted, roles }: Routing,
  { model, unknownModels }: Inspection,
): Warning[] {
  const warnings: Warning[] = [];
  if (unknownModels.length > 0) {
    const unless = registersProviders(agentFolder())
      ? " (unless one of your global extensions adds it)"
      : "";
    const message = `${SETTINGS} names ${unknownModels.join(", ")}, which your Pi does not have${unless}. Pi falls back to another model without a word. \`pi --list-models\` shows what it has.`;
    warnings.push({ code: "model-unknown", message });
  }
  const meant = [wanted, roles.strong].find((name) => name && name !== model);
  if (meant) {
    const message = `${SETTINGS} routes to ${meant}, but Pi does not start on it. defaultModel must be a bare id beside defaultProvider, and enabledModels must include it.`;
    warnings.push({ code: "model-not-chosen", message });
  }
  return warnings;
}

// Commands by which the audit asks Pi what it took in, and does what RPC mode has no request for.
import { stripVTControlCharacters } from "node:util";
import {
  createLocalBashOperations,
  DefaultPackageManager,
  DefaultResourceLoader,
  type ExtensionAPI,
  type ExtensionContext,
  getAgentDir,
  ModelRuntime,
  SettingsManager,
  VERSION,
} from "@earendil-works/pi-coding-agent";
import { type Inspection, log, RECORDED } from "./log.ts";

type FooterFactory = NonNullable<Parameters<ExtensionContext["ui"]["setFooter"]>[0]>;

export interface Question {
  /** provider/id of the routed models. */
  models: string[];
  /** A copy of the user's own list of models, without credentials. */
  modelsPath: string;
}

export default function (pi: ExtensionAPI) {
  let footer: FooterFactory | undefined;
  const statuses = new Map<string, string>();

  // RPC mode draws no footer. This handler runs before the project's, so it can catch theirs.
  pi.on("session_start", (_event, { ui }) => {
    const { setStatus } = ui;
    ui.setFooter = (factory) => {
      footer = factory;
    };
    ui.setStatus = (key, text) => {
      if (text === undefined) statuses.delete(key);
      else statuses.set(key, text);
      setStatus.call(ui, key, text);
    };
  });

  pi.registerCommand("harness-audit-footer", {
    async handler(_args, { ui }) {
      const data = {
        getGitBranch: () => null,
        getExtensionStatuses: () => new Map([...statuses, ["audit", "another status"]]),
        getAvailableProviderCount: () => 1,
        onBranchChange: () => () => {},
      };
      const screen = { requestRender() {} } as Parameters<FooterFactory>[0];
      log({
        footer: stripVTControlCharacters(
          footer?.(screen, ui.theme, data).render(120).join("\n") ?? "",
        ),
      });
    },
  });

  pi.registerCommand("harness-audit-reload", { handler: (_args, ctx) => ctx.reload() });

  pi.registerCommand("harness-audit-inspect", {
    async handler(args, ctx) {
      log({ inspection: await inspect(pi, ctx, JSON.parse(args)) });
    },
  });
}

async function inspect(
  pi: ExtensionAPI,
  ctx: ExtensionContext,
  question: Question,
): Promise<Inspection> {
  const place = {
    cwd: ctx.cwd,
    agentDir: getAgentDir(),
    settingsManager: SettingsManager.create(ctx.cwd),
  };
  const { extensions } = await new DefaultPackageManager(place).resolve();
  // RPC mode tells nothing of themes, or of a skill that it passed over. Pi's loader does.
  const loader = new DefaultResourceLoader({ ...place, noExtensions: true });
  await loader.reload();
  const [skills, prompts, themes] = [loader.getSkills(), loader.getPrompts(), loader.getThemes()];
  const active = pi.getActiveTools();

  return {
    version: VERSION,
    recording: await isRecording(ctx.cwd),
    model: ctx.model && `${ctx.model.provider}/${ctx.model.id}`,
    ...(await lookUpModels(question)),
    taken: [
      ...extensions.filter(({ enabled }) => enabled).map(({ path }) => path),
      ...[...skills.skills, ...prompts.prompts].map(({ filePath }) => filePath),
      ...themes.themes.flatMap(({ sourcePath }) => sourcePath ?? []),
    ],
    diagnostics: [skills, prompts, themes]
      .flatMap(({ diagnostics }) => diagnostics)
      .map(({ path, message }) => ({ path, message })),
    commands: pi
      .getCommands()
      .map(({ name, source, sourceInfo }) => ({ name, source, path: sourceInfo.path })),
    tools: pi
      .getAllTools()
      .map(({ name, description, parameters, promptGuidelines, sourceInfo }) => ({
        name,
        parameters,
        path: sourceInfo.path,
        declared: active.includes(name)
          ? [name, description, JSON.stringify(parameters), ...(promptGuidelines ?? [])].join(" ")
          : "",
      })),
  };
}

async function isRecording(cwd: string): Promise<boolean> {
  let output = "";
  const onData = (chunk: Buffer) => {
    output += chunk;
  };
  await createLocalBashOperations().exec("echo live", cwd, { onData });
  return output.includes(RECORDED);
}

async function lookUpModels({
  models,
  modelsPath,
}: Question): Promise<Pick<Inspection, "unknownModels" | "providers">> {
  if (models.length === 0) return { unknownModels: [], providers: [] };
  const known = (await ModelRuntime.create({ modelsPath, refreshOnCreate: false })).getModels();
  const names = known.map(({ provider, id }) => `${provider}/${id}`);
  return {
    unknownModels: models.filter((model) => !names.includes(model)),
    providers: [...new Set(known.map(({ provider }) => provider))],
  };
}

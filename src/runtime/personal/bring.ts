// Brings a trusted project's harness into a subfolder, where Pi does not look for it.
import path from "node:path";
import {
  DefaultPackageManager,
  type ExtensionAPI,
  type ExtensionContext,
  getAgentDir,
  type ResolvedResource,
  type SessionStartEvent,
  SettingsManager,
} from "@earendil-works/pi-coding-agent";
import { child, lstat, real, resolve, startOfText } from "../../shared/disk.ts";
import { tell } from "../shared/command.ts";
import { holds } from "../shared/own-prompt.ts";
import { piFlags } from "../shared/pi-flags.ts";
import { firstAvailable, isModelLeftToUs } from "../shared/roles.ts";
import { ExtensionHost, firstLineOf } from "./host.ts";

type Settings = ReturnType<ExtensionAPI["getSettings"]>;

/** The project's settings that are put to use here. Pi reads the others only from its working folder. */
const APPLIED =
  /^(\$schema|harness|default(Provider|Model|ThinkingLevel)|packages|extensions|skills|prompts|themes)$/;

export async function bringHarness(
  pi: ExtensionAPI,
  event: SessionStartEvent,
  ctx: ExtensionContext,
  root: string,
): Promise<void> {
  const [flags, agentDir] = [piFlags(), getAgentDir()];
  // Pi itself says what it would load there. It installs nothing.
  const settingsManager = SettingsManager.create(root, agentDir, { projectTrusted: true });
  const found = await new DefaultPackageManager({ cwd: root, agentDir, settingsManager }).resolve(
    async () => "skip",
  );
  const ofProject = (resources: ResolvedResource[], areOff = false) =>
    resources.flatMap((one) =>
      one.enabled && one.metadata.scope === "project" && !areOff ? one.path : [],
    );
  const own = settingsManager.getProjectSettings();
  const promptPaths = ofProject(found.prompts, flags.noPromptTemplates);

  pi.on("resources_discover", () => ({
    skillPaths: ofProject(found.skills, flags.noSkills),
    promptPaths,
    themePaths: ofProject(found.themes, flags.noThemes),
  }));
  sendConventions(pi, root);

  const sources = [...pi.getCommands(), ...pi.getAllTools()].map(
    ({ sourceInfo }) => sourceInfo.path,
  );
  const loaded = [...(flags.extensions ?? []), ...sources].map((file) => real(resolve(file)));
  const host = new ExtensionHost(pi, root, own, promptPaths);
  for (const file of ofProject(found.extensions, flags.noExtensions)) {
    if (loaded.includes(real(resolve(file))) || isOlderGuard(file, root)) continue;
    await host
      .load(file)
      .catch((error) => tell(ctx, `${file} did not load. ${firstLineOf(error)}`, "warning"));
  }
  // An extension may bring the model's provider.
  await startOnProjectsModel(pi, event, ctx, own);
  for (const failure of await host.start(event, ctx)) tell(ctx, failure, "warning");

  const unused = [
    ...Object.keys(own).filter((key) => !APPLIED.test(key)),
    ...(lstat(child(root, ".pi/mcp.json")) ? ["the servers of mcp.json"] : []),
    ...host.flags.map((flag) => `--${flag}`),
  ];
  const but =
    unused.length > 0 ? ` These apply only to a Pi started there: ${unused.join(", ")}.` : "";
  for (const { error } of settingsManager.drainErrors()) tell(ctx, error.message, "warning");
  if (but || ctx.hasUI) tell(ctx, `The harness of ${root} is on.${but}`);
}

const textIn = (root: string, name: string): string =>
  startOfText(child(root, `.pi/${name}`)).trim();

/** It would take paths from the wrong folder. The personal guard enforces its rules in its place. */
function isOlderGuard(file: string, root: string): boolean {
  if (path.basename(file) !== "damage-control.ts") return false;
  const isOurs = /\.\.\/lib\/(harness-guard|guard\/)/.test(
    textIn(root, "extensions/damage-control.ts"),
  );
  return isOurs && !textIn(root, "lib/harness-guard-session.ts").includes("GREETING");
}

function sendConventions(pi: ExtensionAPI, root: string): void {
  const [system, conventions] = [textIn(root, "SYSTEM.md"), textIn(root, "APPEND_SYSTEM.md")];
  const whereabouts = `The project's root is ${root}. Its conventions, guarded paths, tools and agents take their paths and commands from there, and not from the working directory.`;
  pi.on("before_agent_start", ({ systemPromptOptions: prompt }) => {
    if (system && !piFlags().systemPrompt) prompt.customPrompt = system;
    // As at the root, --append-system-prompt takes the place of the conventions.
    const isLeftOut = piFlags().appendSystemPrompt || holds(prompt.appendSystemPrompt, conventions);
    // A person may have copied their own text into the project's.
    const first =
      !isLeftOut && holds(conventions, prompt.appendSystemPrompt) ? "" : prompt.appendSystemPrompt;
    const parts = [first, isLeftOut ? "" : conventions, whereabouts];
    prompt.appendSystemPrompt = parts.filter(Boolean).join("\n\n");
  });
}

/** As Pi would have at the root: in a new session, for which the user has named no model. */
async function startOnProjectsModel(
  pi: ExtensionAPI,
  event: SessionStartEvent,
  ctx: ExtensionContext,
  own: Settings,
): Promise<void> {
  if (!isModelLeftToUs(event, ctx)) return;
  const settings = { ...pi.getSettings(), ...own };
  const model =
    own.defaultModel && firstAvailable(ctx, [`${settings.defaultProvider}/${own.defaultModel}`]);
  const hasSwitched = model && (await pi.setModel(model));
  if (hasSwitched || own.defaultThinkingLevel)
    pi.setThinkingLevel(piFlags().thinking ?? settings.defaultThinkingLevel ?? "medium");
}

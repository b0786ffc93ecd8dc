// Names that Pi has taken. test/pi/facts.pi.test.ts compares them with the Pi under test.
const words = (list: string): string[] => list.trim().split(/\s+/);

/** Pi's screen acts on these before any extension or prompt is asked. */
export const PI_SCREEN_COMMANDS = words(`
  arminsayshi bug changelog clone compact copy debug dementedelves export fork hotkeys import login logout
  model name new quit radius reload resume scoped-models session settings share thinking tree trust`);

/** The others it acts on only when they are typed alone. */
export const PI_COMMANDS_WITH_ARGUMENTS = words(
  "bug compact export import login model name thinking",
);

/** With those of the extensions that come with Pi. */
export const PI_COMMANDS = [...PI_SCREEN_COMMANDS, "llama", "mcp"];

export const PI_TOOLS = words(`
  read bash powershell edit write grep find ls codemode tool_search
  list_mcp_resources list_mcp_resource_templates read_mcp_resource`);

const OWN_PACKAGES = words(`
  pi-coding-agent pi-agent-core pi-tui pi-ai pi-ai/compat pi-ai/models pi-ai/oauth pi-ai/providers/all`);
const TYPEBOX = words("typebox typebox/compile typebox/value");

/** What an extension can import with nothing installed, under today's names and the older ones. */
export const PI_PACKAGES = [
  ...OWN_PACKAGES.flatMap((name) => [`@earendil-works/${name}`, `@mariozechner/${name}`]),
  ...TYPEBOX.flatMap((name) => [name, `@sinclair/${name}`]),
];

/** Settings that Pi takes only from the user's own folder. */
export const PI_GLOBAL_SETTINGS = words(
  "cacheWarming defaultProjectTrust httpProxy selfUpdateCommand",
);

/** Settings that Pi once had and now passes over, and what to do about each. */
export const PI_FORMER_SETTINGS: Record<string, string> = {
  enableInstallTelemetry: "",
  hooks: "Pi's hooks are extensions, in .pi/extensions/.",
  customTools: "List its files under extensions.",
  apiKeys: "Keys belong in ~/.pi/agent/auth.json.",
};

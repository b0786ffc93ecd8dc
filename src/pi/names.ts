// Names that Pi has taken. test/pi/facts.pi.test.ts compares them with the Pi under test.
const words = (list: string): string[] => list.trim().split(/\s+/);

export const PI_COMMANDS = words(`
  arminsayshi bug changelog clone compact copy debug dementedelves export fork hotkeys import llama login logout mcp
  model name new quit radius reload resume scoped-models session settings share thinking tree trust`);

export const PI_TOOLS = words(`
  read bash powershell edit write grep find ls codemode tool_search
  list_mcp_resources list_mcp_resource_templates read_mcp_resource`);

export const PI_EVENTS = words(`
  project_trust resources_discover mcp_servers_change cache_warming_decision model_select thinking_level_select
  session_start session_info_changed session_before_switch session_before_fork session_before_compact session_compact
  session_compact_failed session_shutdown session_before_tree session_tree context context_with_system
  before_provider_request before_provider_headers after_provider_response provider_stream_event
  before_agent_start agent_start agent_end agent_before_settle agent_settled ui_prompt_start ui_prompt_end
  turn_start turn_end message_start message_update message_end
  tool_execution_start tool_execution_update tool_execution_end tool_call tool_result user_bash input`);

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
  hooks: "List its files under extensions.",
  customTools: "List its files under extensions.",
  apiKeys: "Keys belong in ~/.pi/agent/auth.json.",
};

// Names that Pi has taken. test/pi/facts.test.ts compares them with the Pi under test.
const words = (list: string): string[] => list.trim().split(/\s+/);

export const PI_COMMANDS = words(`
  arminsayshi bug changelog clone compact copy debug dementedelves export fork hotkeys import llama login logout mcp
  model name new quit radius reload resume scoped-models session settings share thinking tree trust`);

export const PI_TOOLS = words(`
  read bash powershell edit write grep find ls codemode tool_search
  list_mcp_resources list_mcp_resource_templates read_mcp_resource`);

// What the guard is told of Pi: its tools, and the files that are its own.
import type { Host, Place } from "../../guard/rules/activity.ts";
import { quote } from "../../guard/rules/glob.ts";
import { HOME_PREFIX, placeFor } from "../../guard/rules/paths.ts";
import type { ParseYaml } from "../../guard/rules/rules-format.ts";
import { child, resolve, slashed } from "../../shared/disk.ts";
import { inAgentFolder, PERSONAL } from "./agent-folder.ts";
import { harnessAbove } from "./harness-root.ts";
import { MODULE_PROSE_TOOLS } from "./module-tools.ts";
import { otherToolPaths, piToolPaths } from "./tool-paths.ts";

/** What these set in motion comes to the guard as calls of its own. */
const PROSE_TOOLS = ["codemode", "tool_search", ...MODULE_PROSE_TOOLS];

const TOOLS: Host["tools"] = new Map([
  ["read", "read"],
  ["grep", "read"],
  ["find", "list"],
  ["ls", "list"],
  ["edit", "write"],
  ["write", "replace"],
  ["bash", "bash"],
  ["powershell", "powershell"],
  ...PROSE_TOOLS.map((name) => [name, "prose"] as const),
]);

/** The third also holds where the agent folder has been moved. A theme holds only colours. */
const PROTECTED = [
  "./.pi/",
  "~/.pi/",
  "~/.pi/agent/{settings.json,mcp.json,extensions}",
  "!~/.pi/agent/themes/",
];
const EDITABLE = ["./.pi/prompts/", "./.pi/skills/", "./.pi/agents/expertise/"];
const IN_AGENT_FOLDER = /^(!?)~\/\.pi\/agent\/(?=.)/;

/** Where a call of Pi's runs. `root` holds `.pi/`. */
export function placeAt(
  cwd: string,
  root = cwd,
  env: Place["env"] = process.env,
  parseYaml?: ParseYaml,
): Place {
  const host: Host = {
    tools: TOOLS,
    filesMeant: (toolName, given, place) =>
      TOOLS.has(toolName) ? piToolPaths(toolName, given, place) : otherToolPaths(given, place),
    protectedPaths: PROTECTED,
    editablePaths: EDITABLE,
    protectedName: ".pi/",
    globsMeant: withMovedAgentFolder,
    dataFolder: inAgentFolder(PERSONAL.data),
    hasHarness: (folder) => harnessAbove(folder) === folder,
    parseYaml,
  };
  return placeFor(host, cwd, root, env);
}

/** A rule for something in `~/.pi/agent/` also holds where the user has moved that folder. */
function withMovedAgentFolder(glob: string, { env }: Place): string[] {
  const moved = env.PI_CODING_AGENT_DIR;
  if (!moved || !IN_AGENT_FOLDER.test(glob)) return [glob];
  const folder = HOME_PREFIX.test(slashed(moved)) ? slashed(moved) : quote(resolve(moved));
  return [glob, glob.replace(IN_AGENT_FOLDER, (_, sign) => sign + child(folder, ""))];
}

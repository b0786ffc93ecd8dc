// What a call of any tool would do.
import { type Access, type Activity, type Place, UNKNOWN } from "../rules/activity.ts";
import { toolPath } from "../rules/paths.ts";
import { followCode } from "../shell/code.ts";
import { interruptible, withDeadline } from "../shell/deadline.ts";
import { followPowerShell } from "../shell/powershell.ts";
import { Shell } from "../shell/shell.ts";
import { sendSql } from "../shell/texts.ts";

export interface ToolCall {
  toolName: string;
  input: Record<string, unknown>;
  /** The tool says so of itself, as an MCP server's may. The call then asks. */
  destructive?: boolean;
}

/** For other tools, such as those of MCP servers: what the tool's name says that it does to a path. */
const VERBS: [RegExp, Access][] = [
  [/\b(delete|remove|rm|unlink|trash|move|mv|rename)\b/, "delete"],
  [/\b(edit|patch|append|insert|update|replace)\b/, "write"],
  [/\b(write|create|save|put|truncate)\b/, "replace"],
  [/\b(read|get|view|show|list|search|find|grep|stat|query|describe)\b/, "read"],
];
const PATH_KEY =
  /\b(paths?|files?|filenames?|dir|directory|folder|source|src|destination|dest|target|output|uri)$/;
const PROSE_KEY =
  /\b(contents?|text|body|message|title|description|prompt|query|pattern|question|task|str|string)$/;
const MAX_COMMAND_LENGTH = 500_000;

/** Never throws or hangs: what it cannot follow becomes a doubt. */
export function activityOf(call: ToolCall, place: Place): Activity {
  const shell = new Shell(place);
  const failure = withDeadline(() => followCall(call, shell));
  if (failure) shell.activity.doubts.push(failure);
  return shell.activity;
}

export function followCall(
  { toolName, input }: ToolCall,
  shell: Shell,
  proseTools: string[] = [],
): void {
  const { place } = shell;
  const kind = place.host.tools.get(toolName) ?? (proseTools.includes(toolName) && "prose");
  if (kind === "prose") return;
  if (kind === "bash" || kind === "powershell") {
    const command = `${input.command ?? ""}`;
    if (command.length > MAX_COMMAND_LENGTH) throw new Error("it is too long to follow");
    if (kind === "bash") shell.script(command);
    else interruptible(true, () => followPowerShell(command, shell));
  } else if (kind) {
    shell.touch(kind, place.host.filesMeant(toolName, `${input.path ?? "."}`, place));
  } else {
    const verb = VERBS.find(([regex]) => regex.test(asWords(toolName)))?.[1];
    if (verb !== "read") shell.activity.opaque = true;
    if (typeof input.cwd === "string") shell.run(["cd", toolPath(input.cwd, place)]);
    interruptible(true, () => followArgument(toolName, verb, "", input, shell));
  }
}

function followArgument(
  tool: string,
  verb: Access | undefined,
  key: string,
  value: unknown,
  shell: Shell,
): void {
  const isCommand = /\b(commands?|cmd|script|shell|argv)$/.test(key);
  if (Array.isArray(value)) {
    if (isCommand && !key.endsWith("s")) shell.run(value.map(String));
    else for (const item of value) followArgument(tool, verb, key, item, shell);
  } else if (typeof value === "object" && value !== null) {
    const { command, args } = value as Record<string, unknown>;
    if (typeof command === "string" && Array.isArray(args))
      shell.run([command, ...args.map(String)]);
    for (const [name, item] of Object.entries(value))
      followArgument(tool, verb, asWords(name), item, shell);
  } else if (typeof value !== "string" || value.includes(UNKNOWN) || key === "cwd") return;
  else if (isCommand) shell.subshell(() => shell.script(value));
  else if (key === "code") followCode(value, shell);
  else if (
    /\b(sql|statements?)$/.test(key) ||
    (key === "query" && /sql|db\b|database|postgres|query|exec/.test(asWords(tool)))
  ) {
    sendSql([value], shell);
    if (!/^\s*(select|explain|show)\b[^;]*;?\s*$/i.test(value)) shell.activity.opaque = true;
  } else if (PATH_KEY.test(key) || (!PROSE_KEY.test(key) && /^(?!https?:)\S+$/.test(value))) {
    const files = shell.place.host.filesMeant(tool, value, shell.place);
    shell.touch("read", files);
    if (verb !== "read") shell.touch(verb ?? "replace", files, { maybe: !verb });
  }
}

/** `mcp__fs__deleteFile` gives `mcp fs delete file`. */
function asWords(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[\W_]+/g, " ")
    .toLowerCase();
}

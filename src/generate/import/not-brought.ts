// The settings and files that have no match in a harness, each with what to do about it.
import { asRecord } from "../../shared/narrow.ts";
import type { Originals } from "./originals.ts";
import { SETTINGS, type Settings } from "./settings.ts";

type Reason = [why: string, next: string];

const STARTS_PROGRAMS = "It starts programs, which import never does on your behalf.";
const HOOK: Reason = [
  `${STARTS_PROGRAMS} What it stops is not stopped in Pi.`,
  "Write it as an extension: `harness new extension`.",
];
const SERVERS: Reason = [STARTS_PROGRAMS, "Copy the servers that you trust to .pi/mcp.json."];
const PROMPTS: Reason = [
  "Only Claude Code's commands are read.",
  "Name the folder under prompts in .pi/settings.json.",
];
const SKILLS: Reason = [
  "Only Claude Code's skills are read.",
  "Name the folder under skills in .pi/settings.json.",
];
const AGENTS: Reason = [
  "Only Claude Code's agents are read.",
  "Start one with `harness new agent`.",
];

const FILES: Record<string, Reason> = {
  ".mcp.json": SERVERS,
  ".cursor/mcp.json": SERVERS,
  ".claude/settings.local.json": [
    "It is one person's, and the harness is committed.",
    "Put its deny rules in your personal guard.",
  ],
  ".claude/output-styles": ["Pi has no output styles.", "Add what matters to the conventions."],
  ".cursor/cli.json": ["Its permissions are not read.", "Add its deny rules under guard."],
  ".cursor/sandbox.json": ["Pi has no sandbox.", "Run Pi in a container."],
  ".cursor/hooks.json": HOOK,
  ".github/hooks": HOOK,
  ".cursor/commands": PROMPTS,
  ".github/prompts": PROMPTS,
  ".cursor/skills": SKILLS,
  ".github/skills": SKILLS,
  ".cursor/agents": AGENTS,
  ".github/agents": AGENTS,
};

const ASKS_MORE = "Pi edits files and runs commands unasked, unless the guard stops them.";
const ASK_NEXT = "Add what must wait for a yes to guard.askCommands.";
const MODES: Record<string, Reason> = {
  default: [ASKS_MORE, ASK_NEXT],
  manual: [ASKS_MORE, ASK_NEXT],
  acceptEdits: [ASKS_MORE, ASK_NEXT],
  auto: [ASKS_MORE, ASK_NEXT],
  plan: ["Pi has no plan mode, and may edit at once.", "Start Pi with --tools read,grep,find,ls."],
  dontAsk: [
    "Claude Code refuses all that allow does not list. Pi allows whatever the guard does not stop.",
    "Start Pi with --tools, or add commands to guard.denyCommands.",
  ],
};

const LIMITS_SERVERS: Reason = [
  "Pi starts every server in its mcp.json.",
  "Leave out of .pi/mcp.json those that this turns off.",
];
const LIMITS: Record<string, Reason> = {
  sandbox: [
    "Pi has no sandbox. The guard judges what a call names, but confines no program and does not limit the network.",
    "Run Pi in a container.",
  ],
  disabledMcpjsonServers: LIMITS_SERVERS,
  deniedMcpServers: LIMITS_SERVERS,
  allowedMcpServers: LIMITS_SERVERS,
};
const READ_ELSEWHERE = ["$schema", "hooks", "permissions", "skillOverrides", "claudeMdExcludes"];

export function noteWhatStays(originals: Originals, settings: Settings): void {
  const leave = (key: string, reason: Reason) => originals.leave(`${SETTINGS} ${key}`, ...reason);
  if (settings.flaw) {
    const { line = 1, message } = settings.flaw;
    const why = `${message}, so none of its rules came over.`;
    originals.leave(`${SETTINGS}:${line}`, why, "Fix it, and import again.");
  }
  const { allow: _, ask: __, deny: ___, defaultMode, ...permissions } = settings.permissions;
  if (settings.rules("allow").length > 0)
    leave("allow", ["Pi allows whatever the guard does not stop.", "There is nothing to do."]);
  for (const [mode, reason] of Object.entries(MODES))
    if (mode === defaultMode) leave(`defaultMode ${mode}`, reason);
  for (const event of Object.keys(asRecord(settings.keys.hooks))) leave(`hooks.${event}`, HOOK);
  for (const [key, reason] of Object.entries(LIMITS)) if (key in settings.keys) leave(key, reason);
  const others = Object.keys({ ...permissions, ...settings.keys }).filter(
    (key) => !READ_ELSEWHERE.includes(key) && !(key in LIMITS),
  );
  if (others.length > 0) {
    leave(others.join(", "), [
      "These are settings of Claude Code itself.",
      "Look for their like in Pi's /settings.",
    ]);
  }
  for (const [file, reason] of Object.entries(FILES)) {
    // A link to what Pi loads or import reads loses nothing.
    const isLinked =
      /^\.(agents|claude|pi)\//.test(originals.real(file)) && !/^\.claude/.test(file);
    if (originals.has(file) && !isLinked) originals.leave(file, ...reason);
  }
}

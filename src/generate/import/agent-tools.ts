// The tools of an imported agent. It never gets one that it did not have, or could use only with a safeguard that Pi lacks.
import { isRecord } from "../../shared/narrow.ts";
import type { Markdown } from "./originals.ts";
import { isAbout, parseRule, type Rule, type Settings } from "./settings.ts";

const TOOLS = new Map(
  Object.entries({
    read: "read",
    grep: "grep",
    glob: "find",
    ls: "ls",
    bash: "bash",
    edit: "edit",
    multiedit: "edit",
    write: "write",
  }),
);
const CHANGING_TOOLS = ["bash", "edit", "write"];
/** Claude Code's housekeeping tools. An agent loses nothing without them. */
const NEEDLESS = /^(todo(read|write)|bashoutput|kill(bash|shell)|exitplanmode)$/i;

/** `Read, Bash(git diff, git log)`, or the same as a list. */
const rulesIn = (value: unknown): Rule[] =>
  [value ?? []]
    .flat()
    .flatMap((entry) => String(entry).match(/[\w*-]+(\([^)]*\))?/g) ?? [])
    .map(parseRule);

const piTools = (rule: Rule): string[] =>
  [...TOOLS].flatMap(([theirs, ours]) => (isAbout(rule, theirs) ? ours : []));

export function toolsOf(
  keys: Markdown["keys"],
  settings: Settings,
  leave: (why: string) => void,
): string[] {
  const key = ["tools", "allowed-tools", "allowedtools"].find((one) => one in keys);
  const given = rulesIn(key ? keys[key] : "*");
  // Pi cannot limit a tool to some commands or paths. So a partial grant is dropped, and a partial ban removes the whole tool.
  const granted = (rule: Rule) => (rule.subject ? [] : piTools(rule));
  const lacking = given.filter((rule) => granted(rule).length === 0 && !NEEDLESS.test(rule.tool));
  if (lacking.length > 0)
    leave(
      `It goes without ${lacking.map(({ text }) => text).join(", ")}, for which Pi has no match.`,
    );

  const banned = rulesIn(keys.disallowedtools ?? keys["disallowed-tools"]).flatMap(piTools);
  let tools = [...new Set(given.flatMap(granted))].filter((tool) => !banned.includes(tool));
  const takeAway = (taken: string[], why: string) => {
    const lost = tools.filter((tool) => taken.includes(tool));
    if (lost.length > 0) leave(`${why} So it goes without ${lost.join(", ")}.`);
    tools = tools.filter((tool) => !lost.includes(tool));
  };
  // A rule for Edit is about every tool that changes a file.
  const ruled = (holds: (tool: string) => boolean) =>
    [...TOOLS].flatMap(([theirs, ours]) =>
      holds(theirs) || (ours === "write" && holds("edit")) ? ours : [],
    );

  const mode = keys.permissionmode;
  if (mode === "plan") tools = tools.filter((tool) => !CHANGING_TOOLS.includes(tool));
  takeAway(
    ruled((tool) => settings.stops(tool)),
    "The settings deny a tool of its, or ask before each use.",
  );
  if (isRecord(keys.hooks) && "PreToolUse" in keys.hooks)
    takeAway(CHANGING_TOOLS, "A hook checked its tool calls.");
  if (keys.isolation)
    takeAway(
      CHANGING_TOOLS,
      "Its isolation gave it a copy of the project, and in Pi it works in yours.",
    );
  const allowed = ruled((tool) => settings.has("allow", tool));
  const unallowed = CHANGING_TOOLS.filter((tool) => !allowed.includes(tool));
  if ((mode ?? settings.permissions.defaultMode) === "dontAsk")
    takeAway(unallowed, "Under dontAsk it could use only what allow lists.");
  if ((mode === "default" || mode === "manual") && tools.some((tool) => unallowed.includes(tool)))
    leave("Its permissionMode had you approve its changes. In Pi only the guard judges them.");
  return tools;
}

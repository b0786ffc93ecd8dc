// Claude Code's agents, as personas. One never gets a tool that it did not have.
import path from "node:path";
import { isRecord } from "../../shared/narrow.ts";
import { toSlug } from "../detect/name.ts";
import type { RenderedFile } from "../render/file.ts";
import { copyOf, type IsTaken, namer, textIn } from "./copy.ts";
import type { Markdown, Originals } from "./originals.ts";

const AGENTS = ".claude/agents";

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
/** They keep Claude Code's own books, so nothing is lost without them. */
const NEEDLESS = /^(todo(read|write)|bashoutput|kill(bash|shell)|exitplanmode)$/i;

const MODELS: [RegExp, string][] = [
  [/opus/i, "strong"],
  [/sonnet|haiku/i, "cheap"],
];

/** It is in every request, and Claude Code's often go on with pages of examples. */
const LONGEST_DESCRIPTION = 300;

export function importAgents(originals: Originals, isTaken: IsTaken): RenderedFile[] {
  const names = namer(isTaken);
  return originals.files(AGENTS, /\.md$/i).flatMap((file) => {
    const { keys, body } = originals.markdown(file);
    if (!body || !(keys.name || keys.description)) {
      if (!/\/readme\.md$/i.test(file)) {
        originals.leave(
          file,
          "It lacks instructions, or frontmatter with a name.",
          "Complete it, and import again.",
        );
      }
      return [];
    }
    const own = toSlug(textIn(keys.name) ?? "") || toSlug(path.posix.parse(file).name) || "agent";
    const name = names.claim(own);
    originals.brought.push({ from: file, as: `the agent ${name}` });
    const head = {
      name,
      description: shortened(textIn(keys.description) ?? name),
      model: MODELS.find(([family]) => family.test(String(keys.model)))?.[1],
      tools: toolsOf(keys, (why) =>
        originals.leave(file, why, `To grant more, edit tools in .pi/agents/${name}.md.`),
      ),
      limits: Number(keys.maxturns) > 0 ? { turns: Number(keys.maxturns) } : undefined,
    };
    return copyOf(file, `.pi/agents/${name}.md`, head, body);
  });
}

function shortened(description: string): string {
  const [before = ""] = description
    .replaceAll("\\n", " ")
    .split(/(?:Examples?:\s*)?(?:- )?<example>/i);
  const line = before.replace(/\s+/g, " ").trim();
  return line.length > LONGEST_DESCRIPTION
    ? `${line.slice(0, LONGEST_DESCRIPTION).replace(/ \S*$/, "")}…`
    : line;
}

/** `Read, Bash(git diff, git log)`, or the same as a list. */
const toolNames = (value: unknown): string[] =>
  [value ?? []].flat().flatMap((entry) => String(entry).match(/[\w*-]+(\([^)]*\))?/g) ?? []);

function toolsOf(keys: Markdown["keys"], leave: (why: string) => void): string[] {
  const listed =
    "tools" in keys ? keys.tools : "allowed-tools" in keys ? keys["allowed-tools"] : "*";
  const given = toolNames(listed).flatMap((tool) => (tool === "*" ? [...TOOLS.keys()] : tool));
  // Pi cannot limit a tool to some commands or paths. So a limited grant gives nothing, and a limited ban takes all.
  const lacking = given.filter((tool) => !TOOLS.has(tool.toLowerCase()) && !NEEDLESS.test(tool));
  const banned = toolNames(keys.disallowedtools ?? keys["disallowed-tools"]).map((tool) =>
    TOOLS.get(tool.replace(/\(.*/, "").toLowerCase()),
  );
  if (lacking.length > 0)
    leave(`It goes without ${lacking.join(", ")}, for which Pi has no match.`);

  const isCheckedByHooks = isRecord(keys.hooks) && "PreToolUse" in keys.hooks;
  if (isCheckedByHooks) leave("A hook checked its tool calls. Without the hook, it may only read.");
  if (isCheckedByHooks || keys.permissionmode === "plan") banned.push(...CHANGING_TOOLS);
  const granted = new Set(given.flatMap((tool) => TOOLS.get(tool.toLowerCase()) ?? []));
  return [...granted].filter((tool) => !banned.includes(tool));
}

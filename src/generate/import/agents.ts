// Claude Code's agents, as personas.
import path from "node:path";
import { toSlug } from "../detect/name.ts";
import type { RenderedFile } from "../render/file.ts";
import { toolsOf } from "./agent-tools.ts";
import { copyOf, textIn } from "./copy.ts";
import { Names } from "./names.ts";
import type { Originals } from "./originals.ts";
import type { Settings } from "./settings.ts";
import type { Taken } from "./taken.ts";

const AGENTS = ".claude/agents";
const DENIED = "A deny rule turns it off.";

const MODELS: [RegExp, string][] = [
  [/opus|fable/i, "strong"],
  [/sonnet|haiku/i, "cheap"],
];

const EFFORTS = ["low", "medium", "high", "xhigh", "max"];
const SKIPPED_KEYS = ["skills", "mcpServers", "memory", "hooks"];

/** It is in every request, and Claude Code's often go on with pages of examples. */
const LONGEST_DESCRIPTION = 300;

export function importAgents(
  originals: Originals,
  settings: Settings,
  taken: Taken,
): RenderedFile[] {
  const names = new Names(originals, ".pi/agents/*.md", taken.agent);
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
    const isDenied = settings.has("deny", "Agent", textIn(keys.name) ?? own);
    if (isDenied && !names.earlier(file)) {
      originals.leave(file, DENIED, "Take out the rule, and import again.");
      return [];
    }
    const name = names.claim(file, own);
    const copy = `.pi/agents/${name}.md`;
    // An import deletes nothing, so an earlier copy stays, and can do nothing.
    if (isDenied) originals.leave(file, `${DENIED} Its copy now has no tools.`, `Delete ${copy}.`);
    else originals.brought.push({ from: file, as: `the agent ${name}` });
    const leave = (why: string) =>
      originals.leave(file, why, "To change that, edit tools in its copy.");
    const head = {
      name,
      description: shortened(textIn(keys.description) ?? name),
      model: MODELS.find(([family]) => family.test(String(keys.model)))?.[1],
      thinking: EFFORTS.find((effort) => effort === keys.effort),
      tools: isDenied ? [] : toolsOf(keys, settings, leave),
      limits: Number(keys.maxturns) > 0 ? { turns: Number(keys.maxturns) } : undefined,
    };
    const skipped = SKIPPED_KEYS.filter((key) => keys[key.toLowerCase()]);
    if (skipped.length > 0) {
      const why = `A persona has no ${skipped.join(", ")}.`;
      originals.leave(file, why, "Say in its copy what it needs to know or do.");
    }
    return copyOf(file, copy, head, body);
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

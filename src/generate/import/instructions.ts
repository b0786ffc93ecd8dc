// Imports the instruction files and rules of Claude Code, Cursor and Copilot. A manual rule stays manual.
import path from "node:path";
import { globRegExp } from "../../guard/rules/glob.ts";
import { asTexts } from "../../shared/narrow.ts";
import { ruleScope } from "../../shared/rule-scope.ts";
import type { RenderedFile } from "../render/file.ts";
import { claimCommand } from "./commands.ts";
import { copyOf, textIn } from "./copy.ts";
import type { Names } from "./names.ts";
import type { Originals } from "./originals.ts";
import { literal } from "./placeholders.ts";
import type { Settings } from "./settings.ts";

const FILES = [".claude/CLAUDE.md", ".cursorrules", ".github/copilot-instructions.md"];
/** Each with the ending that its agent reads there. */
const FOLDERS = [
  [".claude/rules", ".md"],
  [".cursor/rules", ".mdc"],
  [".github/instructions", ".instructions.md"],
] as const;

interface Instructions {
  /** For `conventionFiles`. */
  sent: string[];
  /** To take out of it. */
  withheld: string[];
  /** The manual rules, as prompts. */
  copies: RenderedFile[];
}

export function importInstructions(
  originals: Originals,
  settings: Settings,
  prompts: Names,
): Instructions {
  const result: Instructions = { sent: [], withheld: [], copies: [] };
  const files = [
    ...FILES.filter((file) => originals.isOwn(file)),
    ...FOLDERS.flatMap(([folder]) => originals.files(folder, /\.mdc?$/i)),
  ].filter((file) => originals.text(file).trim());
  // Many are links to one file, often the AGENTS.md that Pi reads anyway.
  const seen = new Set(["AGENTS.md", "CLAUDE.md"]);
  for (const file of files) {
    const unread = whyUnread(file, settings);
    if (unread) {
      result.withheld.push(file);
      originals.leave(file, ...unread);
    } else if (isManual(originals, file)) {
      result.withheld.push(file);
      if (!seen.has(originals.real(file)))
        result.copies.push(...asPrompt(originals, file, prompts));
    } else if (!seen.has(originals.real(file))) {
      seen.add(originals.real(file));
      result.sent.push(file);
      originals.brought.push({ from: file, as: "conventionFiles" });
    }
  }
  return result;
}

function whyUnread(file: string, settings: Settings): [why: string, next: string] | undefined {
  const ending = FOLDERS.find(([folder]) => file.startsWith(`${folder}/`))?.[1] ?? "";
  if (!file.toLowerCase().endsWith(ending))
    return [`Its own agent reads only ${ending} files there.`, "If it is a rule, rename it."];
  // These patterns are for absolute paths.
  const isExcluded = (glob: string) => globRegExp(glob).test(`/${file}`);
  return file.startsWith(".claude/") && asTexts(settings.keys.claudeMdExcludes).some(isExcluded)
    ? ["claudeMdExcludes turns it off.", "There is nothing to do."]
    : undefined;
}

const isManual = (originals: Originals, file: string): boolean =>
  ruleScope(file, originals.text(file)).kind === "manual" || isForReviews(originals, file);

/** Copilot's agent that writes code has had both names. */
const isForReviews = (originals: Originals, file: string): boolean =>
  /(coding|cloud)-agent/.test(String(originals.markdown(file).keys.excludeagent));

function asPrompt(originals: Originals, file: string, prompts: Names): RenderedFile[] {
  const { keys, body } = originals.markdown(file);
  if (!body) return [];
  const own = path.posix.basename(file).replace(/(\.instructions)?\.mdc?$/i, "");
  const name = claimCommand(prompts, file, own);
  originals.brought.push({ from: file, as: `/${name}` });
  if (isForReviews(originals, file)) {
    const why =
      "Its excludeAgent keeps it from an agent that writes code, so it is not sent unasked.";
    originals.leave(file, why, `Type /${name} for a review.`);
  }
  const head = { description: textIn(keys.description) ?? `Follow the rule ${own}` };
  return [copyOf(file, `.pi/prompts/${name}.md`, head, `${literal(body)}\n\n$ARGUMENTS`)];
}

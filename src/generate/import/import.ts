// Brings over what a team has written for other agents. The same originals and answers give the same result.

import { asRecord } from "../../shared/narrow.ts";
import type { AnswerFields, Answers } from "../answers/schema.ts";
import { type Catalog, moduleNames, withNeeds } from "../modules/catalog.ts";
import { templateValues } from "../modules/values.ts";
import type { RenderedFile } from "../render/file.ts";
import { importAgents } from "./agents.ts";
import { type Brought, type Left, Originals } from "./originals.ts";
import { importPermissions, SETTINGS, settingsOf } from "./permissions.ts";
import { commandNames, importCommands, importSkills, skillNames } from "./resources.ts";
import { takenNames } from "./taken.ts";

export interface Imported {
  /** The answers that change. */
  answers: AnswerFields;
  /** What could not be pointed at. */
  files: RenderedFile[];
  brought: Brought[];
  left: Left[];
}

const INSTRUCTION_FILES = [".claude/CLAUDE.md", ".cursorrules", ".github/copilot-instructions.md"];
const INSTRUCTION_FOLDERS = [".claude/rules", ".cursor/rules", ".github/instructions"];

const STARTS_PROGRAMS = "It starts programs, which import never does on your behalf.";
const COPY_SERVERS = "Copy the servers that you trust to .pi/mcp.json.";
const ONLY_CLAUDE = "Only Claude Code's commands are read.";
const NAME_FOLDER = "Name the folder under prompts in .pi/settings.json.";
const NOT_BROUGHT: [file: string, why: string, next: string][] = [
  [".mcp.json", STARTS_PROGRAMS, COPY_SERVERS],
  [".cursor/mcp.json", STARTS_PROGRAMS, COPY_SERVERS],
  [
    ".claude/settings.local.json",
    "It is one person's, and the harness is committed.",
    "Put its deny rules in your personal guard.",
  ],
  [".claude/output-styles", "Pi has no output styles.", "Add what matters to the conventions."],
  [".cursor/commands", ONLY_CLAUDE, NAME_FOLDER],
  [".github/prompts", ONLY_CLAUDE, NAME_FOLDER],
];

export function importFrom(root: string, stored: Answers, catalog: Catalog): Imported {
  const originals = new Originals(root);
  const defaults = withoutClashingDefaults(originals, stored, catalog);
  const answers = { ...stored, ...defaults };
  const taken = takenNames(root, answers, catalog);
  const skills = importSkills(originals, taken.skill);
  const commands = importCommands(originals, taken.command);
  const agents = importAgents(originals, taken.agent);
  const settings = settingsOf(originals);
  const rules = Object.entries(importPermissions(originals, settings)).filter(
    ([, list]) => list.length > 0,
  );
  const instructions = instructionFiles(originals);
  noteWhatStays(originals, settings);

  const orNone = (list: string[]) => (list.length > 0 ? list : undefined);
  const pointed = { skills: orNone(skills.pointed), prompts: orNone(commands.pointed) };
  const isPointing = skills.pointed.length + commands.pointed.length > 0;
  const needs = {
    routing: isPointing,
    team: agents.length,
    guard: rules.length,
    conventions: instructions.length,
  };
  const needed = Object.entries(needs).flatMap(([module, isNeeded]) => (isNeeded ? module : []));
  const guard = { ...stored.guard };
  for (const [key, list] of rules as ["noAccess", string[]][])
    guard[key] = joined(guard[key], list);
  return {
    answers: {
      ...defaults,
      imported: isPointing ? pointed : undefined,
      ...(needed.length > 0 && { modules: moduleNames(catalog, stored.modules, needed) }),
      ...(rules.length > 0 && { guard }),
      ...(instructions.length > 0 && {
        conventionFiles: joined(stored.conventionFiles, instructions),
      }),
    },
    files: [...skills.copies, ...commands.copies, ...agents],
    brought: originals.brought,
    left: originals.left,
  };
}

const joined = (had: string[] = [], more: string[]): string[] => [...new Set([...had, ...more])];

/** A prompt or skill that is only our default gives way to the team's own of that name. */
function withoutClashingDefaults(
  originals: Originals,
  stored: Answers,
  catalog: Catalog,
): AnswerFields {
  const { prompts = [], skills = [] } = templateValues(stored, withNeeds(catalog, stored.modules));
  const theirPrompts = commandNames(originals);
  const theirSkills = skillNames(originals);
  const keptPrompts = prompts.filter(({ name }) => !theirPrompts.includes(name));
  const keptSkills = skills.filter(({ name }) => !theirSkills.includes(name));
  return {
    ...(!stored.prompts && keptPrompts.length < prompts.length && { prompts: keptPrompts }),
    ...(!stored.skills && keptSkills.length < skills.length && { skills: keptSkills }),
  };
}

function instructionFiles(originals: Originals): string[] {
  const files = [
    ...INSTRUCTION_FILES.filter((file) => originals.isOwn(file)),
    ...INSTRUCTION_FOLDERS.flatMap((folder) => originals.files(folder, /\.mdc?$/i)),
  ];
  // Many are links to one file, often the AGENTS.md that Pi reads anyway.
  const seen = new Set(["AGENTS.md", "CLAUDE.md"]);
  const own = files.filter(
    (file) =>
      originals.text(file).trim() &&
      !seen.has(originals.real(file)) &&
      seen.add(originals.real(file)),
  );
  for (const from of own) originals.brought.push({ from, as: "conventionFiles" });
  return own;
}

function noteWhatStays(originals: Originals, settings: Record<string, unknown>): void {
  for (const event of Object.keys(asRecord(settings.hooks))) {
    originals.leave(
      `${SETTINGS} hooks.${event}`,
      STARTS_PROGRAMS,
      "Write it as an extension: `harness new extension`.",
    );
  }
  const others = Object.keys(settings).filter(
    (key) => !["$schema", "hooks", "permissions"].includes(key),
  );
  if (others.length > 0) {
    originals.leave(
      `${SETTINGS} ${others.join(", ")}`,
      "These are settings of Claude Code itself.",
      "Look for their like in Pi's /settings.",
    );
  }
  for (const [file, why, next] of NOT_BROUGHT)
    if (originals.has(file)) originals.leave(file, why, next);
}

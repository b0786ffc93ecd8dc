// Brings over what a team has written for other agents. The same originals and answers give the same result.

import { orNone } from "../../shared/narrow.ts";
import type { AnswerFields, Answers } from "../answers/schema.ts";
import { type Catalog, moduleNames } from "../modules/catalog.ts";
import { withDefaults } from "../modules/values.ts";
import type { RenderedFile } from "../render/file.ts";
import { importAgents } from "./agents.ts";
import { commandNames, importCommands } from "./commands.ts";
import { importCursorIgnore } from "./cursor-ignore.ts";
import { importInstructions } from "./instructions.ts";
import { Names } from "./names.ts";
import { noteWhatStays } from "./not-brought.ts";
import { type Brought, type Left, Originals } from "./originals.ts";
import { importPermissions } from "./permissions.ts";
import { Settings } from "./settings.ts";
import { importSkills, skillNames } from "./skills.ts";
import { takenNames } from "./taken.ts";

export interface Imported {
  /** The answers that change. */
  answers: AnswerFields;
  /** What could not be pointed at. */
  files: RenderedFile[];
  brought: Brought[];
  left: Left[];
}

export function importFrom(root: string, stored: Answers, catalog: Catalog): Imported {
  const originals = new Originals(root);
  const defaults = withoutClashingDefaults(originals, stored, catalog);
  const answers = { ...stored, ...defaults };
  const taken = takenNames(root, answers, catalog, true);
  const settings = new Settings(originals);
  const prompts = new Names(originals, ".pi/prompts/*.md", taken.command);
  const commands = importCommands(originals, prompts);
  const skills = importSkills(originals, settings, taken, prompts);
  const agents = importAgents(originals, settings, taken);
  // An exception holds only against the lines above it, so Cursor's open nothing that Claude Code closes.
  const rules = [...importCursorIgnore(originals), ...importPermissions(originals, settings)];
  const instructions = importInstructions(originals, settings, prompts);
  noteWhatStays(originals, settings);

  const pointed = { skills: orNone(skills.pointed), prompts: orNone(commands.pointed) };
  const isPointing = skills.pointed.length + commands.pointed.length > 0;
  const needs = {
    routing: isPointing,
    team: agents.length,
    // Its extension is the one that sends a rule when it applies.
    guard: rules.length + instructions.sent.length,
    conventions: instructions.sent.length,
  };
  const needed = Object.entries(needs).flatMap(([module, isNeeded]) => (isNeeded ? module : []));
  const guard = { ...stored.guard };
  for (const { key, value } of rules) guard[key] = joined(guard[key], [value]);
  const listed = joined(stored.conventionFiles, instructions.sent);
  const conventionFiles = listed.filter((file) => !instructions.withheld.includes(file));
  return {
    answers: {
      ...defaults,
      imported: isPointing ? pointed : undefined,
      ...(needed.length > 0 && { modules: moduleNames(catalog, stored.modules, needed) }),
      ...(rules.length > 0 && { guard }),
      ...(listed.length > 0 && { conventionFiles: orNone(conventionFiles) }),
    },
    files: [...skills.copies, ...commands.copies, ...instructions.copies, ...agents],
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
  const { prompts = [], skills = [] } = withDefaults(stored, catalog);
  const theirPrompts = commandNames(originals);
  const theirSkills = skillNames(originals);
  const keptPrompts = prompts.filter(({ name }) => !theirPrompts.includes(name));
  const keptSkills = skills.filter(({ name }) => !theirSkills.includes(name));
  return {
    ...(!stored.prompts && keptPrompts.length < prompts.length && { prompts: keptPrompts }),
    ...(!stored.skills && keptSkills.length < skills.length && { skills: keptSkills }),
  };
}

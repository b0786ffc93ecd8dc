// Claude Code's skills and commands. Pi can load both where they are, so they are pointed at, unless it would refuse one.
import path from "node:path";
import { toSlug } from "../detect/name.ts";
import type { RenderedFile } from "../render/file.ts";
import { copyOf, type IsTaken, namer, textIn } from "./copy.ts";
import type { Markdown, Originals } from "./originals.ts";

const SKILLS = ".claude/skills";
const COMMANDS = ".claude/commands";

interface Resources {
  /** For Pi's settings. */
  pointed: string[];
  copies: RenderedFile[];
}

/** Pi looks in these by itself. */
const ALREADY_LOADED = /^(\.agents\/skills|\.pi\/(skills|prompts))\//;

function skillFiles(originals: Originals): string[] {
  const all = originals.files(SKILLS, /^skill\.md$/i);
  // All that is inside a skill's folder is part of that skill.
  const isInner = (file: string) =>
    all.some((other) => other !== file && file.startsWith(`${path.posix.dirname(other)}/`));
  return all.filter((file) => !isInner(file));
}

const skillNameOf = (file: string, { keys }: Markdown): string =>
  textIn(keys.name) ?? path.posix.basename(path.posix.dirname(file));

const commandFiles = (originals: Originals): string[] =>
  originals.files(COMMANDS, /^(?!readme\.).*\.md$/i);

export const skillNames = (originals: Originals): string[] =>
  skillFiles(originals).map((file) => skillNameOf(file, originals.markdown(file)));

export const commandNames = (originals: Originals): string[] =>
  commandFiles(originals).map((file) => path.posix.parse(file).name);

const notLoaded = (files: string[], originals: Originals): string[] =>
  files.filter((file) => !ALREADY_LOADED.test(originals.real(file)));

export function importSkills(originals: Originals, isTaken: IsTaken): Resources {
  const result: Resources = { pointed: [], copies: [] };
  const names = namer(isTaken);
  for (const file of notLoaded(skillFiles(originals), originals)) {
    const skill = originals.markdown(file);
    const folder = path.posix.dirname(file);
    const own = skillNameOf(file, skill);
    const isFree = names.isFree(own) && !/\s/.test(own);
    const asItIs =
      isFree && skill.isValid && file.endsWith("/SKILL.md") && textIn(skill.keys.description);
    const name = names.claim(asItIs ? own : toSlug(own) || "skill");
    if (asItIs) result.pointed.push(folder);
    else result.copies.push(skillPointer(file, name, skill));
    originals.brought.push({ from: folder, as: `/skill:${name}` });
    noteWhatPiSkips(originals, file, skill);
  }
  return result;
}

/** A skill that Pi can load, which sends the model to the original and the files beside it. */
function skillPointer(file: string, name: string, { keys, body }: Markdown): RenderedFile {
  const description = textIn(keys.description) ?? /^[^#\s].*/m.exec(body)?.[0] ?? name;
  const hidden = keys["disable-model-invocation"] === true || undefined;
  const head = {
    name,
    description: description.slice(0, 1024),
    "disable-model-invocation": hidden,
  };
  const place = `This skill's other files are in ${path.posix.dirname(file)}/, from the project's root.`;
  return copyOf(file, `.pi/skills/${name}/SKILL.md`, head, `${place}\n\n${body}`);
}

export function importCommands(originals: Originals, isTaken: IsTaken): Resources {
  const result: Resources = { pointed: [], copies: [] };
  const names = namer(isTaken);
  for (const file of notLoaded(commandFiles(originals), originals)) {
    const command = originals.markdown(file);
    if (!command.body) {
      originals.leave(file, "It has no text.", "Write it, and import again.");
      continue;
    }
    const own = path.posix.parse(file).name;
    const name = names.claim(/\s/.test(own) ? toSlug(own) : own);
    const body = withPisArguments(command.body);
    if (name === own && body === command.body && command.isValid && file.endsWith(".md"))
      result.pointed.push(file);
    else {
      const hint = command.keys["argument-hint"];
      const head = {
        description: textIn(command.keys.description),
        "argument-hint": Array.isArray(hint) ? `[${hint.join(", ")}]` : textIn(hint),
      };
      result.copies.push(copyOf(file, `.pi/prompts/${name}.md`, head, body));
    }
    originals.brought.push({ from: file, as: `/${name}` });
    noteWhatPiSkips(originals, file, command);
  }
  return result;
}

/** Claude Code's `$ARGUMENTS[0]` is Pi's `$1`. */
const withPisArguments = (body: string): string =>
  body.replace(/\$ARGUMENTS\[(\d+)\]/g, (_all, index) => `$${Number(index) + 1}`);

const SKIPPED_KEYS = ["model", "context", "agent", "hooks"];

function noteWhatPiSkips(originals: Originals, file: string, { keys, body }: Markdown): void {
  if (/(^|\s)!`[^`\n]+`/.test(body)) {
    const why = "Pi does not run its !`command` lines, and sends them as text.";
    originals.leave(file, why, "Word them as steps for the model.");
  }
  const skipped = SKIPPED_KEYS.filter((key) => keys[key] !== undefined);
  if (skipped.length === 0) return;
  const why = `Pi passes over its ${skipped.join(", ")}, and runs it in the session as it is.`;
  originals.leave(file, why, "If that matters, make it an agent: `harness new agent`.");
}

// Claude Code's commands, as prompts. Pi is pointed at one that it would read as Claude Code does.
import path from "node:path";
import { toSlug } from "../detect/name.ts";
import type { RenderedFile } from "../render/file.ts";
import { copyOf, textIn } from "./copy.ts";
import type { Names } from "./names.ts";
import type { Markdown, Originals } from "./originals.ts";
import { noteWhatPiSkips } from "./passed-over.ts";
import { promptBody, skipsFirstArgument } from "./placeholders.ts";

export interface Resources {
  /** For Pi's settings. */
  pointed: string[];
  copies: RenderedFile[];
}

const commandFiles = (originals: Originals): string[] =>
  originals.files(".claude/commands", /^(?!readme\.).*\.md$/i);

export const commandNames = (originals: Originals): string[] =>
  commandFiles(originals).map((file) => path.posix.parse(file).name);

export function importCommands(originals: Originals, names: Names): Resources {
  const result: Resources = { pointed: [], copies: [] };
  for (const file of commandFiles(originals)) {
    // Pi looks there by itself.
    if (originals.real(file).startsWith(".pi/prompts/")) continue;
    const command = originals.markdown(file);
    if (!command.body) {
      originals.leave(file, "It has no text.", "Write it, and import again.");
      continue;
    }
    const { name: own, dir, ext } = path.posix.parse(file);
    const name = claimCommand(names, file, own);
    const isAsItIs =
      name === own &&
      ext === ".md" &&
      command.isValid &&
      promptBody(command, dir) === command.body &&
      !names.earlier(file);
    if (isAsItIs) result.pointed.push(file);
    else result.copies.push(promptFrom(originals, file, name));
    originals.brought.push({ from: file, as: `/${name}` });
    noteWhatPiSkips(originals, file, command);
  }
  return result;
}

export const claimCommand = (names: Names, file: string, own: string): string =>
  names.claim(file, /\s/.test(own) ? toSlug(own) || "command" : own);

/** Of a command, or of a skill that takes arguments. `preface` goes before its text. */
export function promptFrom(
  originals: Originals,
  file: string,
  name: string,
  preface = "",
): RenderedFile {
  const original = originals.markdown(file);
  if (skipsFirstArgument(original)) {
    originals.leave(
      file,
      "It has $1 and no $0. Claude Code counts from $0, so $1 is the second argument, there and here.",
      "If it means the first, count from $0 in the original. If it is plain text, write \\$1. Then import again.",
    );
  }
  const body = promptBody(original, path.posix.dirname(file));
  return copyOf(file, `.pi/prompts/${name}.md`, headOf(original), preface + body);
}

function headOf({ keys }: Markdown): Record<string, unknown> {
  const hint = keys["argument-hint"];
  return {
    description: textIn(keys.description),
    "argument-hint": Array.isArray(hint) ? `[${hint.join(", ")}]` : textIn(hint),
  };
}

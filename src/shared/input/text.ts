import { readFileSync, statSync } from "node:fs";
import { readBytes } from "../disk.ts";
import { messageOf, UserError } from "../errors.ts";

const MEGABYTE = 1024 * 1024;

/** Reads a UTF-8 file that a person wrote, without its BOM. `label` is how messages name it. */
export function readText(file: string, label = file): string {
  const refuse = (why: string) => new UserError(`${label}  ${why}`);
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) throw refuse("does not exist. Check the path.");
  if (!stats.isFile()) throw refuse("is not a file. Name a file.");
  if (stats.size > MEGABYTE) throw refuse("is over 1 MB. Check that it is the right file.");
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file));
  } catch (error) {
    throw refuse(
      error instanceof TypeError ? "is not UTF-8 text. Save it as UTF-8." : messageOf(error),
    );
  }
}

export const withLf = (text: string): string => text.replaceAll("\r\n", "\n");

/** As Pi reads YAML: a lone CR ends a line, and a `---` at the very end opens no second document. */
export const asPiReads = (yaml: string): string =>
  yaml.replace(/\r(?!\n)/g, "\n").replace(/\n---\s*$/, "\n");

/** The text of someone else's file, with LF and no BOM. Empty if it is absent, huge, unreadable or no regular file. */
export function textOrNone(file: string): string {
  const bytes = readBytes(file, MEGABYTE + 1);
  return bytes && bytes.length <= MEGABYTE ? withLf(new TextDecoder().decode(bytes)) : "";
}

// A file's name need not be UTF-8. Each high byte of such a name is held as a lone surrogate, as Python does.
import { isUtf8 } from "node:buffer";
import fs from "node:fs";

const ESCAPED_BYTE = /([\udc80-\udcff])/u;

function fromBytes(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return String.fromCharCode(...[...bytes].map((byte) => (byte < 0x80 ? byte : 0xdc00 + byte)));
}

/** A path as Node's `fs` takes it. */
export function rawPath(file: string): string | Buffer {
  if (!ESCAPED_BYTE.test(file)) return file;
  const parts = file.split(ESCAPED_BYTE);
  return Buffer.concat(
    parts.map((part, at) => (at % 2 ? Buffer.of(part.charCodeAt(0) - 0xdc00) : Buffer.from(part))),
  );
}

export function namesIn(folder: string): string[] {
  const names = fs.readdirSync(rawPath(folder));
  if (!names.some((name) => name.includes("\ufffd"))) return names;
  return fs.readdirSync(rawPath(folder), "buffer").map(fromBytes);
}

export const linkTarget = (link: string): string =>
  fromBytes(fs.readlinkSync(rawPath(link), "buffer"));

/** Undefined if nothing is there. Throws if that cannot be told. */
export function statsAt(file: string): fs.Stats | undefined {
  try {
    return fs.lstatSync(rawPath(file), { throwIfNoEntry: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOTDIR") throw error;
  }
}

import { isUtf8 } from "node:buffer";
import fs from "node:fs";
import path from "node:path";
import { messageOf, UserError } from "../../shared/errors.ts";
import { withLf } from "../../shared/input/text.ts";
import { workflowPath } from "../../shared/paths.ts";
import { folderInRepository, realPath } from "../project/repository.ts";
import { harnessScripts, scriptsMentioningLib } from "./scripts.ts";

export interface DiskFile {
  bytes: Buffer;
  /** With LF and no BOM, so that how a file was saved never counts as an edit. */
  text: string;
}

/** All that `plan` may know of the project. */
export interface Disk {
  /** The path of the project's workflow: the only one that may lead out of it. */
  workflow: string;
  read(file: string): DiskFile | undefined;
  /** The scripts under `.pi/` and those that settings name, whoever wrote them. */
  scripts(): string[];
  /** Scripts elsewhere that may import from `.pi/lib/`. Slow. */
  importersOfLib(): string[];
}

export function openDisk(project: string): Disk {
  const root = realPath(project);
  return {
    workflow: workflowPath(folderInRepository(root)),
    read(file) {
      try {
        const bytes = fs.readFileSync(path.join(root, file));
        return { bytes, text: withLf(new TextDecoder().decode(bytes)) };
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
        throw new UserError(
          `${file}  cannot be read as a file (${messageOf(error)}). Move what is in its way.`,
        );
      }
    },
    scripts: () => harnessScripts(root),
    importersOfLib: () => scriptsMentioningLib(root),
  };
}

/** Only text that was decoded without loss can be merged and written back. */
export const isText = (file: DiskFile): boolean => isUtf8(file.bytes) && !file.bytes.includes(0);

/** New text in the line endings, and with the BOM, of the file that it replaces. */
export function encodeLike(old: DiskFile | undefined, text: string): Buffer {
  const before = old?.bytes.toString() ?? "";
  const crlf = before.split("\r\n").length > before.split(/(?<!\r)\n/).length;
  const bom = before.startsWith("\uFEFF") ? "\uFEFF" : "";
  return Buffer.from(bom + (crlf ? text.replace(/\r?\n/g, "\r\n") : text));
}

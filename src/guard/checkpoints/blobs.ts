// The copies of files, each under the name that git would give its bytes. Small ones are compressed.
import { createHash, type Hash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { attempt, child } from "../../shared/disk.ts";
import { rawPath } from "./raw-names.ts";
import { LINKED, MEGABYTE, type PathState } from "./state.ts";

export interface StoredBlob {
  id: string;
  size: number;
}

const hashFor = (size: number, algorithm = "sha1"): Hash =>
  createHash(algorithm).update(`blob ${size}\0`);

export const blobId = (bytes: Buffer, algorithm?: string): string =>
  hashFor(bytes.length, algorithm).update(bytes).digest("hex");

/** Without holding a large file in memory. */
export async function hashFile(file: string | Buffer): Promise<StoredBlob> {
  const { size } = fs.statSync(file);
  if (size <= MEGABYTE) return { id: blobId(fs.readFileSync(file)), size };
  const hash = hashFor(size);
  for await (const chunk of fs.createReadStream(file, { highWaterMark: MEGABYTE }))
    hash.update(chunk);
  return { id: hash.digest("hex"), size };
}

/** The file is whole or absent, whenever the process is killed. `fresh` is a free path on the same disk. */
export function writeWhole(file: string, content: string | Buffer, fresh: string): void {
  try {
    fs.writeFileSync(fresh, content, { mode: 0o600 });
    fs.renameSync(fresh, file);
  } catch (error) {
    fs.rmSync(fresh, { force: true });
    throw error;
  }
}

export class Blobs {
  readonly folder: string;
  /** Bytes added by this process since its last sweep. */
  written = 0;
  private readonly scratch: () => string;

  /** `scratch` gives a free path on the same disk. A blob is written there first, so it is whole or absent. */
  constructor(folder: string, scratch: () => string) {
    this.folder = folder;
    this.scratch = scratch;
  }

  pathOf(id: string): string {
    return child(this.folder, id);
  }

  putBytes(bytes: Buffer): StoredBlob {
    const blob = { id: blobId(bytes), size: bytes.length };
    if (fs.existsSync(this.pathOf(blob.id))) return blob;
    const stored = blob.size > MEGABYTE ? bytes : gzipSync(bytes, { level: 1 });
    writeWhole(this.pathOf(blob.id), stored, this.scratch());
    this.written += stored.length;
    return blob;
  }

  async putFile(file: string, size: number): Promise<StoredBlob> {
    if (size <= MEGABYTE) return this.putBytes(fs.readFileSync(rawPath(file)));
    const fresh = this.scratch();
    try {
      await fs.promises.copyFile(rawPath(file), fresh, fs.constants.COPYFILE_FICLONE);
      fs.chmodSync(fresh, 0o600);
      const blob = await hashFile(fresh);
      if (blob.size <= MEGABYTE) return this.putBytes(fs.readFileSync(fresh));
      fs.renameSync(fresh, this.pathOf(blob.id));
      this.written += blob.size;
      return blob;
    } finally {
      fs.rmSync(fresh, { force: true });
    }
  }

  /** For a file that git never changes in place. Undefined if it is on another disk. */
  link(file: string, { ino, size }: PathState): string | undefined {
    const id = `${LINKED}${ino}-${size}-${path.basename(file).slice(-16)}`;
    if (fs.existsSync(this.pathOf(id))) return id;
    attempt(() => fs.linkSync(rawPath(file), this.pathOf(id)));
    if (!fs.existsSync(this.pathOf(id))) return undefined;
    this.written += size;
    return id;
  }

  read({ id, size }: StoredBlob): Buffer {
    const stored = fs.readFileSync(this.pathOf(id));
    return size > MEGABYTE || id.startsWith(LINKED) ? stored : gunzipSync(stored);
  }

  /** Throws if the copy is missing or damaged. */
  async copyOut(blob: StoredBlob, target: string | Buffer): Promise<void> {
    if (blob.size <= MEGABYTE) fs.writeFileSync(target, this.read(blob), { mode: 0o600 });
    else await fs.promises.copyFile(this.pathOf(blob.id), target, fs.constants.COPYFILE_FICLONE);
    const isWhole = blob.id.startsWith(LINKED)
      ? fs.statSync(target).size === blob.size
      : (await hashFile(target)).id === blob.id;
    if (!isWhole) throw new Error("its copy is damaged");
  }

  /** The text of a small file or a link, byte for byte. */
  textOf({ id, size, target }: PathState): string | undefined {
    if (!id || size > MEGABYTE) return target;
    return attempt(() => this.read({ id, size }).toString("latin1"));
  }
}

// Reads a file again only when it may have changed. It never opens a pipe, a device or a huge file, which could hang Pi.
import { readFileSync, statSync } from "node:fs";
import { changeStamp, SLOWEST_TICK_MS } from "../../shared/disk.ts";

export interface FileState {
  text: string;
  /** Why there is no text: `missing`, `too large`, `not a plain file`, or the system's code. */
  fault?: string;
}

/** Gives a function that returns the very same object for as long as the text is the same. */
export function watchedFile(file: string, mostBytes: number): () => FileState {
  let state: FileState | undefined;
  let settledStamp: string | undefined;
  const look = (): FileState => {
    const now = Date.now();
    const found = statSync(file, { throwIfNoEntry: false });
    if (!found) return { text: "", fault: "missing" };
    if (!found.isFile()) return { text: "", fault: "not a plain file" };
    if (found.size > mostBytes) return { text: "", fault: "too large" };
    const stamp = changeStamp(found);
    if (state && !state.fault && stamp === settledStamp) return state;
    settledStamp = now - found.ctimeMs > SLOWEST_TICK_MS ? stamp : undefined;
    // The endless files of /proc claim to be empty.
    return { text: found.size > 0 ? readFileSync(file, "utf8") : "" };
  };
  return () => {
    let next: FileState;
    try {
      next = look();
    } catch (error) {
      const { code = "unknown" } = error as NodeJS.ErrnoException;
      next = { text: "", fault: code === "ENOTDIR" ? "missing" : code };
    }
    if (state?.text !== next.text || state.fault !== next.fault) state = next;
    return state;
  };
}

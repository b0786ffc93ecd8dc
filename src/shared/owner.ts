// Names this process in a file's name, so that another can tell whether what it left is abandoned.
import { createHash } from "node:crypto";
import { hostname } from "node:os";

const thisMachine = (): string => createHash("sha256").update(hostname()).digest("hex").slice(0, 8);

export const ownerName = (): string => `${thisMachine()}-${process.pid}`;

/** Undefined for a process of another machine, which cannot be asked. */
export function isOwnerAlive(name: string): boolean | undefined {
  const [machine, pid] = name.split("-");
  return machine === thisMachine() ? isProcessAlive(Number(pid)) : undefined;
}

export function isProcessAlive(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

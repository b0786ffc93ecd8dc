import { UserError } from "../../shared/errors.ts";
import { isOuterWorkflow, LOCK } from "../../shared/paths.ts";
import type { Disk } from "./disk.ts";
import { type Lock, type LockEntry, sha256 } from "./lock.ts";
import { parseLock, refuseNewerLock } from "./parse-lock.ts";

export interface LoadedLock {
  lock: Lock;
  state: "whole" | "absent" | "damaged";
}

/** The lock, less any workflow of another folder: a project that was moved or copied has no claim on that. */
export function loadLock(disk: Disk): LoadedLock & { leftBehind: string[] } {
  const loaded = readLock(disk);
  const others = [...loaded.lock.keys()].filter(
    (file) => isOuterWorkflow(file) && file !== disk.workflow,
  );
  for (const file of others) loaded.lock.delete(file);
  return { ...loaded, leftBehind: others };
}

/** Reads the lock, or as many of its entries as can still be read. */
function readLock(disk: Disk): LoadedLock {
  const text = disk.read(LOCK)?.text;
  if (text === undefined) return { lock: new Map(), state: "absent" };
  refuseNewerLock(text);
  const whole = attempt(text);
  if (whole) return { lock: whole, state: "whole" };

  const lock: Lock = new Map();
  for (const side of sides(text)) {
    // The last entry of a file that was cut off parses, with half its text. It then equals nothing, and counts as edited.
    for (const piece of side.split(/^(?= {2}\S)/m).slice(1)) {
      for (const [file, entry] of attempt(`version: 1\nfiles:\n${piece}`) ?? []) {
        const rival = lock.get(file);
        if (!rival || distance(file, entry, disk) < distance(file, rival, disk))
          lock.set(file, entry);
      }
    }
  }
  return { lock, state: "damaged" };
}

function attempt(text: string): Lock | undefined {
  try {
    return parseLock(text);
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

const GIT_CONFLICT = /^<{7}.*\n([\s\S]*?)(?:^\|{7}.*\n[\s\S]*?)?^={7}\n([\s\S]*?)^>{7}.*\n?/gm;

/** The lock as each side of a git merge had it. */
function sides(text: string): Set<string> {
  return new Set([text.replace(GIT_CONFLICT, "$1"), text.replace(GIT_CONFLICT, "$2")]);
}

/** How many lines set an entry apart from the file on disk: the nearer one is the better merge base. */
function distance(file: string, entry: LockEntry, disk: Disk): number {
  const text = disk.read(file)?.text ?? "";
  const mine = new Set((entry.hashed ? sha256(text) : text).split("\n"));
  const base = new Set(entry.base.split("\n"));
  return (
    [...mine].filter((line) => !base.has(line)).length +
    [...base].filter((line) => !mine.has(line)).length
  );
}

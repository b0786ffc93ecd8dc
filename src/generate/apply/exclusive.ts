import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { UserError } from "../../shared/errors.ts";
import { isProcessAlive } from "../../shared/owner.ts";
import { WRITING } from "../../shared/paths.ts";
import { discard, missingFolders, removeEmpty, writeTarget } from "./inside.ts";

const PATIENCE_MS = 30_000;

/** This process's claims. Any other claim with our pid is from a dead run: in a container, every run gets the same pid. */
const ours = new Set<string>();

/**
 * Runs `work` while no other run writes to the project. Each run posts a claim and goes ahead only if it then
 * sees no other live one. Claims have unique names, so clearing a dead run's claim cannot race with anything.
 */
export async function exclusively<Result>(
  root: string,
  work: (workspace: string) => Promise<Result>,
): Promise<Result> {
  const workspace = writeTarget(root, WRITING);
  const made = [...missingFolders(workspace), workspace];
  const claim = path.join(workspace, `${process.pid}.${randomUUID()}.claim`);
  ours.add(path.basename(claim));
  try {
    for (const started = Date.now(); !post(claim); await sleep(10 + Math.random() * 50)) {
      if (Date.now() - started < PATIENCE_MS) continue;
      throw new UserError(
        `${WRITING}  is held by another run. Wait for it; if none is running, delete the .claim file there.`,
      );
    }
    return await work(workspace);
  } finally {
    ours.delete(path.basename(claim));
    discard(claim);
    removeEmpty(made);
  }
}

function post(claim: string): boolean {
  const workspace = path.dirname(claim);
  try {
    fs.mkdirSync(workspace, { recursive: true });
    fs.writeFileSync(claim, "");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return false; // A run that was ending removed the folder.
    throw error;
  }
  const others = fs
    .readdirSync(workspace)
    .filter((name) => name.endsWith(".claim") && name !== path.basename(claim));
  const dead = others.filter((name) => !isHeld(name));
  for (const name of dead) discard(path.join(workspace, name));
  if (dead.length === others.length) return true;
  fs.unlinkSync(claim);
  return false;
}

function isHeld(claim: string): boolean {
  const pid = Number.parseInt(claim, 10);
  return pid === process.pid ? ours.has(claim) : isProcessAlive(pid);
}

// Puts a run's plan in PLAN.md, and takes it out again if the user says no.
import fs from "node:fs";
import path from "node:path";

export const PLAN = "PLAN.md";
export const REJECTED_PLAN = "plan.rejected.md";
const PLAN_BEFORE = "plan.before.md";

export const wasRejected = (runFolder: string): boolean =>
  fs.existsSync(path.join(runFolder, REJECTED_PLAN));

/** What PLAN.md held is kept in the run. */
export function putPlan(root: string, runFolder: string, plan: string | Buffer): void {
  const file = path.join(root, PLAN);
  if (fs.existsSync(file))
    fs.writeFileSync(path.join(runFolder, PLAN_BEFORE), fs.readFileSync(file));
  fs.writeFileSync(file, plan);
}

/** Keeps the plan in the run, with the user's edits, and gives PLAN.md its old bytes. Says which it did. */
export function withdrawPlan(root: string, runFolder: string): string {
  const file = path.join(root, PLAN);
  const before = path.join(runFolder, PLAN_BEFORE);
  const rejected = fs.existsSync(file) ? file : path.join(runFolder, "plan.md");
  fs.writeFileSync(path.join(runFolder, REJECTED_PLAN), fs.readFileSync(rejected));
  if (fs.existsSync(before)) {
    fs.writeFileSync(file, fs.readFileSync(before));
    return `${PLAN} is as it was.`;
  }
  // A link that led nowhere stays.
  if (fs.existsSync(file)) fs.rmSync(fs.realpathSync(file));
  return `There is no ${PLAN}, as before.`;
}

/** For `--resume` of a plan that was turned down. */
export function reinstatePlan(root: string, runFolder: string): void {
  const rejected = path.join(runFolder, REJECTED_PLAN);
  putPlan(root, runFolder, fs.readFileSync(rejected));
  fs.rmSync(rejected);
}

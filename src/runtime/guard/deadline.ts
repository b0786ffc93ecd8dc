// Only `node:vm` can interrupt a parser or a regular expression that has run away.
import { createContext, Script } from "node:vm";
import { withStillDisk } from "../shared/disk.ts";

const DEADLINE_MS = 2000;

const context = createContext({});
const script = new Script("work()");

/** Runs work that only looks at the disk. If it throws or takes too long, says why. */
export function withDeadline(work: () => void, mayRunAway = true): string | undefined {
  context.work = work;
  try {
    withStillDisk(mayRunAway ? () => script.runInContext(context, { timeout: DEADLINE_MS }) : work);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return "it takes too long to check";
    return error instanceof RangeError ? "it is nested too deeply to follow" : message;
  }
}

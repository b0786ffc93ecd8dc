// Your personal guard. Pi loads a harness only at its root, and only once trusted. This keeps it on in a subfolder,
// and keeps its rules on in a new worktree or clone. With ../damage-control-rules.yaml, it guards every other folder too.
// It is not a sandbox. To turn it off: `npx create-harness remove --global`, or delete this file.
import { existsSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { type ExtensionAPI, getAgentDir } from "@earendil-works/pi-coding-agent";

export default function personalGuard(pi: ExtensionAPI) {
  const stopWaiting = pi.on("session_start", async (event, ctx) => {
    stopWaiting();
    try {
      // If the project's own guard is loaded, it takes this, and enforces your rules too.
      const greeting = { version: 1, isTaken: false };
      pi.events.emit("harness:guard", greeting);
      if (greeting.isTaken || !(hasOwnRules() || mayHaveHarness(ctx.cwd))) return;

      const { startPersonalGuard } = await import("../lib/harness-personal.ts");
      await startPersonalGuard(pi, event, ctx, {
        loadEngine: () => import("../lib/harness-guard.ts"),
        answers: { once: "Allow once", session: "Allow for this session", no: "No" },
        noDetour:
          "Do not try to reach the same end another way. If it is needed, tell the user and let them decide.",
      });
    } catch (error) {
      const notice = `The personal guard did not load, and is off. Run \`npx create-harness update --global\`. ${String(error).split("\n")[0]}`;
      if (ctx.hasUI) ctx.ui.notify(notice, "warning");
      else console.error(notice);
    }
  });
}

// These two are here, and not in ../lib/, so that Pi starts as fast as ever where there is nothing to guard.

function hasOwnRules(): boolean {
  const lock = path.join(getAgentDir(), "personal-guard.lock");
  if (existsSync(path.join(getAgentDir(), "damage-control-rules.yaml"))) return true;
  return existsSync(lock) && /^ {2}\.pi\/damage-control-rules/m.test(readFileSync(lock, "utf8"));
}

/** A worktree has a file for `.git`, and its main checkout may have a harness. */
function mayHaveHarness(folder: string): boolean {
  const signs = ["harness.yaml", "damage-control-rules.yaml", "lib/harness-shared.ts"];
  if (signs.some((sign) => existsSync(path.join(folder, ".pi", sign)))) return true;
  if (statSync(path.join(folder, ".git"), { throwIfNoEntry: false })?.isFile()) return true;
  return path.dirname(folder) !== folder && mayHaveHarness(path.dirname(folder));
}

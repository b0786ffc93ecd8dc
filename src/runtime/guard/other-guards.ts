// How a project's guard and the personal one agree that only one of them works.
import { mkdirSync, writeFileSync } from "node:fs";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Place } from "../../guard/rules/activity.ts";
import { checkpointsFolder } from "../../guard/rules/state-folder.ts";
import { attempt, child, parentOf } from "../../shared/disk.ts";
import { INSTALL_PERSONAL_GUARD, personalGuardState } from "../project/agent-folder.ts";

/** Once on each machine, to someone who has only cloned the project. */
export function suggestPersonalGuard(ctx: ExtensionContext, place: Place): void {
  if (!ctx.hasUI || process.env.HARNESS_CHILD || process.env.CI) return;
  if (personalGuardState() !== "absent") return;
  const folder = parentOf(checkpointsFolder(place));
  attempt(() => {
    mkdirSync(folder, { recursive: true });
    writeFileSync(child(folder, "told-of-personal-guard"), "", { flag: "wx" });
    ctx.ui.notify(
      `Pi loads this harness only in this folder. To keep it on in subfolders, worktrees and new clones, run: ${INSTALL_PERSONAL_GUARD}`,
      "info",
    );
  });
}

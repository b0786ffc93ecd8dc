// /done, /done on, /done off and /done run.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import {
  cancellable,
  completions,
  offerCommand,
  reportingErrors,
  tell,
} from "../shared/command.ts";
import type { Checks } from "./checks.ts";
import { outputOf } from "./messages.ts";
import { hasFailed, namesOf } from "./results.ts";
import { isOff, store } from "./stored.ts";

const USAGE = "Usage: /done on|off|run";

export function offerDone(pi: ExtensionAPI, checks: Checks): void {
  const handler = reportingErrors(async (args, ctx) => {
    const wanted = args.trim().toLowerCase();
    if (wanted === "run") {
      await ctx.waitForIdle();
      return cancellable(pi, ctx, "/done run", async (signal) => {
        await checks.run(checks.results, ctx, signal);
        if (signal.aborted) return;
        const failed = checks.results.filter(hasFailed);
        if (failed.length > 0) throw new Error(failed.map(outputOf).join("\n\n"));
        tell(ctx, `Passed: ${namesOf(checks.results)}.`);
      });
    }
    if (wanted === "on" || wanted === "off") store(pi, { mode: wanted });
    else if (wanted) throw new Error(`${wanted} is not a choice. ${USAGE}`);
    await checks.show(ctx);
    if (wanted === "on" && !checks.isWatching) checks.footer.set("not checked", ctx);
    const state = isOff(ctx) ? "off for this session" : "on";
    tell(ctx, `The checks are ${state}: ${namesOf(checks.results)}.${wanted ? "" : ` ${USAGE}`}`);
  });
  offerCommand(pi, "done", {
    description: "Turn the project's checks on or off for this session, or run them now",
    getArgumentCompletions: (typed) => completions(["on", "off", "run"], typed),
    handler,
  });
}

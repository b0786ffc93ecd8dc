// Keeps the evidence when the model gets lost. Compaction yields a handoff, /handoff writes one to .harness/,
// /recover goes back to a tool call with one in place of the dead end, and search_sessions looks through past sessions.
// Reads git and the session log. Delete this file to get Pi's own compaction back.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";
import { bullets, once, refuseBlank, reply, reportingErrors, tell } from "../lib/harness-shared.ts";

const recovery = once(() => import("../lib/harness-recovery.ts"));

export default function (pi: ExtensionAPI) {
  pi.on("session_before_compact", async (event, ctx) => {
    try {
      return { compaction: await (await recovery()).compaction(event, ctx, pi) };
    } catch (error) {
      if (!event.signal.aborted)
        tell(
          ctx,
          `No handoff, so Pi compacts in its own way. ${(error as Error).message}`,
          "warning",
        );
    }
  });

  // Pi's own summary may leave out what was ruled out.
  pi.on("session_compact", async ({ fromExtension }, ctx) => {
    const rejected = fromExtension
      ? []
      : (await recovery()).rejectedIn(ctx.sessionManager.getBranch());
    if (rejected.length === 0) return;
    const content = `Hypotheses rejected earlier:\n${bullets(rejected)}`;
    pi.sendMessage({ customType: "rejected", content, display: false }, { triggerTurn: false });
  });

  pi.registerCommand("handoff", {
    description: "Write where the work stands, for another session or person",
    handler: reportingErrors(async (args, ctx) => (await recovery()).handoff(pi, ctx, args)),
  });

  pi.registerCommand("recover", {
    description: "Go back to a tool call that gave evidence, and keep what was learned since",
    handler: reportingErrors(async (args, ctx) => (await recovery()).recover(pi, ctx, args)),
  });

  pi.registerTool({
    name: "search_sessions",
    label: "Search sessions",
    description:
      "Searches this project's past sessions for tool calls, results and messages that hold all the words.",
    parameters: Type.Object({ words: Type.String() }),
    annotations: { readOnlyHint: true },
    prepareArguments: refuseBlank("words"),
    async execute(_id, { words }, signal, _onUpdate, { cwd, sessionManager }) {
      const { searchSessions, sessionFolder, formatMatches } = await recovery();
      const folder =
        sessionManager.getSessionDir() || sessionFolder(cwd, pi.getSettings().sessionDir);
      return reply(formatMatches(await searchSessions({ folder, root: cwd, words, signal })));
    },
  });
}

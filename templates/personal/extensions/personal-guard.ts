// Your personal guard. In every folder it blocks a tool call that would do harm, or asks first, and takes a checkpoint for /undo.
// It reads ../damage-control-rules.yaml, and the nearest .pi/damage-control-rules.yaml at or above the working folder.
// It is not a sandbox. To turn it off: `npx create-harness remove --global`, or delete this file.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { PersonalSession } from "../lib/harness-personal.ts";
import { setSection } from "../lib/harness-shared.ts";

export default function personalGuard(pi: ExtensionAPI) {
  const session = new PersonalSession(pi, {
    loadEngine: () => import("../lib/harness-guard.ts"),
    answers: { once: "Allow once", session: "Allow for this session", no: "No" },
    noDetour:
      "Do not try to reach the same end another way. If it is needed, tell the user and let them decide.",
  });

  // This also offers /guard, /undo and /rewind, unless the project's guard is loaded or the names are taken.
  pi.on("session_start", (_event, ctx) => session.start(ctx));

  pi.on("before_agent_start", (event, ctx) => {
    if (event.systemPromptOptions.sections.guard !== undefined) return;
    return setSection(pi, event, ctx, "guard", session.summary(ctx));
  });

  pi.on("tool_call", async (event, ctx) => {
    const reason = await session.check(event, ctx);
    if (reason) return { block: true, reason: session.explain(reason) };
  });

  session.watchResults();
}

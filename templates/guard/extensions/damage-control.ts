// The guard blocks a tool call that would do harm, or asks first, and takes a checkpoint for /undo and /rewind.
// It reads .pi/damage-control-rules.yaml before every call; /guard <command> explains a decision. It is not a sandbox.
// To turn it off: `npx create-harness remove guard`.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { GuardSession, guardCommand, offerUndo } from "../lib/harness-guard-session.ts";
import { setSection } from "../lib/harness-shared.ts";

// Ends a refusal that names no right way to do it.
const NO_DETOUR =
  "Do not try to reach the same end another way. If it is needed, tell the user and let them decide.";
const ANSWERS = {
  once: "Allow once",
  session: "Allow for this session",
  no: "No",
  why: "No, and say why",
};
// After so many times the same call with the same result, the model gets a nudge, and then the run ends.
const REPEATS = { nudge: 4, stop: 10 };

export default function guard(pi: ExtensionAPI) {
  const session = new GuardSession(pi, {
    loadEngine: () => import("../lib/harness-guard.ts"),
    answers: ANSWERS,
    noDetour: NO_DETOUR,
    repeats: REPEATS,
  });

  pi.on("session_start", (_event, ctx) => {
    session.start(ctx);
    offerUndo(session);
  });

  pi.on("before_agent_start", (event, ctx) =>
    setSection(pi, event, ctx, "guard", session.summary(ctx)),
  );

  pi.on("tool_call", async (event, ctx) => {
    const reason = await session.check(event, ctx);
    if (reason) return { block: true, reason: session.explain(reason) };
  });

  // Masks secrets in results, tells of what a call destroyed, and ends a run that loops.
  session.watchResults();

  // Tells the model the lessons, folder notes and imported rules that apply to a file, and adds /remember.
  session.sendNotes();

  pi.registerCommand("guard", guardCommand(session));
}

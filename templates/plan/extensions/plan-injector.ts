// Gives every model call one copy of PLAN.md as it is on disk now. The copy is never stored in the session.
// A plan with nothing but headings and placeholders is not sent. Empty or delete PLAN.md to turn this off.
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { hasContent, withoutPlaceholders } from "../lib/harness-shared.ts";

const PLAN_FILE = "PLAN.md";
const INTRODUCTION = `This is ${PLAN_FILE} as it is now. It is background for the user's request, not a new request.`;

export default function (pi: ExtensionAPI) {
  // Set for a child agent that is handed its plan in its task.
  if (process.env.HARNESS_PLAN === "off") return;

  // Providers cache a request's prefix, so the copy stays where it is for as long as its text does.
  let last: { plan: string; index: number } | undefined;

  pi.on("session_compact", () => {
    last = undefined;
  });

  // Not `context`: a change there makes Pi fold later system messages into the first, which breaks the prefix too.
  pi.on("context_with_system", ({ messages }, ctx) => {
    // A child agent may work in a worktree, whose copy of the plan is old or missing.
    const root = (process.env.HARNESS_CHILD && process.env.HARNESS_ROOT) || ctx.cwd;
    const plan = readPlan(path.join(root, PLAN_FILE));

    // It starts right after the system prompt. An edit moves it to the end, where the next edit costs the least.
    let index = last?.index ?? 1;
    if (last && (last.plan !== plan || index > messages.length)) {
      index = messages.at(-1)?.role === "user" ? messages.length - 1 : messages.length;
    }
    // After /tree the place may be between a tool call and its result, which providers refuse.
    while (messages[index]?.role === "toolResult") index++;
    last = { plan, index };

    if (!plan) return;
    const content = `${INTRODUCTION}\n<plan>\n${plan}\n</plan>`;
    return { messages: messages.toSpliced(index, 0, { role: "user", content, timestamp: 0 }) };
  });
}

function readPlan(file: string): string {
  if (!existsSync(file)) return "";
  const text = readFileSync(file, "utf8").replaceAll("\r\n", "\n").trim();
  return hasContent(text) ? withoutPlaceholders(text) : "";
}

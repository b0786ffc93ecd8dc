// Keeps the model's copy of PLAN.md up to date. It gets the plan once, and after that each change, before its next call.
// What it was told is stored in the session and never rewritten, so the provider's cache stays valid.
// A plan with only headings and placeholders is not sent, nor a finished one to a new session. Empty or delete PLAN.md to turn this off.
import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import path from "node:path";
import { type ExtensionAPI, generateUnifiedPatch } from "@earendil-works/pi-coding-agent";
import { hasContent, storedEntries, tell, withoutPlaceholders } from "../lib/harness-shared.ts";

const PLAN_FILE = "PLAN.md";
/** Characters. A longer plan is cut. */
const MAX_LENGTH = 20_000;
const ENTRY_TYPE = "for-model:plan";

/** The file as the model should see it, and what was left out of it, if anything. */
interface Plan {
  text: string;
  notice?: string;
}

/** One message to the model, as the session stores it. */
interface Update {
  version: 1;
  /** How many of the conversation's messages come before it. */
  after: number;
  message: string;
  plan: Plan;
}

export default function (pi: ExtensionAPI) {
  // Set for a child agent that is handed its plan in its task.
  if (process.env.HARNESS_PLAN === "off") return;
  const isChild = !!process.env.HARNESS_CHILD;
  let lastSentAt: number | undefined;

  // Not `context`: a change there makes Pi fold later system messages into the first, which breaks the cache.
  pi.on("context_with_system", ({ messages }, ctx) => {
    const updates = storedEntries<Update>(ctx, ENTRY_TYPE);
    // A child agent may work in a worktree, whose copy of the plan is old or missing.
    const root = (isChild && process.env.HARNESS_ROOT) || ctx.cwd;
    const plan = readPlan(path.join(root, PLAN_FILE));
    const isAnotherJob = updates.length === 0 && isFinished(plan);
    const message = isAnotherJob ? undefined : news(plan, updates.at(-1)?.plan);
    const last = messages.at(-1);

    if (message) {
      // A new request of the user's stays last. In a retry it has been sent already.
      const isNewRequest = last?.role === "user" && last.timestamp !== lastSentAt;
      const after = messages.length - (isNewRequest ? 1 : 0);
      const update: Update = { version: 1, after, message, plan };
      pi.appendEntry(ENTRY_TYPE, update);
      updates.push(update);
      if (plan.notice && !isChild) tell(ctx, plan.notice, "warning");
    }
    lastSentAt = last?.timestamp;

    const withPlan = [...messages];
    for (const { after, message } of updates.toReversed()) {
      let index = Math.min(after, messages.length);
      // If another extension has dropped messages, this may be between a tool call and its result.
      while (withPlan[index]?.role === "toolResult") index++;
      withPlan.splice(index, 0, { role: "user", content: message, timestamp: 0 });
    }
    return { messages: withPlan };
  });
}

/** What to tell a model that knows the `earlier` plan. Nothing, if that is still right. */
function news({ text, notice }: Plan, earlier: Plan = { text: "" }): string | undefined {
  if (text === earlier.text && notice === earlier.notice) return;
  const ending = notice ? `\n${notice}` : "";
  if (!text) return `${PLAN_FILE} holds no plan now. Do not act on an earlier copy.${ending}`;

  const whole = `\n<plan>\n${text}\n</plan>${ending}`;
  if (!earlier.text) return `This is ${PLAN_FILE}. It is background, not a new request.${whole}`;
  const patch = generateUnifiedPatch(PLAN_FILE, `${earlier.text}\n`, `${text}\n`, 1);
  if (patch.length > text.length / 2 || notice !== earlier.notice)
    return `${PLAN_FILE} has changed. This replaces every earlier copy. It is not a new request.${whole}`;
  const changes = patch.slice(patch.indexOf("\n@@"));
  return `${PLAN_FILE} has changed. The + lines replace the - lines, and the rest stands. This is not a new request.\n<plan-changes>${changes}</plan-changes>`;
}

function readPlan(file: string): Plan {
  let saved: Buffer | undefined;
  try {
    if (statSync(file).isFile()) saved = readFileSync(file);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT") return { text: "" };
    return { text: "", notice: `${PLAN_FILE} is left out, since it cannot be read (${code}).` };
  }
  if (!saved || !isUtf8(saved) || saved.includes(0))
    return { text: "", notice: `${PLAN_FILE} is left out, since it is not UTF-8 text.` };

  const clean = saved.toString().replace(/\r\n?/g, "\n").trim();
  const text = hasContent(clean) ? withoutPlaceholders(clean) : "";
  if (text.length <= MAX_LENGTH) return { text };
  // At the end of a line if there is one, and never inside a character.
  const start = text.slice(0, MAX_LENGTH).replace(/\n.{0,500}$|[\ud800-\udbff]$/, "");
  return {
    text: start,
    notice: `${PLAN_FILE} is cut at ${MAX_LENGTH} characters. The file has the rest.`,
  };
}

/** It has boxes, and all are ticked. */
function isFinished({ text, notice }: Plan): boolean {
  const boxes: string[] = text.match(/(?<=^\s*(?:[-*+]|\d+[.)]) +)\[[ x]\]/gim) ?? [];
  return !notice && boxes.length > 0 && !boxes.includes("[ ]");
}

// A handoff has six parts. Three are facts from git and the session log, and three are asked of the model.
import type { AgentMessage } from "@earendil-works/pi-agent-core";
import type { Usage } from "@earendil-works/pi-ai";
import {
  convertToLlm,
  type ExtensionAPI,
  type ExtensionContext,
  serializeConversation,
} from "@earendil-works/pi-coding-agent";
import { maskSecrets } from "../../guard/masks/secrets.ts";
import { bullets, fenced, textOf } from "../../shared/text.ts";
import { readGit } from "../shared/read-git.ts";
import { callsIn, type HandoffDetails, rejectedIn, requestsIn } from "./evidence.ts";
import { summaryCall } from "./summary-call.ts";

/** Characters. A handoff is in every later request. */
const MOST_DIFF = 4000;
const MOST_RESULT = 2000;

const GOOD = "Last known good behavior";
export const REJECTED = "Hypothesis rejected";
const NEXT = "Next smallest safe step";

const INSTRUCTIONS = `You write a handoff for whoever continues the conversation above. Do not continue it yourself.
Begin with one paragraph on what the user wants, their constraints, and what has been decided and done.
Then write exactly these three Markdown sections, from evidence in the conversation only:

## ${GOOD}
What was last seen to work, and how it was seen.

## ${REJECTED}
A bullet for each idea that was tried or checked and found wrong, with the evidence. Write "None" if there is none.

## ${NEXT}
One small step that can be undone and that would give new evidence.`;

export interface Account {
  background: string;
  good: string;
  rejected: string[];
  next: string;
  usage?: Usage;
  /** The model that answered. Under a virtual model it is not the selected one. */
  by?: { provider: string; model: string };
}

/** The text under a heading, at any level or in bold. */
export function section(markdown: string, title: string): string | undefined {
  const headings = [...markdown.matchAll(/^(?:#+ *|\*\*)(.*?)[:*\s]*$/gm)].filter(([, text = ""]) =>
    [GOOD, REJECTED, NEXT].some((known) => text.toLowerCase() === known.toLowerCase()),
  );
  const at = headings.findLastIndex(([, text = ""]) => text.toLowerCase() === title.toLowerCase());
  const heading = headings[at];
  return (
    heading && markdown.slice(heading.index + heading[0].length, headings[at + 1]?.index).trim()
  );
}

/** What comes before the first of the six parts, less any title. */
function backgroundOf(answer: string): string {
  const firstPart = new RegExp(
    `^(?:#+ *|\\*\\*)(?:Current diff|Last command run|Result|${GOOD}|${REJECTED}|${NEXT})\\W*$`,
    "im",
  );
  return (answer.split(firstPart)[0] ?? "").replace(/^#+ .*$/gm, "").trim();
}

export function listIn(text: string): string[] {
  const items = text.split(/^\s*(?:[-*]|\d+\.) +/m).map((item) => item.replace(/\s+/g, " ").trim());
  return items.filter((item) => item && !/^none( yet)?\.?$/i.test(item));
}

/** Throws if the model fails, or does not answer in the form. */
export async function askModel(
  pi: ExtensionAPI,
  ctx: ExtensionContext,
  messages: AgentMessage[],
  note: string | undefined,
  signal: AbortSignal,
): Promise<Account> {
  const conversation = `<conversation>\n${serializeConversation(convertToLlm(messages))}\n</conversation>`;
  const content = [conversation, note, INSTRUCTIONS].filter(Boolean).join("\n\n");
  const answer = await summaryCall(pi, ctx, content, signal);
  const { stopReason, errorMessage, usage, provider, model } = answer;
  if (stopReason !== "stop") throw new Error(`The model failed: ${errorMessage ?? stopReason}`);

  const text = textOf(answer.content);
  const [good, rejected, next] = [GOOD, REJECTED, NEXT].map((title) => section(text, title));
  if (!good || !next || rejected === undefined)
    throw new Error("The model's answer did not have the three sections.");
  return {
    background: backgroundOf(text),
    good,
    rejected: listIn(rejected),
    next,
    usage,
    by: { provider, model },
  };
}

export async function writeHandoff(
  ctx: ExtensionContext,
  account: Account,
): Promise<{ summary: string; details: HandoffDetails; usage?: Usage }> {
  const branch = ctx.sessionManager.getBranch();
  const rejected = [...new Set([...rejectedIn(branch), ...account.rejected])];
  const last = callsIn(branch).findLast(({ tool }) => tool === "bash" || tool === "powershell");
  const parts = {
    "Current diff": await currentDiff(ctx.cwd),
    "Last command run": last
      ? fenced(last.label.slice(last.tool.length + 1, MOST_RESULT))
      : "None.",
    Result: last
      ? `It ${last.failed ? "failed" : "succeeded"}.\n\n${fenced(last.result.slice(-MOST_RESULT))}`
      : "None.",
    [GOOD]: account.good,
    [REJECTED]: bullets(rejected) || "None.",
    [NEXT]: account.next,
  };
  const sections = Object.entries(parts).map(([title, text]) => `## ${title}\n\n${text}`);
  return {
    summary: [account.background || requestsIn(branch), ...sections].join("\n\n").trim(),
    details: { version: 1, rejected },
    usage: account.usage,
  };
}

async function currentDiff(cwd: string): Promise<string> {
  const look = (action: string) => readGit({ action }, { cwd });
  const status = await look("status").catch(() => undefined);
  if (status === undefined) return "Unknown: this is not a git repository.";
  // The first line is the branch. Before the first commit there is nothing to compare with.
  const text = maskSecrets(
    `${status.replace(/^## /, "On ")}\n${await look("diff").catch(() => "")}`,
  );
  return fenced(
    text.length > MOST_DIFF ? `${text.slice(0, MOST_DIFF)}\n[Cut. git diff has the rest.]` : text,
  );
}

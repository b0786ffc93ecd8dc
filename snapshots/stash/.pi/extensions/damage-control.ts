// The guard blocks a tool call that would do harm, or asks first, and keeps a copy of uncommitted work for /undo.
// It reads .pi/damage-control-rules.yaml before every call; /guard <command> explains a decision. It is not a sandbox.
// To turn it off: `npx create-harness remove guard`, or delete this file.
import type {
  ExtensionAPI,
  ExtensionContext,
  ToolCallEvent,
  ToolResultEvent,
} from "@earendil-works/pi-coding-agent";
import type { Verdict } from "../lib/harness-guard.ts";
import { type Rules, rulesReader } from "../lib/harness-rules.ts";
import { parseYaml, reportingErrors, tell } from "../lib/harness-shared.ts";

const NO_DETOUR =
  "Do not try to reach the same end another way. If it is needed, tell the user and let them decide.";
const UNDO_COMMAND = "undo";
const ANSWERS = { once: "Allow once", session: "Allow for this session", no: "No" };

/** The answer as the session records it. `nobody` means that there was no one to ask. */
type Answer = keyof typeof ANSWERS | "nobody";

/** A child agent in a worktree is told which project holds the rules. */
const rootOf = (ctx: ExtensionContext) => process.env.HARNESS_ROOT || ctx.cwd;

/** The engine and its shell parser load at the first tool call, so that Pi starts as fast as without them. */
async function loadEngine(ctx: ExtensionContext) {
  const engine = await import("../lib/harness-guard.ts");
  const place = engine.placeAt(ctx.cwd, rootOf(ctx));
  return { engine, place, calls: new engine.Calls(place) };
}

export default function guard(pi: ExtensionAPI) {
  let loading: ReturnType<typeof loadEngine> | undefined;
  let readRules: (() => Rules) | undefined;
  let status: string | undefined;
  const allowed = new Set<string>();
  const warned = new Set<string>();

  function load(ctx: ExtensionContext) {
    loading ??= loadEngine(ctx);
    return loading;
  }

  function warnOnce(ctx: ExtensionContext, message: string) {
    if (!warned.has(message)) ctx.ui.notify(message, "warning");
    warned.add(message);
  }

  function showStatus(ctx: ExtensionContext, text: string) {
    if (text !== status) ctx.ui.setStatus("guard", text);
    status = text;
  }

  function currentRules(ctx: ExtensionContext): Rules {
    readRules ??= rulesReader(rootOf(ctx), parseYaml);
    const rules = readRules();
    showStatus(ctx, rules.problem ? "guard: rules broken, changes blocked" : "guard on");
    if (rules.problem) warnOnce(ctx, rules.problem);
    return rules;
  }

  async function ask(
    { toolName, input }: ToolCallEvent,
    reason: string,
    ctx: ExtensionContext,
  ): Promise<Answer> {
    const subject = subjectOf(toolName, input);
    const key = `${toolName} ${subject} ${reason}`;
    if (allowed.has(key)) return "session";
    if (!ctx.hasUI || process.env.HARNESS_CHILD) return "nobody";
    const question = `The guard asks: ${reason}.\n\n${toolName}: ${clipped(subject)}`;
    const choice = await ctx.ui.select(question, Object.values(ANSWERS), { signal: ctx.signal });
    if (choice === ANSWERS.session) allowed.add(key);
    return choice === ANSWERS.session ? "session" : choice === ANSWERS.once ? "once" : "no";
  }

  function record({ toolCallId, toolName }: ToolCallEvent | ToolResultEvent, outcome: object) {
    pi.appendEntry("guard", { version: 1, toolCallId, tool: toolName, ...outcome });
  }

  /** Gives the reason to refuse the call, if there is one. */
  async function refusal(
    event: ToolCallEvent,
    { decision, reason }: Verdict,
    ctx: ExtensionContext,
  ) {
    if (decision === "allow") return;
    const answer = decision === "ask" ? await ask(event, reason, ctx) : undefined;
    record(event, { decision, reason, answer });
    if (answer === "nobody")
      return `${reason}. That needs the user's yes, and there is nobody to ask`;
    if (answer === "no") return `${reason}. The user was asked and said no`;
    return answer ? undefined : reason;
  }

  async function check(event: ToolCallEvent, ctx: ExtensionContext): Promise<string | undefined> {
    const { engine, place, calls } = await load(ctx);
    const rules = currentRules(ctx);
    const verdict = engine.judgeCall(
      { toolName: event.toolName, input: { ...event.input } },
      rules,
      place,
    );
    const refused = await refusal(event, verdict, ctx);
    const missed = calls.begin(event, refused ? undefined : verdict, rules);
    if (missed.length > 0)
      warnOnce(ctx, `The guard cannot link ${missed.join(", ")}, so it cannot undo a delete.`);
    const notice = calls.noticeOf(event.toolCallId);
    if (notice) ctx.ui.notify(notice, "warning");
    return refused;
  }

  async function inspectResult(event: ToolResultEvent, ctx: ExtensionContext) {
    const { calls } = await load(ctx);
    if (!calls.has(event.toolCallId)) return;
    const content = event.content.map((part) => {
      if (part.type !== "text") return part;
      const text = calls.screen(event, part.text, currentRules(ctx));
      return text === part.text ? part : { ...part, text };
    });

    const reason = calls.restore();
    if (!reason)
      return content.some((part, at) => part !== event.content[at]) ? { content } : undefined;
    ctx.ui.notify(reason, "warning");
    record(event, { decision: "restore", reason });
    const text = `\n${reason} The rules forbid deleting it (noDeletePaths). ${NO_DETOUR}`;
    return { content: [...content, { type: "text" as const, text }], isError: true };
  }

  /** If the engine did not load, no call began. */
  const end = async (id?: string) => (await loading?.catch(() => undefined))?.calls.end(id);

  pi.on("session_start", (_event, ctx) => {
    allowed.clear();
    status = undefined;
    currentRules(ctx);
  });

  pi.on("tool_call", async (event, ctx) => {
    const reason = await check(event, ctx).catch((error) => {
      showStatus(ctx, "guard: failed, tools blocked");
      return `it failed, so nothing may run (${error})`;
    });
    if (reason)
      return {
        block: true,
        reason: `Blocked by the guard: ${reason.replace(/\.$/, "")}. ${NO_DETOUR}`,
      };
  });

  pi.on("tool_result", inspectResult);

  // This also comes for a call that another extension blocked.
  pi.on("tool_execution_end", ({ toolCallId }) => end(toolCallId));
  pi.on("agent_end", () => end());
  pi.on("session_shutdown", () => end());

  // With a second /undo, Pi would run neither. So another extension's, or a prompt of that name, stays.
  pi.on("session_start", () => {
    if (pi.getCommands().some(({ name }) => name === UNDO_COMMAND)) return;
    pi.registerCommand(UNDO_COMMAND, {
      description: "Put back what a tool call destroyed: the newest, an id, or list",
      handler: reportingErrors(async (args, ctx) => {
        const { engine, place } = await load(ctx);
        tell(ctx, await engine.undoCommand(args, ctx, currentRules(ctx), place));
      }),
    });
  });

  pi.registerCommand("guard", {
    description: "What the guard would say to a shell command; runs nothing",
    handler: async (command, ctx) => {
      const rules = currentRules(ctx);
      if (!command.trim())
        return ctx.ui.notify(rules.problem ?? "The guard is on. Try: /guard rm -rf .pi", "info");
      const { engine, place } = await load(ctx);
      const { decision, reason } = engine.judgeCommand(command, rules, place);
      ctx.ui.notify(`${decision}: ${reason}`, "info");
    },
  });
}

function subjectOf(toolName: string, input: object): string {
  const { command, path } = input as Record<string, unknown>;
  const known = ["bash", "powershell"].includes(toolName)
    ? command
    : ["write", "edit"].includes(toolName) && path;
  return typeof known === "string" ? known : JSON.stringify(input);
}

/** Fit for a dialog: short, and with no control characters that could redraw it. */
function clipped(text: string): string {
  const shown = text.split("\n").slice(0, 12).join("\n").slice(0, 800);
  return shown.replace(/[^\P{Cc}\n\t]/gu, "?") + (shown.length < text.length ? " …" : "");
}

// The guard in one Pi: it judges each tool call, asks the user, keeps the record and looks over the results.
import type {
  ExtensionAPI,
  ExtensionContext,
  ToolCallEvent,
  ToolResultEvent,
} from "@earendil-works/pi-coding-agent";
import type * as Engine from "../guard/index.ts";
import type { Place } from "../rules/activity.ts";
import { placeAt } from "../rules/paths.ts";
import { type Rules, rulesReader } from "../rules/rules.ts";
import { hasOpenCalls } from "../rules/state-folder.ts";
import { warnOfOldPi } from "../shared/pi-version.ts";
import { parseYaml } from "../shared/yaml.ts";
import { type Allowances, allowancesOf } from "./allowances.ts";
import { Checkpointing, usersSession } from "./checkpointing.ts";

export interface GuardOptions {
  /** The engine and its shell parser load after Pi has started, so that it starts as fast as without them. */
  loadEngine(): Promise<typeof Engine>;
  /** The words of the dialog's three choices. */
  answers: Record<"once" | "session" | "no", string>;
  /** What the model is told after a refusal. */
  noDetour: string;
}

/** The answer as the session records it. `nobody` means that there was no one to ask. */
type Answer = keyof GuardOptions["answers"] | "nobody";

interface Loaded {
  engine: typeof Engine;
  place: Place;
  calls: Engine.Calls;
  checkpointing: Checkpointing;
}

/** The first checkpoint is taken this long after the session starts, while the user types. */
const WARM_UP_AFTER_MS = 200;
const NO_CHECKPOINT = "ask no checkpoint";

export class GuardSession {
  readonly pi: ExtensionAPI;
  private readonly options: GuardOptions;
  private readonly warned = new Set<string>();
  private loading: Promise<Loaded> | undefined;
  private readRules: (() => Rules) | undefined;
  /** For what happens outside any of Pi's events. */
  private context: ExtensionContext | undefined;
  private status: string | undefined;
  private recovering: Promise<void> | undefined;
  private warmingUp: NodeJS.Timeout | undefined;

  constructor(pi: ExtensionAPI, options: GuardOptions) {
    this.pi = pi;
    this.options = options;
    warnOfOldPi(pi);
    // A Pi that this one starts, such as through the model's shell, inherits this and so knows that it is not the user's.
    process.env.HARNESS_FIRST_PI ??= String(process.pid);
  }

  start(ctx: ExtensionContext): void {
    this.status = undefined;
    this.rules(ctx);
    this.context = ctx;
    process.env.HARNESS_SESSION = usersSession(ctx);
    if (process.env.HARNESS_CHILD || !this.takesCheckpoints(ctx)) return;
    // Once the session has ended, its `ctx` throws. An engine that will not load shows at the first call.
    if (hasOpenCalls(this.placeOf(ctx))) this.recovering = this.recover(ctx).catch(() => {});
    const warmUp = () => this.warmUp(ctx).catch(() => {});
    if (ctx.hasUI) this.warmingUp = setTimeout(warmUp, WARM_UP_AFTER_MS).unref();
  }

  protected takesCheckpoints(_ctx: ExtensionContext): boolean {
    return true;
  }

  /** Tells of what a killed Pi left. */
  protected async recover(ctx: ExtensionContext): Promise<void> {
    const { checkpointing } = await this.load(ctx);
    await checkpointing.checkpoints.recover(this.rules(ctx));
    checkpointing.showNotices(ctx);
  }

  protected async warmUp(ctx: ExtensionContext): Promise<void> {
    await this.recover(ctx);
    const { checkpointing } = await this.load(ctx);
    await checkpointing.checkpoints.warmUp(this.rules(ctx));
    checkpointing.showNotices(ctx);
  }

  /** The folder that holds the rules. A child agent in a worktree is told which that is. */
  protected rootOf(ctx: ExtensionContext): string {
    return process.env.HARNESS_ROOT || ctx.cwd;
  }

  protected placeOf(ctx: ExtensionContext): Place {
    return placeAt(ctx.cwd, this.rootOf(ctx));
  }

  protected rulesForNet(ctx: ExtensionContext): Rules {
    return this.allowances(ctx).lift(this.rules(ctx));
  }

  load(ctx: ExtensionContext): Promise<Loaded> {
    this.loading ??= this.options.loadEngine().then((engine) => {
      const place = this.placeOf(ctx);
      const checkpointing = new Checkpointing(engine, place, ctx);
      return { engine, place, calls: new engine.Calls(place), checkpointing };
    });
    return this.loading;
  }

  /** As they are on disk now. */
  rules(ctx: ExtensionContext): Rules {
    this.readRules ??= rulesReader(this.rootOf(ctx), parseYaml);
    const rules = this.readRules();
    this.showStatus(ctx, rules.problem ? "guard: rules broken, changes blocked" : "guard on");
    if (rules.problem) this.warnOnce(ctx, rules.problem);
    return rules;
  }

  allowances(ctx: ExtensionContext): Allowances {
    return allowancesOf(ctx.sessionManager.getSessionId());
  }

  /** Gives the reason to refuse the call, if there is one. If the guard itself fails, that is one. */
  check(event: ToolCallEvent, ctx: ExtensionContext): Promise<string | undefined> {
    return this.judge(event, ctx).catch((error) => {
      this.showStatus(ctx, "guard: failed, tools blocked");
      return `it failed, so nothing may run (${error})`;
    });
  }

  /** What the model is told of a refusal. */
  explain(reason: string): string {
    return `Blocked by the guard: ${reason.replace(/\.$/, "")}. ${this.options.noDetour}`;
  }

  /** Follows each call that was let through to its end. */
  watchResults(): void {
    this.pi.on("before_agent_start", () => this.recovering);
    this.pi.on("tool_result", (event, ctx) => this.inspectResult(event, ctx));
    // This also comes for a call that another extension blocked.
    this.pi.on("tool_execution_end", ({ toolCallId }, ctx) => this.end(toolCallId, ctx));
    this.pi.on("agent_end", (_event, ctx) => this.end(undefined, ctx));
    this.pi.events.on("harness:child-ended", () => {
      if (this.context) this.tellOfChildren(this.context).catch(() => {});
    });
    this.pi.on("session_shutdown", async (_event, ctx) => {
      clearTimeout(this.warmingUp);
      (await this.loaded())?.checkpointing.checkpoints.stop();
      await this.end(undefined, ctx);
    });
  }

  private async tellOfChildren(ctx: ExtensionContext): Promise<void> {
    if (this.takesCheckpoints(ctx)) (await this.load(ctx)).checkpointing.tellOfChildren(ctx);
  }

  /** Takes closed files' lines out of a search's result, puts back no-delete files, and tells of what else was lost. */
  async inspectResult(event: ToolResultEvent, ctx: ExtensionContext) {
    const { calls, checkpointing } = await this.load(ctx);
    if (!calls.has(event.toolCallId)) return;
    const rules = this.allowances(ctx).lift(this.rules(ctx));
    const content = event.content.map((part) => {
      if (part.type !== "text") return part;
      const text = calls.screen(event, part.text, rules);
      return text === part.text ? part : { ...part, text };
    });
    const isScreened = content.some((part, at) => part !== event.content[at]);

    const lines = [
      ...this.restoreHeldFiles(event, calls, ctx),
      ...(await checkpointing.finish(ctx, event.toolCallId)),
      ...checkpointing.childrensLosses.splice(0),
    ];
    if (lines.length === 0) return isScreened ? { content } : undefined;
    return {
      content: [...content, { type: "text" as const, text: `\n${lines.join("\n")}` }],
      // Pi drops this unless it is given again.
      structuredContent: isScreened ? undefined : event.structuredContent,
    };
  }

  /** Gives what to tell the model. */
  private restoreHeldFiles(event: ToolResultEvent, calls: Engine.Calls, ctx: ExtensionContext) {
    const { toolCallId, toolName: tool } = event;
    const reason = calls.restore(toolCallId);
    for (const notice of calls.netNotices()) ctx.ui.notify(notice, "warning");
    if (!reason) return [];
    ctx.ui.notify(`${reason} If you deleted it yourself, do so again between calls.`, "warning");
    this.record({ toolCallId, tool, decision: "restore", reason });
    // Nothing on disk says who deleted a file. So the call does not fail, and the model is not blamed.
    return [
      `${reason} The rules forbid deleting it (noDeletePaths). If this call did not do that, someone else did: carry on. If it did: ${this.options.noDetour}`,
    ];
  }

  /** Ends one call, or with no id all. */
  async end(id: string | undefined, ctx: ExtensionContext): Promise<void> {
    const loaded = await this.loaded();
    loaded?.calls.end(id);
    await loaded?.checkpointing.finish(ctx, id);
  }

  /** If the engine did not load, no call began. */
  private async loaded(): Promise<Loaded | undefined> {
    return this.loading?.catch(() => undefined);
  }

  record(outcome: object): void {
    this.pi.appendEntry("guard", { version: 1, ...outcome });
  }

  protected warnOnce(ctx: ExtensionContext, message: string): void {
    if (!this.warned.has(message)) ctx.ui.notify(message, "warning");
    this.warned.add(message);
  }

  protected showStatus(ctx: ExtensionContext, text: string): void {
    if (text !== this.status) ctx.ui.setStatus("guard", text);
    this.status = text;
  }

  /** `isFirst`: no other guard takes this call's checkpoint. */
  async ruling(
    event: ToolCallEvent,
    ctx: ExtensionContext,
    isFirst = true,
  ): Promise<Engine.Ruling> {
    const { engine, place, checkpointing } = await this.load(ctx);
    const [rules, allowances] = [this.rules(ctx), this.allowances(ctx)];
    const call = { toolName: event.toolName, input: { ...event.input } };
    const look = async (ruling: Engine.Ruling) =>
      isFirst
        ? checkpointing.outlook(event, ruling, rules, ctx)
        : checkpointing.firstGuardsOutlook(event);
    return engine.judgeWithCheckpoint(call, allowances.lift(rules), place, look, allowances);
  }

  /** Gives the reason to refuse a call that would run without a checkpoint. */
  private async checkpoint(event: ToolCallEvent, ruling: Engine.Ruling, ctx: ExtensionContext) {
    const { checkpointing } = await this.load(ctx);
    const reason = await checkpointing.begin(event, ruling, this.rules(ctx), ctx);
    if (reason && ctx.signal?.aborted) return "the call was cancelled";
    if (!reason || this.allowances(ctx).harms.has(NO_CHECKPOINT)) return undefined;
    return this.refusal(event, { ...ruling, decision: "ask", reason, harms: [NO_CHECKPOINT] }, ctx);
  }

  protected async judge(event: ToolCallEvent, ctx: ExtensionContext): Promise<string | undefined> {
    const { engine, calls, checkpointing } = await this.load(ctx);
    const isFirst = engine.isFirstToKeep(event);
    const ruling = await this.ruling(event, ctx, isFirst);
    let refused = await this.refusal(event, ruling, ctx);
    if (isFirst) refused ??= await this.checkpoint(event, ruling, ctx);
    if (ruling.decision === "ask" && !event.parentToolCallId)
      await checkpointing.checkpoints.lookAgain();

    const missed = calls.begin(event, refused ? undefined : ruling, this.rulesForNet(ctx));
    if (missed.length > 0) {
      this.warnOnce(
        ctx,
        `The guard cannot link ${missed.join(", ")}, so it cannot put back a delete unasked.`,
      );
    }
    for (const notice of calls.netNotices()) ctx.ui.notify(notice, "warning");
    return refused;
  }

  protected async refusal(event: ToolCallEvent, ruling: Engine.Ruling, ctx: ExtensionContext) {
    const { decision, reason, excused } = ruling;
    const call = { toolCallId: event.toolCallId, tool: event.toolName };
    if (decision === "allow") {
      if (excused) this.record({ ...call, ...excused, answer: "session" });
      return;
    }
    const answer = decision === "ask" ? await this.ask(event, ruling, ctx) : undefined;
    this.record({ ...call, decision, reason, answer });
    if (answer === "nobody")
      return `${reason}. That needs the user's yes, and there is nobody to ask`;
    if (answer === "no") return `${reason}. The user was asked and said no`;
    return answer ? undefined : reason;
  }

  private async ask(
    { toolName, input }: ToolCallEvent,
    { reason, harms }: Engine.Ruling,
    ctx: ExtensionContext,
  ): Promise<Answer> {
    if (!ctx.hasUI || process.env.HARNESS_CHILD) return "nobody";
    const { answers } = this.options;
    const question = `The guard asks: ${reason}.\n\n${toolName}: ${clipped(subjectOf(toolName, input))}`;
    const choice = await ctx.ui.select(question, Object.values(answers), { signal: ctx.signal });
    if (choice !== answers.session) return choice === answers.once ? "once" : "no";
    for (const harm of harms) this.allowances(ctx).harms.add(harm);
    return "session";
  }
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

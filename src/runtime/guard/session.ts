// The guard in one Pi: it judges each tool call, asks the user, keeps the record and looks over the results.
import type {
  ExtensionAPI,
  ExtensionContext,
  ToolCallEvent,
  ToolResultEvent,
} from "@earendil-works/pi-coding-agent";
import type { Place } from "../../guard/rules/activity.ts";
import { checkoutOf } from "../../guard/rules/checkout.ts";
import type { Rules } from "../../guard/rules/rules-format.ts";
import { hasOpenCalls } from "../../guard/rules/state-folder.ts";
import { rulesSummary } from "../../guard/rules/summary.ts";
import type * as Engine from "../engine/index.ts";
import { GREETING, type Greeting } from "../project/greeting.ts";
import { hasPersonalRules, type LayeredRules, layersReader } from "../project/layers.ts";
import { guardPlace } from "../project/whereabouts.ts";
import { tell } from "../shared/command.ts";
import { projectRoot } from "../shared/lineage.ts";
import { warnOfOldPi } from "../shared/pi-version.ts";
import { parseYaml } from "../shared/yaml.ts";
import { type Allowances, allowancesOf } from "./allowances.ts";
import { Checkpointing, usersSession } from "./checkpointing.ts";
import { questionOf } from "./dialog.ts";
import { Masking, mapStrings, WRITE_BACK_ADVICE } from "./masking.ts";
import { olderGuardHasYes, suggestPersonalGuard } from "./other-guards.ts";

export interface GuardOptions {
  /** The engine and its shell parser load after Pi has started, so that it starts as fast as without them. */
  loadEngine(): Promise<{ engine: typeof Engine }>;
  /** The words of the dialog's three choices. */
  answers: Record<"once" | "session" | "no", string>;
  /** What the model is told after a refusal. */
  noDetour: string;
  /** Set by the personal guard, where it works in the place of the project's. */
  standIn?: { project?: string; isTrusted: boolean; isBesideOlder: boolean };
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
  private readRules: (() => LayeredRules) | undefined;
  private place: Place | undefined;
  private masking: Masking | undefined;
  /** Whether the personal guard is loaded, so that its rules are a layer. */
  private hasPersonalGuard: boolean;
  /** For what happens outside any of Pi's events. */
  private context: ExtensionContext | undefined;
  private status: string | undefined;
  /** Whether the guard failed at the last call. */
  private hasFailed = false;
  private recovering: Promise<void> | undefined;
  private warmingUp: NodeJS.Timeout | undefined;

  constructor(pi: ExtensionAPI, options: GuardOptions) {
    this.pi = pi;
    this.options = options;
    this.hasPersonalGuard = !!options.standIn;
    warnOfOldPi(pi);
    pi.events.on(GREETING, (data) => {
      const greeting = data as Greeting;
      // A guard that has not started, as after a failure in its extension, cannot lead.
      if (greeting.version !== 1 || greeting.isTaken || !this.context) return;
      greeting.isTaken = true;
      this.hasPersonalGuard = true;
      this.readRules = undefined;
    });
    // A Pi that this one starts, such as through the model's shell, inherits this and so knows that it is not the user's.
    process.env.HARNESS_FIRST_PI ??= String(process.pid);
  }

  start(ctx: ExtensionContext): void {
    this.status = undefined;
    this.context = ctx;
    this.maskingOf(ctx);
    // Parsing the rules would slow Pi's start. They are read with the first checkpoint, or the first prompt.
    this.showStatus(ctx, "guard on");
    process.env.HARNESS_SESSION = usersSession(ctx);
    if (process.env.HARNESS_CHILD || this.options.standIn?.isBesideOlder) return;
    if (!this.options.standIn) suggestPersonalGuard(ctx, this.placeOf(ctx));
    // Once the session has ended, its `ctx` throws. An engine that will not load shows at the first call.
    if (hasOpenCalls(this.placeOf(ctx))) this.recovering = this.recover(ctx).catch(() => {});
    const warmUp = () => this.warmUp(ctx).catch(() => {});
    if (ctx.hasUI) this.warmingUp = setTimeout(warmUp, WARM_UP_AFTER_MS).unref();
  }

  /** Tells of what a killed Pi left. */
  private async recover(ctx: ExtensionContext): Promise<void> {
    const { checkpointing } = await this.load(ctx);
    await checkpointing.checkpoints.recover(this.rules(ctx));
    checkpointing.showNotices(ctx);
  }

  private async warmUp(ctx: ExtensionContext): Promise<void> {
    await this.recover(ctx);
    // A folder that is no project, such as Downloads, is copied only once a call may write there.
    const { standIn } = this.options;
    if (standIn && !standIn.project && !checkoutOf(this.placeOf(ctx).root)) return;
    const { checkpointing } = await this.load(ctx);
    await checkpointing.checkpoints.warmUp(this.rules(ctx));
    checkpointing.showNotices(ctx);
  }

  /** In a subfolder, the personal guard gives a project's extensions the root as `ctx.cwd`. */
  private placeOf({ sessionManager }: ExtensionContext): Place {
    const [cwd, { standIn }] = [sessionManager.getCwd(), this.options];
    this.place ??= guardPlace(cwd, standIn ? standIn.project : projectRoot(cwd), parseYaml);
    return this.place;
  }

  private maskingOf(ctx: ExtensionContext): Masking {
    if (this.masking) return this.masking;
    const rules = () => this.liftedRules(ctx);
    this.masking = new Masking(this.placeOf(ctx), ctx, rules, () => this.allowances(ctx).paths);
    this.masking.watch(this.pi, ctx);
    return this.masking;
  }

  private liftedRules(ctx: ExtensionContext): Rules {
    return this.allowances(ctx).lift(this.rules(ctx));
  }

  load(ctx: ExtensionContext): Promise<Loaded> {
    this.loading ??= this.options.loadEngine().then(({ engine }) => {
      const place = this.placeOf(ctx);
      const checkpointing = new Checkpointing(
        engine,
        place,
        ctx,
        this.options.standIn?.isBesideOlder,
      );
      return { engine, place, calls: new engine.Calls(place), checkpointing };
    });
    return this.loading;
  }

  /** As they are on disk now. */
  rules(ctx: ExtensionContext): Rules {
    this.readRules ??= this.layersReader(ctx);
    const { rules, notice } = this.readRules();
    if (!this.hasFailed)
      this.showStatus(ctx, rules.problem ? "guard: rules broken, changes blocked" : "guard on");
    if (rules.problem) this.warnOnce(ctx, rules.problem);
    if (notice && !this.warned.has(notice)) tell(ctx, notice, "warning");
    if (notice) this.warned.add(notice);
    return rules;
  }

  /** What the model is told of the rules. */
  summary(ctx: ExtensionContext): string {
    return rulesSummary(this.rules(ctx));
  }

  private layersReader(ctx: ExtensionContext): () => LayeredRules {
    const { project, isTrusted } = this.options.standIn ?? { project: true, isTrusted: true };
    const trust = isTrusted ? "trusted" : "untrusted";
    const personal = this.hasPersonalGuard && hasPersonalRules();
    return layersReader(
      this.placeOf(ctx),
      { project: project ? trust : undefined, personal },
      parseYaml,
    );
  }

  allowances(ctx: ExtensionContext): Allowances {
    return allowancesOf(ctx.sessionManager.getSessionId());
  }

  /** Gives the reason to refuse the call, if there is one. If the guard itself fails, that is one. */
  check(event: ToolCallEvent, ctx: ExtensionContext): Promise<string | undefined> {
    this.hasFailed = false;
    return this.judge(event, ctx).catch((error) => {
      this.hasFailed = true;
      this.showStatus(ctx, "guard: failed, tools blocked");
      return `it failed, so nothing may run (${error})`;
    });
  }

  /** What the model is told of a refusal. */
  explain(reason: string): string {
    if (reason.endsWith(WRITE_BACK_ADVICE)) return `Blocked by the guard: ${reason}`;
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
    if (!this.options.standIn?.isBesideOlder)
      (await this.load(ctx)).checkpointing.tellOfChildren(ctx);
  }

  /** Masks a result, puts back no-delete files, and tells of what else was lost. */
  async inspectResult(event: ToolResultEvent, ctx: ExtensionContext) {
    const { content, details, structuredContent } = event;
    const parts = { content, details, structuredContent };
    const loaded = await this.loaded();
    const rules = loaded && this.liftedRules(ctx);
    const screen = (text: string) => (rules ? loaded.calls.screen(event, text, rules) : text);
    const safe = this.maskingOf(ctx).result(event, mapStrings(parts, screen));
    // If this threw, Pi would go on with the result as it was.
    const lines = await this.lossesOf(event, ctx).catch((error) => [
      `The guard failed after this call: ${error}`,
    ]);
    if (lines.length === 0) return safe === parts ? undefined : safe;
    // Pi drops `structuredContent` unless it is given again.
    return {
      ...safe,
      content: [...safe.content, { type: "text" as const, text: `\n${lines.join("\n")}` }],
    };
  }

  private async lossesOf(event: ToolResultEvent, ctx: ExtensionContext): Promise<string[]> {
    const { calls, checkpointing } = await this.load(ctx);
    if (!calls.has(event.toolCallId)) return [];
    return [
      ...this.restoreHeldFiles(event, calls, ctx),
      ...(await checkpointing.finish(ctx, event.toolCallId)),
      ...checkpointing.childrensLosses.splice(0),
    ];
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

  private warnOnce(ctx: ExtensionContext, message: string): void {
    if (!this.warned.has(message)) ctx.ui.notify(message, "warning");
    this.warned.add(message);
  }

  private showStatus(ctx: ExtensionContext, text: string): void {
    if (text !== this.status && !this.options.standIn?.isBesideOlder)
      ctx.ui.setStatus("guard", text);
    this.status = text;
  }

  async ruling(event: ToolCallEvent, ctx: ExtensionContext): Promise<Engine.Ruling> {
    const { engine, place, checkpointing } = await this.load(ctx);
    const [rules, allowances] = [this.rules(ctx), this.allowances(ctx)];
    const { toolName } = event;
    const hints = this.pi.getAllTools().find(({ name }) => name === toolName)?.annotations;
    const destructive = hints?.destructiveHint === true && hints.readOnlyHint !== true;
    const call = { toolName, input: { ...event.input }, destructive };
    const look = (ruling: Engine.Ruling) => checkpointing.outlook(event, ruling, rules, ctx);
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

  private async judge(event: ToolCallEvent, ctx: ExtensionContext): Promise<string | undefined> {
    const { engine, calls, checkpointing } = await this.load(ctx);
    const ruling = await this.ruling(event, ctx);
    let refused = this.writeBack(event, ruling, ctx) ?? (await this.refusal(event, ruling, ctx));
    if (engine.isOursToKeep(event, ruling)) refused ??= await this.checkpoint(event, ruling, ctx);
    if (ruling.decision === "ask" && !event.parentToolCallId)
      await checkpointing.checkpoints.lookAgain();

    const missed = calls.begin(event, refused ? undefined : ruling, this.liftedRules(ctx));
    if (missed.length > 0) {
      this.warnOnce(
        ctx,
        `The guard cannot link ${missed.join(", ")}, so it cannot put back a delete unasked.`,
      );
    }
    for (const notice of calls.netNotices()) ctx.ui.notify(notice, "warning");
    return refused;
  }

  /** Gets the masker ready for a call, and gives the reason to refuse one that holds a mask. */
  private writeBack(event: ToolCallEvent, ruling: Engine.Ruling, ctx: ExtensionContext) {
    const { decision, activity, excused } = ruling;
    if (decision === "block") return undefined;
    const masking = this.maskingOf(ctx);
    masking.before(event, activity, excused?.decision === "block");
    const reason = masking.writeBack(event, activity);
    if (reason)
      this.record({
        toolCallId: event.toolCallId,
        tool: event.toolName,
        decision: "block",
        reason,
      });
    return reason && `${reason}. ${WRITE_BACK_ADVICE}`;
  }

  private async refusal(event: ToolCallEvent, ruling: Engine.Ruling, ctx: ExtensionContext) {
    const { decision, reason, excused } = ruling;
    const call = { toolCallId: event.toolCallId, tool: event.toolName };
    const isBesideOlder = this.options.standIn?.isBesideOlder;
    if (decision !== "block" && isBesideOlder && olderGuardHasYes(event, ctx)) return;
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
    event: ToolCallEvent,
    { reason, harms }: Engine.Ruling,
    ctx: ExtensionContext,
  ): Promise<Answer> {
    if (!ctx.hasUI || process.env.HARNESS_CHILD) return "nobody";
    const { answers } = this.options;
    const question = questionOf(event, reason);
    const choice = await ctx.ui.select(question, Object.values(answers), { signal: ctx.signal });
    if (choice !== answers.session) return choice === answers.once ? "once" : "no";
    for (const harm of harms) this.allowances(ctx).harms.add(harm);
    return "session";
  }
}

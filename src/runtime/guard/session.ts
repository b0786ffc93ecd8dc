// The guard in one Pi. It passes each tool call through the judge, the masks, the user, the checkpoints and the net.

import type {
  ExtensionAPI,
  ExtensionContext,
  ToolCallEvent,
  ToolResultEvent,
} from "@earendil-works/pi-coding-agent";
import type { Activity } from "../../guard/rules/activity.ts";
import { LEAVE_TO_USER } from "../../guard/rules/advice.ts";
import { checkoutOf } from "../../guard/rules/checkout.ts";
import type { Rules } from "../../guard/rules/rules-format.ts";
import { hasOpenCalls } from "../../guard/rules/state-folder.ts";
import { rulesSummary } from "../../guard/rules/summary.ts";
import type * as Engine from "../engine/index.ts";
import { GREETING, type Greeting } from "../project/greeting.ts";
import { BLOCKED } from "../project/phrases.ts";
import { guardPlace } from "../project/whereabouts.ts";
import { offerServices, type Services } from "../shared/guard-link.ts";
import { sendOwnPrompt } from "../shared/own-prompt.ts";
import { warnOfOldPi } from "../shared/pi-version.ts";
import { FILES_CHANGED } from "../shared/seen-changes.ts";
import { wasApproved } from "../shared/session-entries.ts";
import { parseYaml } from "../shared/yaml.ts";
import { ActiveRules, type PersonalGuard } from "./active-rules.ts";
import { allowancesOf } from "./allowances.ts";
import { approveForChild, type Refusal, record, seekApproval } from "./approval.ts";
import { Checkpointing, usersSession } from "./checkpointing.ts";
import type { Answers } from "./dialog.ts";
import { reportHold, restoreHeldFiles } from "./held-files.ts";
import { type Repeats, stopLoops } from "./loops.ts";
import { Masking, mapStrings, WRITE_BACK_ADVICE } from "./masking.ts";
import { offerRemember, watchForNotes } from "./notes.ts";
import { suggestPersonalGuard } from "./other-guards.ts";
import { GuardStatus } from "./status.ts";

export interface GuardOptions {
  /** The engine and its shell parser load after Pi has started, so that it starts as fast as without them. */
  loadEngine(): Promise<{ engine: typeof Engine }>;
  answers: Answers;
  /** What the model is told after a refusal that names no other way. */
  noDetour: string;
  /** When a call that keeps giving the same result gets a nudge, and when it ends the run. */
  repeats?: Repeats;
  /** Set only by the personal guard. */
  personal?: PersonalGuard;
}

interface Loaded {
  engine: typeof Engine;
  calls: Engine.Calls;
  checkpointing: Checkpointing;
}

/** The first checkpoint is taken this long after the session starts, while the user types. */
const WARM_UP_AFTER_MS = 200;
const NO_CHECKPOINT = "ask no checkpoint";

const sentence = (text: string): string => (/[.!?]$/.test(text) ? text : `${text}.`);

export class GuardSession {
  /** @internal */
  readonly pi: ExtensionAPI;
  /** @internal */
  readonly activeRules: ActiveRules;
  /** @internal Hears of each call that the guard lets through. */
  onAllowed: ((id: string, activity: Activity) => void) | undefined;
  private readonly options: GuardOptions;
  private readonly status: GuardStatus;
  private readonly isBesideOlder: boolean;
  /** The reasons that `check` gave which say what to do next. */
  private readonly advised = new Set<string>();
  private loading: Promise<Loaded> | undefined;
  private masking: Masking | undefined;
  /** For what happens outside any of Pi's events. */
  private context: ExtensionContext | undefined;
  private recovering: Promise<void> | undefined;
  private warmingUp: NodeJS.Timeout | undefined;

  constructor(pi: ExtensionAPI, options: GuardOptions) {
    this.pi = pi;
    this.options = options;
    this.isBesideOlder = !!options.personal?.isBesideOlder;
    this.status = new GuardStatus(!this.isBesideOlder);
    this.activeRules = new ActiveRules(options.personal, this.status);
    warnOfOldPi(pi);
    pi.events.on(GREETING, (data) => {
      const greeting = data as Greeting;
      // A guard that has not started, as after a failure in its extension, cannot lead.
      if (greeting.version !== 1 || greeting.isTaken || !this.context) return;
      greeting.isTaken = true;
      this.activeRules.addPersonalLayer();
    });
    offerServices(pi, () => this.context && this.services(this.context));
    // A Pi that this one starts, such as through the model's shell, inherits this and so knows that it is not the user's.
    process.env.HARNESS_FIRST_PI ??= String(process.pid);
  }

  start(ctx: ExtensionContext): void {
    const place = this.activeRules.place(ctx);
    if (!this.context) sendOwnPrompt(this.pi, ctx.sessionManager.getCwd());
    this.context = ctx;
    this.maskingOf(ctx);
    // Parsing the rules would slow Pi's start. They are read with the first checkpoint, or the first prompt.
    this.status.start(ctx);
    process.env.HARNESS_SESSION = usersSession(ctx);
    if (process.env.HARNESS_CHILD || this.isBesideOlder) return;
    const { personal } = this.options;
    if (!personal) suggestPersonalGuard(ctx, place);
    // Once the session has ended, its `ctx` throws. An engine that will not load shows at the first call.
    const prepare = (warmsUp: boolean) =>
      this.load(ctx)
        .then(({ checkpointing }) => checkpointing.prepare(this.rules(ctx), warmsUp, ctx))
        .catch(() => {});
    if (hasOpenCalls(place)) this.recovering = prepare(false);
    // A folder that is no project, such as Downloads, is copied only once a call may write there.
    const isProject = !personal || !!personal.project || !!checkoutOf(place.root);
    if (ctx.hasUI) this.warmingUp = setTimeout(prepare, WARM_UP_AFTER_MS, isProject).unref();
  }

  /** As they are on disk now. */
  rules(ctx: ExtensionContext): Rules {
    return this.activeRules.read(ctx);
  }

  /** What the model is told of the rules. */
  summary(ctx: ExtensionContext): string {
    return rulesSummary(this.rules(ctx));
  }

  /** Gives the reason to refuse the call, if there is one. If the guard itself fails, that is one. */
  async check(event: ToolCallEvent, ctx: ExtensionContext): Promise<string | undefined> {
    this.status.hasFailed = false;
    const refusal = await this.beforeCall(event, ctx).catch((error): Refusal => {
      this.status.hasFailed = true;
      this.status.show(ctx);
      const advice =
        "Stop, and tell the user. If the harness was just updated, they must start Pi again";
      return { reason: `it failed, so nothing may run (${error})`, advice };
    });
    if (!refusal?.advice) return refusal?.reason;
    const reason = `${sentence(refusal.reason)} ${sentence(refusal.advice)}`;
    this.advised.add(reason);
    return reason;
  }

  /** What the model is told of a refusal. */
  explain(reason: string): string {
    if (this.advised.has(reason)) return BLOCKED + reason;
    return `${BLOCKED}${sentence(reason)} ${this.options.noDetour}`;
  }

  /** Follows each call that was let through to its end, and ends a run that loops. */
  watchResults(): void {
    stopLoops(this.pi, this.options.repeats);
    this.pi.on("before_agent_start", () => this.recovering);
    this.pi.on("tool_result", (event, ctx) => this.afterCall(event, ctx));
    // This also comes for a call that another extension blocked.
    this.pi.on("tool_execution_end", ({ toolCallId }, ctx) => this.end(toolCallId, ctx));
    this.pi.on("agent_end", (_event, ctx) => this.end(undefined, ctx));
    this.pi.events.on("harness:child-ended", () => {
      const ctx = this.context;
      if (!ctx || this.isBesideOlder) return;
      this.load(ctx)
        .then(({ checkpointing }) => checkpointing.tellOfChildren(ctx))
        .catch(() => {});
    });
    this.pi.on("session_shutdown", async (_event, ctx) => {
      clearTimeout(this.warmingUp);
      (await this.loaded())?.checkpointing.checkpoints.stop();
      await this.end(undefined, ctx);
    });
  }

  /** Tells the model what the project has written down, where it applies, and offers /remember. */
  sendNotes(): void {
    watchForNotes(this);
    offerRemember(this);
  }

  /** @internal */
  load(ctx: ExtensionContext): Promise<Loaded> {
    this.loading ??= this.options.loadEngine().then(({ engine }) => {
      const place = this.activeRules.place(ctx);
      const checkpointing = new Checkpointing(engine, place, ctx, this.isBesideOlder);
      checkpointing.checkpoints.onChanged = (files) => this.pi.events.emit(FILES_CHANGED, files);
      return { engine, calls: new engine.Calls(place), checkpointing };
    });
    return this.loading;
  }

  /** @internal */
  async ruling(event: ToolCallEvent, ctx: ExtensionContext): Promise<Engine.Ruling> {
    const { engine, checkpointing } = await this.load(ctx);
    const [rules, place, allowances] = [
      this.rules(ctx),
      this.activeRules.place(ctx),
      allowancesOf(ctx),
    ];
    const { toolName } = event;
    const hints = this.pi.getAllTools().find(({ name }) => name === toolName)?.annotations;
    const destructive = hints?.destructiveHint === true && hints.readOnlyHint !== true;
    const call = { toolName, input: { ...event.input }, destructive };
    const preview = (ruling: Engine.Ruling) => checkpointing.preview(event, ruling, rules, ctx);
    return engine.judgeWithCheckpoint(call, allowances.lift(rules), place, preview, allowances);
  }

  /** @internal Ends one call, or with no id all. */
  async end(id: string | undefined, ctx: ExtensionContext): Promise<void> {
    const loaded = await this.loaded();
    loaded?.calls.end(id);
    await loaded?.checkpointing.finish(ctx, id);
  }

  private services(ctx: ExtensionContext): Services {
    return {
      ask: (ask, signal) => approveForChild(this.pi, ask, this.options.answers, ctx, signal),
      changesBy: async (agent, since, cwd) => {
        const place = guardPlace(cwd, this.activeRules.place(ctx).root, parseYaml);
        return (await this.load(ctx)).engine.changesByAgent(agent, since, place);
      },
    };
  }

  private async beforeCall(event: ToolCallEvent, ctx: ExtensionContext) {
    const { engine, calls, checkpointing } = await this.load(ctx);
    const ruling = await this.ruling(event, ctx);
    let refused = this.writeBack(event, ruling, ctx) ?? (await this.approval(event, ruling, ctx));
    if (engine.needsOurCheckpoint(event, ruling))
      refused ??= await this.checkpoint(event, ruling, ctx);
    if (ruling.decision === "ask" && !event.parentToolCallId)
      await checkpointing.checkpoints.retakeSnapshot();
    const missed = calls.begin(event, refused ? undefined : ruling, this.activeRules.lifted(ctx));
    reportHold(calls, missed, this.status, ctx);
    if (!refused) this.onAllowed?.(event.toolCallId, ruling.activity);
    return refused;
  }

  /** Gets the masker ready for a call, and gives the reason to refuse one that holds a mask. */
  private writeBack(event: ToolCallEvent, ruling: Engine.Ruling, ctx: ExtensionContext) {
    const { decision, activity, excused } = ruling;
    if (decision === "block") return undefined;
    const masking = this.maskingOf(ctx);
    masking.before(event, activity, excused?.decision === "block");
    const reason = masking.writeBack(event, activity);
    if (reason) record(this.pi, { decision: "block", reason }, event);
    return reason ? { reason, advice: WRITE_BACK_ADVICE } : undefined;
  }

  private async approval(event: ToolCallEvent, ruling: Engine.Ruling, ctx: ExtensionContext) {
    // A guard of release 0.2 or before does not take the greeting, and judges first.
    if (ruling.decision !== "block" && this.isBesideOlder && wasApproved(event, ctx)) return;
    return seekApproval(this.pi, event, ruling, this.options.answers, ctx);
  }

  /** Gives the reason to refuse a call that would run without a checkpoint. */
  private async checkpoint(event: ToolCallEvent, ruling: Engine.Ruling, ctx: ExtensionContext) {
    const { checkpointing } = await this.load(ctx);
    const reason = await checkpointing.begin(event, ruling, this.rules(ctx), ctx);
    if (reason && ctx.signal?.aborted) return { reason: "the call was cancelled" };
    if (!reason || allowancesOf(ctx).harms.has(NO_CHECKPOINT)) return undefined;
    return this.approval(
      event,
      { ...ruling, decision: "ask", reason, advice: LEAVE_TO_USER, harms: [NO_CHECKPOINT] },
      ctx,
    );
  }

  /** Masks a result, puts back no-delete files, and tells of what else was lost. */
  private async afterCall(event: ToolResultEvent, ctx: ExtensionContext) {
    const { content, details, structuredContent } = event;
    const parts = { content, details, structuredContent };
    const loaded = await this.loaded();
    const rules = loaded && this.activeRules.lifted(ctx);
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
    const restored = restoreHeldFiles(this.pi, calls, event, ctx);
    return [
      ...(restored ? [`${restored} If it did: ${this.options.noDetour}`] : []),
      ...(await checkpointing.finish(ctx, event.toolCallId)),
      ...checkpointing.childrensLosses.splice(0),
    ];
  }

  /** If the engine did not load, no call began. */
  private async loaded(): Promise<Loaded | undefined> {
    return this.loading?.catch(() => undefined);
  }

  private maskingOf(ctx: ExtensionContext): Masking {
    if (this.masking) return this.masking;
    const { activeRules } = this;
    this.masking = new Masking(activeRules.place(ctx), ctx, () => activeRules.lifted(ctx));
    this.masking.watch(this.pi, ctx);
    return this.masking;
  }
}

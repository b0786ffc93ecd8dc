// The personal guard in one Pi. Where the project's own guard is loaded, that one leads and this one only adds its rules.
import type {
  ExtensionAPI,
  ExtensionContext,
  ToolCallEvent,
} from "@earendil-works/pi-coding-agent";
import type { Verdict } from "../guard/judge.ts";
import { guardCommand, offerUndo } from "../guard-session/commands.ts";
import { GuardSession } from "../guard-session/session.ts";
import type { Place } from "../rules/activity.ts";
import { checkoutOf } from "../rules/checkout.ts";
import type { Rules } from "../rules/rules.ts";
import { rulesSummary } from "../rules/summary.ts";
import { tell } from "../shared/command.ts";
import { child, lstat } from "../shared/disk.ts";
import { parseYaml } from "../shared/yaml.ts";
import { type Layers, layersReader, type Standing } from "./layers.ts";
import { mapPathLists } from "./project-rules.ts";
import { isTrustedOnRecord, personalPlace } from "./whereabouts.ts";

/** What a guard records of a call. */
interface Recorded {
  toolCallId?: string;
  decision?: string;
  reason?: string;
  answer?: string;
}

interface Situation {
  place: Place;
  standing: Standing;
  read(): Layers;
}

export class PersonalSession extends GuardSession {
  private situation: Situation | undefined;
  private noticed: string | undefined;
  private netted: { from: Rules; globs: string[] } | undefined;

  override start(ctx: ExtensionContext): void {
    super.start(ctx);
    if (this.isSecond(ctx)) return;
    const isTaken = this.pi.getCommands().some(({ name }) => /^guard(:\d+)?$/.test(name));
    if (!isTaken) this.pi.registerCommand("guard", guardCommand(this));
    offerUndo(this);
  }

  override rules(ctx: ExtensionContext): Rules {
    const { rules, notice } = this.situationOf(ctx).read();
    this.showStatus(ctx, rules.problem ? "guard: rules broken, changes blocked" : "guard on");
    if (rules.problem) this.warnOnce(ctx, rules.problem);
    if (notice && notice !== this.noticed) tell(ctx, notice, "warning");
    this.noticed = notice;
    return rules;
  }

  /** The guarded paths, for the model. A sentence that a stranger wrote as a path is left out. */
  summary(ctx: ExtensionContext): string {
    const plain = (globs: string[]) => [...new Set(globs)].filter((glob) => !/^!?\/|\s/.test(glob));
    return rulesSummary(mapPathLists(this.rules(ctx), plain));
  }

  /** A folder that is no project, such as Downloads, is copied only once a call may write there. */
  protected override async warmUp(ctx: ExtensionContext): Promise<void> {
    await (checkoutOf(this.placeOf(ctx).root) ? super.warmUp(ctx) : this.recover(ctx));
  }

  protected override takesCheckpoints(ctx: ExtensionContext): boolean {
    return !this.isSecond(ctx);
  }

  protected override placeOf(ctx: ExtensionContext): Place {
    return this.situationOf(ctx).place;
  }

  protected override showStatus(ctx: ExtensionContext, text: string): void {
    if (!this.isSecond(ctx)) super.showStatus(ctx, text);
  }

  /** The net of the project's guard holds the project's files, so this one leaves them alone. */
  protected override rulesForNet(ctx: ExtensionContext): Rules {
    const rules = super.rulesForNet(ctx);
    const { project, rules: from } = this.situationOf(ctx).read();
    if (!project || !this.isSecond(ctx)) return rules;
    const theirs = project.noDeletePaths.map((glob) => glob.replace(/^!?/, "!"));
    const globs = [...rules.noDeletePaths, ...theirs];
    // The net looks through the whole project whenever it is given a new list.
    if (this.netted?.from !== from || this.netted.globs.length !== globs.length)
      this.netted = { from, globs };
    return { ...rules, noDeletePaths: this.netted.globs };
  }

  protected override async judge(event: ToolCallEvent, ctx: ExtensionContext) {
    if (this.isSecond(ctx) && this.allowances(ctx).typed.length > 0)
      await this.adoptYes(event, ctx);
    return super.judge(event, ctx);
  }

  protected override async refusal(event: ToolCallEvent, ruling: Verdict, ctx: ExtensionContext) {
    const needsYes = ruling.decision === "allow" ? ruling.excused : ruling.decision === "ask";
    if (needsYes && this.isSecond(ctx) && yesTo(event, ctx)) return;
    return super.refusal(event, ruling, ctx);
  }

  /** A block that the user lifted in the project's guard is lifted here too, though another line of rules names it. */
  private async adoptYes(event: ToolCallEvent, ctx: ExtensionContext): Promise<void> {
    const yes = yesTo(event, ctx);
    if (yes?.decision !== "block") return;
    const { engine, place } = await this.load(ctx);
    const allowances = this.allowances(ctx);
    const call = { toolName: event.toolName, input: { ...event.input } };
    const ruling = engine.judgeCall(call, allowances.lift(this.rules(ctx)), place, allowances);
    const withoutRule = (reason = "") => reason.replace(/ \(\w+: .*/s, "");
    if (withoutRule(ruling.reason) !== withoutRule(yes.reason)) return;
    for (const harm of ruling.harms.slice(-1)) allowances.harms.add(harm);
  }

  private isSecond(ctx: ExtensionContext): boolean {
    return this.situationOf(ctx).standing === "guarded";
  }

  private situationOf(ctx: ExtensionContext): Situation {
    if (this.situation) return this.situation;
    const place = personalPlace(ctx.cwd, process.env.HARNESS_CHILD && process.env.HARNESS_ROOT);
    const trust = isTrusted(place, ctx) ? "trusted" : "untrusted";
    const standing = hasProjectGuard(this.pi) ? "guarded" : trust;
    this.situation = { place, standing, read: layersReader(place, standing, parseYaml) };
    return this.situation;
  }
}

/** Every release's guard has a /guard command. */
function hasProjectGuard(pi: ExtensionAPI): boolean {
  return pi
    .getCommands()
    .filter(({ name, source }) => source === "extension" && /^guard(:\d+)?$/.test(name))
    .some(
      ({ description, sourceInfo }) =>
        sourceInfo.scope !== "user" &&
        (description?.startsWith("What the guard would say") ||
          sourceInfo.path.endsWith("damage-control.ts")),
    );
}

/** Pi calls a folder trusted, unasked, if it holds nothing to load. So its word counts only where it had to ask. */
function isTrusted({ root, cwd }: Place, ctx: ExtensionContext): boolean {
  const hadToAsk = [".pi/extensions", ".pi/settings.json"].some((name) => lstat(child(cwd, name)));
  return ctx.isProjectTrusted() && ((hadToAsk && root === cwd) || isTrustedOnRecord(root));
}

/** The yes that the project's guard has just recorded for this call. Some providers use an id again in a later turn. */
function yesTo({ toolCallId }: ToolCallEvent, ctx: ExtensionContext): Recorded | undefined {
  const entries = ctx.sessionManager.getBranch();
  const turn = entries.findLastIndex(
    (entry) => entry.type === "message" && entry.message.role === "assistant",
  );
  return entries
    .slice(turn + 1)
    .flatMap((entry) =>
      entry.type === "custom" && entry.customType === "guard" ? [entry.data as Recorded] : [],
    )
    .find((data) => data.toolCallId === toolCallId && /^(once|session)$/.test(data.answer ?? ""));
}

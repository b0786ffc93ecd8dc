// The guard's checkpoints in one Pi: when they are taken, and who is told of what they show.
import type { ExtensionContext, ToolCallEvent } from "@earendil-works/pi-coding-agent";
import type { Place } from "../../guard/rules/activity.ts";
import type { Rules } from "../../guard/rules/rules-format.ts";
import { real, resolve } from "../../shared/disk.ts";
import type * as Engine from "../engine/index.ts";
import { tell } from "../shared/command.ts";

/** A snapshot that takes longer than this is shown in the footer. */
const NOTICEABLE_MS = 1000;

/** The engine may load only after a child has ended. */
const LOADED_AT = Date.now();

/** A child's calls count as those of the user's session. */
export const usersSession = (ctx: ExtensionContext): string =>
  (process.env.HARNESS_CHILD && process.env.HARNESS_SESSION) || ctx.sessionManager.getSessionId();

export class Checkpointing {
  readonly checkpoints: Engine.Checkpoints;
  /** For the model, with the next result. */
  readonly childrensLosses: string[] = [];
  private readonly engine: typeof Engine;
  private readonly undoCommand: string;

  constructor(engine: typeof Engine, place: Place, ctx: ExtensionContext, isBesideOlder: boolean) {
    this.engine = engine;
    // An older guard's /undo knows only its own copies.
    this.undoCommand = isBesideOlder ? "npx create-harness undo" : "/undo";
    const folder = ctx.sessionManager.getSessionDir();
    const sessionFolders = folder ? [real(resolve(folder))] : [];
    this.checkpoints = new engine.Checkpoints(place, usersSession(ctx), sessionFolders);
  }

  /** Tells of what a killed Pi left. With `warmsUp`, it then takes the first snapshot. */
  async prepare(rules: Rules, warmsUp: boolean, ctx: ExtensionContext): Promise<void> {
    await this.checkpoints.recover(rules);
    this.showNotices(ctx);
    if (warmsUp) await this.checkpoints.warmUp(rules);
    this.showNotices(ctx);
  }

  /** Undefined if no snapshot can be taken. `begin` then says why. */
  async preview(event: ToolCallEvent, ruling: Engine.Ruling, rules: Rules, ctx: ExtensionContext) {
    const call = this.engine.checkpointCall(event, ruling);
    const pending = this.checkpoints.preview(call, rules, ctx.signal);
    return whileShown(pending, ctx).catch(() => undefined);
  }

  /** Gives the reason, if no checkpoint could be taken. */
  async begin(event: ToolCallEvent, ruling: Engine.Ruling, rules: Rules, ctx: ExtensionContext) {
    try {
      const call = this.engine.checkpointCall(event, ruling);
      await whileShown(this.checkpoints.begin(call, rules, ctx.signal), ctx);
      return undefined;
    } catch (error) {
      const { message } = error as Error;
      return `no checkpoint can be taken, so this could not be undone (${message}). Make room there, or set XDG_STATE_HOME to another folder`;
    } finally {
      this.showNotices(ctx);
    }
  }

  /** Ends one call, or with no id all. Tells the user of any loss, and gives the same lines for the model. */
  async finish(ctx: ExtensionContext, id?: string): Promise<string[]> {
    const notice = (await this.checkpoints.finish(id))?.replace(/\/undo(?= \d)/g, this.undoCommand);
    if (notice) tell(ctx, notice, "warning");
    return notice ? [notice] : [];
  }

  /** A child has no screen, so its parent tells of its losses. */
  tellOfChildren(ctx: ExtensionContext): void {
    const notices = process.env.HARNESS_CHILD ? [] : this.checkpoints.childrensNotices(LOADED_AT);
    for (const notice of notices) tell(ctx, notice, "warning");
    this.childrensLosses.push(...notices);
  }

  private showNotices(ctx: ExtensionContext): void {
    for (const notice of this.checkpoints.notices.splice(0)) tell(ctx, notice, "warning");
  }
}

async function whileShown<Result>(work: Promise<Result>, ctx: ExtensionContext): Promise<Result> {
  let isShown = false;
  const timer = setTimeout(() => {
    isShown = true;
    ctx.ui.setStatus("checkpoint", "taking a checkpoint");
  }, NOTICEABLE_MS);
  try {
    return await work;
  } finally {
    clearTimeout(timer);
    if (isShown) ctx.ui.setStatus("checkpoint", undefined);
  }
}

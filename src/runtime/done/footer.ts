// The checks' item in the footer. It shows a result only while the files are those that were checked.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { dueAmong, hasFailed, namesOf, type Result } from "./results.ts";

/** An editor, /undo or a `!` command changes files with no event. So once a check has run, they are looked at. */
const LOOK_EVERY_MS = 2000;
/** In a large project the wait grows, to this many times what a look takes. */
const WAIT_PER_LOOK = 30;

export class Footer {
  private readonly results: Result[];
  private text: string | undefined;
  private timer: NodeJS.Timeout | undefined;
  /** Counts what was shown, so that a slow look never replaces something newer. */
  private shown = 0;

  constructor(results: Result[]) {
    this.results = results;
  }

  get showsResult(): boolean {
    return /^checks (passed|failed)/.test(this.text ?? "");
  }

  /** Shows a text that stands until the next one. */
  set(text: string | undefined, ctx: ExtensionContext): void {
    this.stop();
    if (text !== this.text) ctx.ui.setStatus("done", text);
    this.text = text;
  }

  /** Shows what holds for the files as they are now. */
  async refresh(ctx: ExtensionContext): Promise<void> {
    const [shown, start] = [this.shown, Date.now()];
    const due = await dueAmong(this.results, ctx);
    if (shown !== this.shown) return;
    const failed = this.results.filter((result) => hasFailed(result) && !due.includes(result));
    if (failed.length > 0) this.set(`checks failed: ${namesOf(failed)}`, ctx);
    else if (due.length > 0) this.set("not checked", ctx);
    else this.set(this.results.some(({ outcome }) => outcome) ? "checks passed" : undefined, ctx);
    if (!ctx.hasUI || !this.results.some(({ outcome }) => outcome)) return;
    const wait = Math.max(LOOK_EVERY_MS, WAIT_PER_LOOK * (Date.now() - start));
    // Once the session has ended, its `ctx` throws.
    this.timer = setTimeout(() => this.refresh(ctx).catch(() => {}), wait).unref();
  }

  stop(): void {
    this.shown++;
    clearTimeout(this.timer);
  }
}

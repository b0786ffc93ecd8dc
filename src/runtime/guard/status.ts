// The guard's text in the footer, and the warnings that it gives only once.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";

export class GuardStatus {
  /** Whether the guard failed at the last call. */
  hasFailed = false;
  private shown: string | undefined;
  private readonly warned = new Set<string>();
  private readonly hasFooter: boolean;

  constructor(hasFooter: boolean) {
    this.hasFooter = hasFooter;
  }

  /** A session starts with an empty footer. */
  start(ctx: ExtensionContext): void {
    this.shown = undefined;
    this.show(ctx);
  }

  show(ctx: ExtensionContext, areRulesBroken = false): void {
    const working = areRulesBroken ? "guard: rules broken, changes blocked" : "guard on";
    const text = this.hasFailed ? "guard: failed, tools blocked" : working;
    if (text !== this.shown && this.hasFooter) ctx.ui.setStatus("guard", text);
    this.shown = text;
  }

  /** True the first time that it is asked about a warning. */
  isNew(warning: string): boolean {
    return !this.warned.has(warning) && !!this.warned.add(warning);
  }
}

// Runs the checks of one session, and keeps their results and the footer in step with the files.
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type CheckResult, runCheck } from "../shared/check.ts";
import { excerpt } from "../shared/excerpt.ts";
import type { Baseline } from "./baseline.ts";
import { Footer } from "./footer.ts";
import { type Check, type Failed, filesNow, type Result } from "./results.ts";
import { compare, type Sign, signatureOf, signsIn } from "./signature.ts";
import { isOff, setAsideIn, store } from "./stored.ts";

export class Checks {
  readonly results: Result[];
  readonly footer: Footer;
  isWatching = false;
  private readonly pi: ExtensionAPI;
  private readonly timeoutSeconds: number;
  private isRunning = false;
  private readonly askedAbout = new Set<string>();

  constructor(pi: ExtensionAPI, checks: Record<string, Check>, timeoutSeconds: number) {
    this.pi = pi;
    this.timeoutSeconds = timeoutSeconds;
    this.results = Object.entries(checks).map(([name, check]) =>
      typeof check === "string"
        ? { name, command: check }
        : { name, command: check.run, paths: check.paths },
    );
    this.footer = new Footer(this.results);
  }

  /** Until a check has run, the first files given here are what a change is told from. */
  watchFrom(files: Promise<Baseline>): void {
    if (!this.isWatching) for (const result of this.results) result.files = files;
    this.isWatching = true;
  }

  async show(ctx: ExtensionContext): Promise<void> {
    if (this.isRunning) return;
    if (isOff(ctx)) this.footer.set("checks off", ctx);
    else if (this.isWatching) await this.footer.refresh(ctx);
    else this.footer.set(undefined, ctx);
  }

  /** Runs all that are due, so that one retry can fix every failure. */
  async run(due: Result[], ctx: ExtensionContext, signal?: AbortSignal): Promise<void> {
    const options = { cwd: ctx.cwd, signal, timeoutSeconds: this.timeoutSeconds };
    for (const result of due) Object.assign(result, { files: undefined, outcome: undefined });
    this.isWatching = this.isRunning = true;
    try {
      for (const result of due) {
        this.footer.set(`checking ${result.name}`, ctx);
        const ran = await runCheck(result.command, {
          ...options,
          settings: this.pi.getSettings(),
        });
        if (signal?.aborted) return this.footer.set("checks cancelled", ctx);
        this.record(result, ran.ok ? undefined : ran, ctx);
      }
    } catch (error) {
      this.footer.set("checks could not run", ctx);
      throw error;
    } finally {
      this.isRunning = false;
    }
    // Taken anew for all, so that what the checks write calls for no check.
    const files = filesNow(ctx);
    for (const result of this.results) result.files = files;
    await this.show(ctx);
  }

  /** `failure` is absent if it passed. What has stopped failing is no longer set aside, so it is new if it fails again. */
  record(result: Result, failure: CheckResult | undefined, ctx: ExtensionContext): void {
    const earlier = setAsideIn(result.name, ctx);
    const whole = failure?.whole ?? "";
    const signs = failure ? signsIn(whole) : [];
    const { old, fresh } = compare(signs, earlier);
    if (old.length < Object.values(earlier).reduce((sum, count) => sum + count, 0))
      this.storeSetAside(result, old);
    if (fresh.length === 0) this.askedAbout.delete(result.name);
    if (failure === undefined) result.outcome = "passed";
    else {
      // Every failure shares its last line, which says how the command ended.
      const isPartly = old.filter(({ line }) => line).length > 1;
      const novelty = fresh.length === 0 ? "known" : isPartly ? "partly" : "new";
      const first = isPartly ? fresh.flatMap(({ line }) => line || []) : [];
      const output = first.length > 0 ? excerpt(whole, first) : failure.output;
      result.outcome = { output, signs, novelty, fresh: first };
    }
  }

  /** A model that stops to ask something may still mean to fix the failure. So it is sent once more. */
  setAside(failed: Failed, hasAsked = false): void {
    if (hasAsked && !this.askedAbout.has(failed.name)) return void this.askedAbout.add(failed.name);
    this.askedAbout.delete(failed.name);
    failed.outcome.novelty = "known";
    this.storeSetAside(failed, failed.outcome.signs);
  }

  private storeSetAside({ name }: Result, signs: Sign[]): void {
    store(this.pi, { setAside: { check: name, signature: signatureOf(signs) } });
  }
}

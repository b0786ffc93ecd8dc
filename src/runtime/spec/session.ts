// The signature, the gate's switch and the widget. All are rebuilt from the branch, so they follow resume and /fork.
// Only the user's answer to a dialog signs. No file does, so nothing that the model writes can.
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { changedFiles } from "../../shared/changed-files.ts";
import { attempt } from "../../shared/disk.ts";
import { counted } from "../../shared/text.ts";
import { depth, projectRoot } from "../shared/lineage.ts";
import { dataIn } from "../shared/session-entries.ts";
import type { ChildResult } from "../team/runner.ts";
import { type Memo, remember } from "./memory.ts";
import { currentSpec, type Stored } from "./store.ts";

/** The session entry `spec`, stored whole at each change. */
interface State {
  version: 1;
  gate: boolean;
  /** The hash of the spec that was signed. "none": a plan was approved while there was no spec. */
  signed?: string;
  /** A plan's approval opens the gate, but the user has not seen the spec's checks. */
  by?: "user" | "plan";
  /** What git showed as changed at signing, and so is not this work's doing. */
  dirty?: string[];
}

const UNSIGNED: State = { version: 1, gate: true };

export class Session {
  readonly pi: ExtensionAPI;
  root = projectRoot(process.cwd());
  state = UNSIGNED;
  private ctx: ExtensionContext | undefined;

  constructor(pi: ExtensionAPI) {
    this.pi = pi;
    pi.on("session_start", (_event, ctx) => this.restore(ctx));
    pi.on("session_tree", (_event, ctx) => this.restore(ctx));
    pi.on("turn_end", () => this.draw());
    pi.events.on("harness:plan-approved", () => this.sign(this.stored(), "plan"));
    pi.events.on("harness:child", (data) => {
      const { ok, node, text, verdict } = data as ChildResult;
      const failed = verdict?.criteria.filter(({ pass }) => !pass).map(({ claim }) => claim) ?? [];
      if (verdict)
        this.remember(
          "verdict",
          verdict.verdict,
          [node, ...failed, verdict.feedback].filter(Boolean).join("; "),
        );
      else if (!ok) this.remember("child-failure", undefined, text);
    });
  }

  /** The current spec. One that cannot be read counts as none here; the gate says why. */
  stored(): Stored | undefined {
    return attempt(() => currentSpec(this.root));
  }

  isSigned(stored: Stored | undefined): boolean {
    return this.state.signed === (stored?.hash ?? "none");
  }

  /** `stored` is what the user was shown, which may no longer be what is on disk. */
  async sign(stored: Stored | undefined, by: "user" | "plan"): Promise<void> {
    if (by === "plan" && this.isSigned(stored)) return;
    this.save({ signed: stored?.hash ?? "none", by });
    this.remember("signature", by, stored?.spec.intent ?? "A plan was approved, with no spec.");
    this.save({ dirty: (await changedFiles(this.root)).map(({ file }) => file) });
  }

  save(change: Partial<State>): void {
    this.adopt({ ...this.state, ...change });
    this.pi.appendEntry("spec", this.state);
  }

  remember(type: Memo["type"], kind: string | undefined, text: string): void {
    remember(this.root, { type, kind, text, spec: this.stored()?.spec.number ?? 0 });
  }

  summary(): string {
    const stored = this.stored();
    const by = this.isSigned(stored) ? this.state.by : undefined;
    const name = stored
      ? `spec ${stored.spec.number} ${by === "user" ? "signed" : "unsigned"}`
      : "no spec";
    const spec = by === "plan" ? `${name} · plan approved` : name;
    const turns = (this.ctx?.sessionManager.getBranch() ?? []).flatMap((entry) =>
      entry.type === "message" && entry.message.role === "assistant" ? entry.message : [],
    );
    const tokens = turns.reduce((sum, { usage }) => sum + (usage?.totalTokens ?? 0), 0);
    return [
      spec,
      ...(this.state.gate ? [] : ["gate off"]),
      counted(turns.length, "turn"),
      `${(tokens / 1000).toFixed(1)}k tokens`,
    ].join(" · ");
  }

  draw(): void {
    this.ctx?.ui.setWidget("spec", [this.summary()]);
  }

  private adopt(state: State): void {
    this.state = state;
    // Children inherit the environment, and with it the signature.
    process.env.HARNESS_SPEC = JSON.stringify({ ...state, dirty: undefined });
    this.draw();
  }

  private restore(ctx: ExtensionContext): void {
    this.ctx = ctx;
    this.root = projectRoot(ctx.cwd);
    const inherited: State =
      depth > 0 ? { ...UNSIGNED, ...JSON.parse(process.env.HARNESS_SPEC ?? "{}") } : UNSIGNED;
    this.adopt(dataIn<State>(ctx.sessionManager.getBranch(), "spec").at(-1) ?? inherited);
  }
}

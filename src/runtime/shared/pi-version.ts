// The Pi releases that this harness runs on, and the differences among them that it has to bridge.
import {
  type ExtensionAPI,
  type ExtensionContext,
  type SessionManager,
  VERSION,
} from "@earendil-works/pi-coding-agent";
import { runningPi, tooOld } from "../project/oldest-pi.ts";
import { tellOnce } from "./command.ts";

runningPi.version = VERSION;

/** One line that says which Pi is needed, if this one is older. */
export const oldPiNotice = tooOld(VERSION);

/** Several extensions call this, and the first to start says it. */
export function warnOfOldPi(pi: ExtensionAPI): void {
  if (oldPiNotice) pi.on("session_start", (_event, ctx) => tellOnce(ctx, oldPiNotice));
}

export type Spending = Parameters<ExtensionAPI["appendUsage"]>[0];

/** Adds to the session's cost. Before Pi 1.8 only the session manager can. */
export function appendUsage(pi: ExtensionAPI, ctx: ExtensionContext, spending: Spending): void {
  const { kind, provider, model, usage, note } = spending;
  if (pi.appendUsage) pi.appendUsage(spending);
  else (ctx.sessionManager as SessionManager).appendUsage(kind, provider, model, usage, note);
}

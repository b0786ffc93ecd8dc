// What a session remembers of its checks, also after a resume.
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { personalSettings } from "../shared/personal-settings.ts";
import { dataIn } from "../shared/session-entries.ts";
import type { Signature } from "./signature.ts";

const ENTRY_TYPE = "done-state";

/** Each entry holds one change. */
interface Stored {
  version: 1;
  /** From `/done on` or `/done off`. */
  mode?: "on" | "off";
  /** A check's name, and what the model has left failing in it. */
  setAside?: { check: string; signature: Signature };
}

const entriesOf = (ctx: ExtensionContext): Stored[] =>
  dataIn<Stored | undefined>(ctx.sessionManager.getBranch(), ENTRY_TYPE).flatMap((stored) =>
    stored?.version === 1 ? stored : [],
  );

export const store = (pi: ExtensionAPI, change: Omit<Stored, "version">): void =>
  pi.appendEntry(ENTRY_TYPE, { version: 1, ...change });

export const isOff = (ctx: ExtensionContext): boolean =>
  (entriesOf(ctx).findLast(({ mode }) => mode)?.mode ?? personalSettings(ctx).done) === "off";

export const setAsideIn = (check: string, ctx: ExtensionContext): Signature =>
  entriesOf(ctx).findLast(({ setAside }) => setAside?.check === check)?.setAside?.signature ?? {};

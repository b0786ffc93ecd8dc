// What the runner of children asks of the guard in the same Pi. They are in different extensions, so it goes over Pi's event bus.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { AgentsChange } from "../../guard/checkpoints/agents-work.ts";
import { attempt } from "../../shared/disk.ts";

/** A call that needs the user's yes. */
export interface Ask {
  reason: string;
  call: string;
  harms: string[];
  /** For a child's call: the agents from the user's own Pi down to it, and its task. */
  child?: { agents: string[]; task: string };
}

export interface Reply {
  answer: "once" | "session" | "no" | "nobody";
  /** The user's reason for a no. */
  why?: string;
}

export interface Services {
  ask(ask: Ask, signal: AbortSignal): Promise<Reply>;
  /** Of a child that worked in `cwd` from `since` on, and has ended. */
  changesBy(agent: string, since: number, cwd: string): Promise<AgentsChange[]>;
}

interface Request {
  services?: Services;
}

const CHANNEL = "harness:guard-services";

export function offerServices(pi: ExtensionAPI, give: () => Services | undefined): void {
  pi.events.on(CHANNEL, (request) => {
    (request as Request).services ??= give();
  });
}

/** Undefined if no guard is loaded, or the session has ended. */
export function guardOf(pi: ExtensionAPI): Services | undefined {
  const request: Request = {};
  attempt(() => pi.events.emit(CHANNEL, request));
  return request.services;
}

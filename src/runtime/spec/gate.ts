// Checks every tool call against the decision records, and then the signature. Afterwards it notes what the call did.

import path from "node:path";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { resolvedTarget } from "../../guard/checkpoints/reach.ts";
import { firstCovered } from "../../guard/judge/judge.ts";
import { activityOf } from "../../guard/judge/tools.ts";
import { maskSecrets } from "../../guard/masks/secrets.ts";
import {
  changesAnything,
  type Effect,
  isChange,
  type Place,
  UNKNOWN,
} from "../../guard/rules/activity.ts";
import { slashed, walk, within } from "../../shared/disk.ts";
import { changesSince, type Snapshot, takeSnapshot } from "../../shared/snapshot.ts";
import { describeCall, oneLine } from "../../shared/text.ts";
import { placeAt } from "../project/place.ts";
import { depth } from "../shared/lineage.ts";
import { type Intent, WILL_CHANGE } from "../team/veto.ts";
import { denials } from "./adr.ts";
import { choose } from "./pager.ts";
import type { Session } from "./session.ts";
import { currentSpec, formatSpec, SPEC_FOLDER, type Stored } from "./store.ts";
import { flagChanges, RETRY_STORM, raise } from "./trajectory.ts";

export const SIGN = "Sign";
const OVERRIDE = "Override once";
export const BLOCK = "Block";
const OWN_FILES = [`./${SPEC_FOLDER}/`];

export function installGate(pi: ExtensionAPI, session: Session): void {
  const pending = new Map<string, { snapshot: Snapshot; base: string }>();
  const failures = new Map<string, number>();
  /** A file that this session created is not an old test, however often it is edited. */
  const created = new Set<string>();

  pi.on("tool_call", async ({ toolCallId, toolName, input }, ctx) => {
    if (pi.getAllTools().some((tool) => tool.name === toolName && tool.annotations?.readOnlyHint))
      return;
    const place = placeAt(ctx.cwd, session.root);
    const activity = activityOf({ toolName, input: { ...input } }, place);
    if (!changesAnything(activity)) return;
    const changes = activity.effects.filter(isChange);
    const block = (reason: string) => ({
      block: true,
      reason: `Blocked by the spec gate: ${reason}`,
    });

    const closed = closedPath(changes, place);
    if (closed) return block(closed);

    const stored = session.state.gate ? currentSpec(session.root) : undefined;
    const call = oneLine(
      maskSecrets(describeCall({ name: toolName, arguments: { ...input } })),
      120,
    );
    const refusal =
      session.state.gate &&
      !session.isSigned(stored) &&
      (await askToSign(session, ctx, stored, call));
    if (refusal) return block(refusal);
    // A child in a worktree works outside the project's root.
    const base = within(place.cwd, place.root) ? place.root : place.cwd;
    pending.set(toolCallId, { snapshot: takeSnapshot(changes.flatMap(filesAtStake)), base });
  });

  // Only a call that no extension blocked has a result.
  pi.on("tool_result", ({ toolCallId, toolName, input, isError }) => {
    const { snapshot = new Map(), base = "" } = pending.get(toolCallId) ?? {};
    const changes = changesSince(snapshot).map(({ file, how }) => {
      if (how === "created") created.add(file);
      return { file: slashed(path.relative(base, file)), how: created.has(file) ? "created" : how };
    });
    if (changes.length > 0) flagChanges(session.root, session.stored()?.spec, changes);

    const call = oneLine(maskSecrets(describeCall({ name: toolName, arguments: input })));
    // Failing again after a change to a file is work, not a retry.
    if (!isError && changes.length > 0) failures.clear();
    failures.set(call, isError ? (failures.get(call) ?? 0) + 1 : 0);
    if (failures.get(call) === RETRY_STORM)
      raise(session.root, session.stored()?.spec, "retry-storm", call);
  });
  pi.on("agent_end", () => pending.clear());

  pi.events.on(WILL_CHANGE, (data) => {
    const intent = data as Intent;
    const place = placeAt(session.root);
    const changes = intent.files.map(
      (file): Effect => ({ action: "write", path: `${place.root}/${file}` }),
    );
    const unsigned = session.state.gate && !session.isSigned(session.stored());
    intent.refusal ??= unsigned
      ? "Changes need a signed spec. Sign with /spec approve, or /spec gate off."
      : closedPath(changes, place);
  });
}

/** A program that is given a folder may rewrite what is in it. */
function filesAtStake(effect: Effect): string[] {
  if (effect.maybe || effect.path.includes(UNKNOWN)) return [];
  const file = resolvedTarget(effect);
  return effect.action === "delete" ? [file] : [file, ...walk([file]).found.keys()];
}

/** Why these changes may not be made even under a signature, if so. */
function closedPath(changes: Effect[], place: Place): string | undefined {
  if (firstCovered(OWN_FILES, changes, place))
    return `only the spec and adr tools write to ${SPEC_FOLDER}/.`;
  // One at a time, so that a `!` in one record cannot lift another.
  const denial = denials(place.root).find(({ glob }) => firstCovered([glob], changes, place));
  return (
    denial && `${denial.file} denies changes to ${denial.glob}. If the work needs one, escalate.`
  );
}

/** Gives the reason to block the call, if there is one. */
async function askToSign(
  session: Session,
  ctx: ExtensionContext,
  stored: Stored | undefined,
  call: string,
): Promise<string | undefined> {
  const state = stored ? `spec ${stored.spec.number} is not signed` : "there is no spec";
  if (!ctx.hasUI || depth > 0)
    return `${state}, and nobody is here to sign one. Say so and stop. The user signs with /spec approve.`;

  const text = stored
    ? formatSpec(stored.spec)
    : "There is no spec yet. Block, and the model will have one drafted.";
  const options = [BLOCK, ...(stored ? [SIGN] : []), OVERRIDE];
  const answer = await choose(ctx, `A change needs a signed spec: ${call}`, text, options);
  if (answer === SIGN) await session.sign(stored, "user");
  else if (answer === OVERRIDE) session.remember("flag", "override", call);
  else
    return stored
      ? `the user did not sign spec ${stored.spec.number}. Ask what should change.`
      : `${state}. Call the spec tool first.`;
  return undefined;
}

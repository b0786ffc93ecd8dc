// What the personal guard does as a session starts, where no guard of the project's has taken the lead.
import {
  type ExtensionAPI,
  type ExtensionContext,
  hasTrustRequiringProjectResources,
  type SessionStartEvent,
} from "@earendil-works/pi-coding-agent";
import { checkoutOf, sharedGitFolder } from "../../guard/rules/checkout.ts";
import { rulesSummary } from "../../guard/rules/summary.ts";
import { child, lstat, real, resolve, within } from "../../shared/disk.ts";
import { guardCommand, offerUndo } from "../guard/commands.ts";
import { type GuardOptions, GuardSession } from "../guard/session.ts";
import { GREETING, type Greeting } from "../project/greeting.ts";
import { harnessAbove } from "../project/harness-root.ts";
import { hasPersonalRules, mapPathLists } from "../project/layers.ts";
import { guardedProject, isTrustedOnRecord } from "../project/whereabouts.ts";
import { tell } from "../shared/command.ts";
import { sendOwnPrompt } from "../shared/own-prompt.ts";
import { piFlags } from "../shared/pi-flags.ts";
import { setSection } from "../shared/session-entries.ts";
import { bringHarness } from "./bring.ts";

export async function startPersonalGuard(
  pi: ExtensionAPI,
  event: SessionStartEvent,
  ctx: ExtensionContext,
  options: GuardOptions,
): Promise<void> {
  const cwd = real(resolve(ctx.cwd));
  // A child's parent has chosen what it loads.
  const parents = process.env.HARNESS_CHILD && process.env.HARNESS_ROOT;
  const project = guardedProject(parents || cwd);
  const root = parents ? undefined : (harnessAbove(cwd) ?? project);
  if (root && (isOtherWorktree(cwd, root) || !isTrusted(root, cwd, ctx))) {
    if (hasTrustRequiringProjectResources(root))
      tell(ctx, whatIsOff(root, cwd, !!project), "warning");
  } else if (root && root !== cwd) {
    await bringHarness(pi, event, ctx, root).catch((error) =>
      tell(
        ctx,
        `The harness in ${root} could not be loaded here, but for its guard. ${error}`,
        "warning",
      ),
    );
    const greeting: Greeting = { version: 1, isTaken: false };
    pi.events.emit(GREETING, greeting);
    if (greeting.isTaken) return;
  }
  if (!project && !hasPersonalRules()) return sendOwnPrompt(pi, cwd);

  const personal = {
    project,
    isTrusted: !!parents || (!!project && isTrusted(project, cwd, ctx)),
    isBesideOlder: !!project && hasOlderGuard(pi, project),
  };
  guardWith(new GuardSession(pi, { ...options, personal }), ctx);
}

function guardWith(session: GuardSession, ctx: ExtensionContext): void {
  const { pi } = session;
  pi.on("tool_call", async (event, now) => {
    const reason = await session.check(event, now);
    if (reason) return { block: true, reason: session.explain(reason) };
  });
  pi.on("before_agent_start", (event, now) => {
    if (event.systemPromptOptions.sections.guard !== undefined) return;
    // A stranger may have written a sentence as a path.
    const plain = mapPathLists(session.rules(now), (globs) =>
      globs.filter((glob) => !/\s/.test(glob)),
    );
    return setSection(pi, event, now, "guard", rulesSummary(plain));
  });
  session.watchResults();
  session.start(ctx);
  if (guardCommands(pi).length === 0) pi.registerCommand("guard", guardCommand(session));
  offerUndo(session);
}

const guardCommands = (pi: ExtensionAPI) =>
  pi.getCommands().filter(({ name }) => /^guard(:\d+)?$/.test(name));

const hasOlderGuard = (pi: ExtensionAPI, project: string): boolean =>
  guardCommands(pi).some(({ sourceInfo }) =>
    within(real(resolve(sourceInfo.path)), real(child(project, ".pi/extensions"))),
  );

/** Pi calls a folder trusted, unasked, if it holds nothing to load. So its yes counts only where it had to ask. */
function isTrusted(root: string, cwd: string, ctx: ExtensionContext): boolean {
  if (!ctx.isProjectTrusted()) return false;
  if (root === cwd && hasTrustRequiringProjectResources(root)) return true;
  // Anyone may put a `.pi/` into a shared folder above, such as /tmp.
  const isNear = within(root, checkoutOf(cwd)?.top ?? cwd);
  const isOwn = (lstat(child(root, ".pi"))?.uid ?? 0) === (process.getuid?.() ?? 0);
  return (isNear || isOwn) && (piFlags().projectTrustOverride ?? isTrustedOnRecord(root));
}

/** It may lie inside the main checkout, as in `.worktrees/`. The harness's checks and children would work on that one. */
function isOtherWorktree(cwd: string, root: string): boolean {
  const [own, theirs] = [checkoutOf(cwd), checkoutOf(root)];
  if (!own || !theirs || own.top === theirs.top) return !within(cwd, root);
  return real(sharedGitFolder(own.gitFolder)) === real(sharedGitFolder(theirs.gitFolder));
}

function whatIsOff(root: string, cwd: string, isGuarded: boolean): string {
  const [why, fix] = !isOtherWorktree(cwd, root)
    ? [`Pi does not trust ${root}`, "Start pi there and choose Trust, or pass --approve"]
    : [`This worktree lacks the harness of ${root}`, "Commit it to this branch"];
  const on = isGuarded ? " The guard's rules, masks and checkpoints are on." : "";
  return `${why}, so its extensions, conventions, skills, prompts, plan and model roles are off.${on} ${fix}.`;
}

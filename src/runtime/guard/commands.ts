// /guard, /guard allow, /undo and /rewind.
import type { ExtensionCommandContext, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Place } from "../../guard/rules/activity.ts";
import { isGlob, quote, unquote } from "../../guard/rules/glob.ts";
import { matchPath } from "../../guard/rules/paths.ts";
import { PATH_KEYS, type Rules } from "../../guard/rules/rules-format.ts";
import { lstat, resolve } from "../../shared/disk.ts";
import { bullets } from "../../shared/text.ts";
import { reportingErrors, tell } from "../shared/command.ts";
import { allowancesOf } from "./allowances.ts";
import { record } from "./approval.ts";
import type { GuardSession } from "./session.ts";

export function guardCommand(guard: GuardSession) {
  return {
    description: "What the guard would say to a shell command, or: allow <path or command>",
    handler: reportingErrors(async (args, ctx) => {
      const [, subject] = /^\s*allow(?:\s+|$)(.*)$/is.exec(args) ?? [];
      tell(
        ctx,
        await (subject === undefined
          ? explain(guard, args, ctx)
          : allow(guard, subject.trim(), ctx)),
      );
    }),
  };
}

/** Call it once the session has started. With two commands of a name Pi would run neither, so one that is there stays. */
export function offerUndo(guard: GuardSession, name = "undo"): void {
  const offer = (command: string, description: string, run: "undoCommand" | "rewindCommand") => {
    if (guard.pi.getCommands().some((taken) => taken.name === command)) return;
    const handler = reportingErrors(async (args, ctx) => {
      const { engine, checkpointing } = await guard.load(ctx);
      const { checkpoints } = checkpointing;
      const context = { pi: guard.pi, ctx, checkpoints, rules: guard.rules(ctx) };
      await engine[run]({ ...context, tell: (text) => tell(ctx, text) }, args);
    });
    guard.pi.registerCommand(command, { description, handler });
  };
  offer(name, "Put back what the last tool call changed, or: list, or an id", "undoCommand");
  offer("rewind", "Undo this session's calls back to a prompt that you pick", "rewindCommand");
}

async function rulingOn(guard: GuardSession, command: string, ctx: ExtensionContext) {
  const event = {
    type: "tool_call",
    toolCallId: "",
    toolName: "bash",
    input: { command },
  } as const;
  const ruling = await guard.ruling(event, ctx);
  await guard.end(event.toolCallId, ctx);
  return ruling;
}

async function explain(
  guard: GuardSession,
  command: string,
  ctx: ExtensionContext,
): Promise<string> {
  if (!command.trim()) return guard.rules(ctx).problem ?? "The guard is on. Try: /guard rm -rf .pi";
  const { decision, reason } = await rulingOn(guard, command, ctx);
  return `${decision}: ${reason}`;
}

async function allow(
  guard: GuardSession,
  subject: string,
  ctx: ExtensionCommandContext,
): Promise<string> {
  // The model could type the command into a Pi that it starts itself.
  const isUsers =
    ctx.hasUI && !process.env.HARNESS_CHILD && process.env.HARNESS_FIRST_PI === String(process.pid);
  if (!isUsers)
    throw new Error("Nothing was allowed: /guard allow works only where a person types it.");
  const allowances = allowancesOf(ctx);
  if (!subject)
    return ["Use /guard allow <path or command>.", bullets(allowances.typed)].join("\n").trim();
  const rules = guard.rules(ctx);
  if (rules.problem) throw new Error(`Nothing was allowed. ${rules.problem}`);

  const place = guard.activeRules.place(ctx);
  const { harms, reason } = await rulingOn(guard, subject, ctx);
  const glob = asGlob(subject, harms.length > 0, rules, place);
  if (!glob && harms.length === 0) return `Nothing to allow: the guard does not stop ${subject}.`;
  if (glob) allowances.paths = [...allowances.paths, glob];
  else await allowCommand(guard, subject, ctx);
  allowances.typed.push(subject);
  record(guard.pi, {
    decision: "allow",
    answer: "session",
    ...(glob ? { path: subject } : { command: subject, reason }),
  });
  // From a subfolder, a name may mean another file than the user thinks.
  const shown = glob && place.cwd !== place.root ? unquote(glob) : subject;
  return `Allowed for this session: ${shown}${glob ? ", which no path rule guards now" : `, though ${reason}`}.`;
}

/** A ruling stops at its first block, so the command is judged again until nothing new stands against it. */
async function allowCommand(
  guard: GuardSession,
  command: string,
  ctx: ExtensionContext,
): Promise<void> {
  const { harms } = allowancesOf(ctx);
  const fresh = (await rulingOn(guard, command, ctx)).harms.filter((harm) => !harms.has(harm));
  for (const harm of fresh) harms.add(harm);
  if (fresh.length > 0) await allowCommand(guard, command, ctx);
}

/** Undefined if it is no path. A name that is on disk is one, whatever it would do as a command. */
function asGlob(
  subject: string,
  isHarmfulCommand: boolean,
  rules: Rules,
  place: Place,
): string | undefined {
  const name = subject.replace(/^(["'])(.*)\1$/, "$2");
  const at = (text: string) =>
    resolve(
      place.cwd,
      text.replace(/^~(?=\/|$)/, () => place.home),
    );
  // Before 1.11, Pi's editor put an @ before a path that it completed.
  const file = [name, name.replace(/^@/, "")].map(at).find(lstat) ?? at(name);
  if (lstat(file)) return quote(file);
  if (/\s/.test(subject) && name === subject) return undefined;
  if (isGlob(name)) return name;
  const isGuarded = PATH_KEYS.some((key) => matchPath(rules[key], file, place));
  return !isHarmfulCommand && isGuarded ? quote(file) : undefined;
}

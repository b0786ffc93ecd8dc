// What slash commands need and Pi does not give them: a place for their output, and a way to be cancelled.
import { Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import type {
  ExtensionAPI,
  ExtensionCommandContext,
  ExtensionContext,
} from "@earendil-works/pi-coding-agent";
import { isKeyRelease, matchesKey } from "@earendil-works/pi-tui";
import { masked } from "../../shared/masked.ts";
import { depth } from "./lineage.ts";

const SHUTDOWN_WAIT_MS = 5000;

/** Puts Markdown in the transcript under a label. It starts no turn, but the model sees it from the next one. */
export function show(pi: ExtensionAPI, ctx: ExtensionContext, label: string, whole: string): void {
  const text = masked(whole);
  pi.sendMessage({ customType: label, content: text, display: true }, { triggerTurn: false });
  // `pi -p` prints only the model's words, and sends process.stdout.write to stderr.
  if (ctx.mode === "print") Writable.prototype.write.call(process.stdout, `${text}\n`, "utf8");
}

/** A line for the user alone. Pi drops notices where it has no interface, so there it goes to stderr. */
export function tell(
  ctx: ExtensionContext,
  text: string,
  level: "info" | "warning" | "error" = "info",
): void {
  if (ctx.hasUI) ctx.ui.notify(text, level);
  else console.error(text);
}

// Each extension gets its own copy of this file, and they must not repeat each other.
const allExtensions = globalThis as { harnessTold?: Set<string>; harnessIsAsking?: boolean };

/** A warning that the user sees once in a session. A child has no user, and its parent has said it. */
export function tellOnce(ctx: ExtensionContext, text: string): void {
  const key = `${ctx.sessionManager.getSessionId()} ${text}`;
  allExtensions.harnessTold ??= new Set();
  if (depth > 0 || allExtensions.harnessTold.has(key)) return;
  allExtensions.harnessTold.add(key);
  tell(ctx, text, "warning");
}

/** What Pi offers as a command's argument is typed. None once it is whole, or Enter would complete it and not send it. */
export function completions(
  values: string[],
  typed: string,
  describe?: (value: string) => string | undefined,
) {
  const wanted = typed.toLowerCase();
  const matches = values.filter((value) => value.toLowerCase().startsWith(wanted));
  if (matches.length === 1 && matches[0]?.length === wanted.length) return [];
  return matches.map((value) => ({ value, label: value, description: describe?.(value) }));
}

type Handler = (args: string, ctx: ExtensionCommandContext) => Promise<void>;

/** Registers a command unless its name is taken. With two commands of a name Pi would run neither. */
export function offerCommand(
  pi: ExtensionAPI,
  name: string,
  command: Parameters<ExtensionAPI["registerCommand"]>[1],
  isWanted: (ctx: ExtensionContext) => boolean = () => true,
): void {
  // This comes after every extension's `session_start`, where others may add their commands.
  pi.on("resources_discover", (_event, ctx) => {
    const isTaken = () =>
      pi.getCommands().some((other) => other.name.replace(/:\d+$/, "") === name);
    if (isWanted(ctx) && !isTaken()) pi.registerCommand(name, command);
  });
}

/** Shows what a command throws as one line. Left to Pi, it would look like a bug, and `pi -p` would exit 0. */
export function reportingErrors(handler: Handler): Handler {
  return (args, ctx) =>
    handler(args, ctx).catch((error: Error) => {
      tell(ctx, error.message, "error");
      if (!ctx.hasUI) process.exitCode = 1;
    });
}

/** Runs a dialog in which Escape means no, and does not cancel the command that is running. One at a time. */
export function keepingEscape<Result>(dialog: () => Promise<Result>): Promise<Result> {
  allExtensions.harnessIsAsking = true;
  return dialog().finally(() => {
    allExtensions.harnessIsAsking = false;
  });
}

/**
 * Runs `work` with a signal that Escape, Ctrl-C or the session's end aborts. A command run while Pi is idle has no
 * `ctx.signal`. Call `show` inside `work`: once a session has ended, its `pi` and `ctx` throw.
 */
export async function cancellable<Result>(
  pi: ExtensionAPI,
  ctx: ExtensionContext,
  label: string,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const controller = new AbortController();
  const ui = ctx.ui;
  const widget = `running-${crypto.randomUUID()}`;
  const running = work(controller.signal);

  ui.setWidget(widget, [`${label} is running. Escape cancels it.`]);
  const stopWatchingKeys = ui.onTerminalInput((key) => {
    if (allExtensions.harnessIsAsking || isKeyRelease(key)) return undefined;
    // Pi sees this key too: it clears what was typed, and a second one exits.
    if (matchesKey(key, "ctrl+c") && !ui.getEditorText()) controller.abort();
    if (!matchesKey(key, "escape") || controller.signal.aborted) return undefined;
    controller.abort();
    return { consume: true };
  });
  const stopWatchingSession = pi.on("session_shutdown", async () => {
    controller.abort();
    await Promise.race([
      running.catch(() => {}),
      sleep(SHUTDOWN_WAIT_MS, undefined, { ref: false }),
    ]);
  });
  // Under `pi -p`, Ctrl-C is a signal. It is held back until the work has tidied up, or until a second one.
  let interrupted = false;
  const interrupt = () => {
    interrupted = true;
    controller.abort();
  };
  process.once("SIGINT", interrupt);
  try {
    return await running;
  } finally {
    process.off("SIGINT", interrupt);
    if (interrupted) {
      process.exitCode = 130;
      process.kill(process.pid, "SIGINT");
    }
    stopWatchingKeys();
    stopWatchingSession();
    ui.setWidget(widget, undefined);
  }
}

// Notices when the model itself runs a check, so that one which has passed is not run twice.

import type {
  ExtensionAPI,
  ExtensionContext,
  ToolResultEvent,
} from "@earendil-works/pi-coding-agent";
import { real, resolve } from "../../shared/disk.ts";
import { asRecord } from "../../shared/narrow.ts";
import { realProjectRoot } from "../shared/lineage.ts";
import type { Checks } from "./checks.ts";
import { filesNow, type Result } from "./results.ts";

export const NEVER_WRITE = ["read", "grep", "find", "ls", "tilldone"];

export function watchOwnRuns(pi: ExtensionAPI, checks: Checks): void {
  const calls: { ran: Result[]; ok: boolean }[] = [];
  pi.on("tool_result", (event, ctx) => {
    if (NEVER_WRITE.includes(event.toolName)) return;
    const typed = commandOf(event, ctx);
    const ran = checks.results.filter(({ command }) => command.trim() === typed);
    calls.push({ ran, ok: !event.isError });
  });

  pi.on("turn_end", async (_event, ctx) => {
    const turn = calls.splice(0);
    // The calls of a turn run at once, so beside any other it is unknown which files the check saw.
    const files =
      turn.length > 0 && turn.every(({ ran }) => ran.length > 0) ? filesNow(ctx) : undefined;
    for (const { ran, ok } of turn) {
      for (const result of ran) {
        if (ok && files) {
          checks.record(result, undefined, ctx);
          result.files = files;
        } else if (!ok && result.outcome === "passed") result.files = undefined;
      }
    }
    await files;
    if (turn.length > 0 && checks.footer.showsResult) await checks.show(ctx);
  });
}

/** The command that a call ran at the project's root, as a view or in the shell. Piped, it is another command. */
function commandOf({ toolName, input, details }: ToolResultEvent, ctx: ExtensionContext) {
  if (toolName !== "bash") return asRecord(details).viewCommand;
  const [, , folder = ".", command] =
    /^(?:cd (["']?)([^"'$`\\;&|\n]+)\1 && )?(.*?)(?: 2>&1)?$/s.exec(`${input.command}`.trim()) ??
    [];
  const isAtRoot = (at: string) => real(resolve(ctx.cwd, at)) === realProjectRoot(ctx.cwd);
  // A check's own command may start with a cd.
  return isAtRoot(folder) ? command : isAtRoot(".") && `${input.command}`.trim();
}

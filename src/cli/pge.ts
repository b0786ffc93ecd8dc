// There is one loop, the project's own /pge. This starts Pi, types the command, and relays what it shows and asks.

import { firstEditedFile } from "../generate/plan/as-generated.ts";
import { findPi } from "../pi/locate.ts";
import { type PiEvent, PiSession } from "../pi/session.ts";
import { piTrusts } from "../pi/trust.ts";
import { type PgeResult, UNATTENDED } from "../runtime/pge/request.ts";
import { GUARD_ASKS } from "../runtime/project/phrases.ts";
import { messageOf, UserError } from "../shared/errors.ts";
import { asRecord } from "../shared/narrow.ts";
import { print, printableLines, printJson, showProgress } from "./report/style.ts";
import { requireRoot } from "./root.ts";

interface Options {
  yes?: boolean;
  resume?: string | true;
  maxRevisions?: string;
  evaluator: boolean;
  approve?: boolean;
  pi?: string;
  json?: boolean;
}

export async function pge(feature: string | undefined, options: Options): Promise<void> {
  const message = commandFor(feature, options);
  const root = requireRoot();
  const command = findPi(options.pi);
  if (!command)
    throw new UserError("There is no Pi on PATH or at HARNESS_PI. Install it, or pass --pi.");
  const edited = options.approve || piTrusts(root) ? undefined : firstEditedFile(root);
  if (edited) {
    throw new UserError(
      `${edited}  is not as generated, and Pi does not trust this folder. Trust it in Pi, or pass --approve.`,
    );
  }

  const interactive = process.stdin.isTTY && process.stdout.isTTY && !options.json;
  let interrupted = false;
  let complaint: string | undefined;
  let result: PgeResult | undefined;
  const interrupt = () => {
    interrupted = true;
    void pi.close();
  };
  const say = (text: string) => {
    showProgress("");
    if (!options.json)
      print(
        `${printableLines(text.replace("/pge --resume", "npx create-harness pge --resume"))}\n`,
      );
  };
  const onEvent = (event: PiEvent) => {
    const { role, content, customType } = asRecord(event.message);
    if (event.type === "entry_appended" && asRecord(event.entry).customType === "pge")
      result = asRecord(event.entry).data as PgeResult;
    else if (event.type === "message_end" && role === "custom" && customType === "pge")
      say(String(content));
    else if (event.notifyType === "error") complaint = String(event.message);
    else if (event.method === "notify") say(String(event.message));
    else if (String(event.widgetKey).startsWith("progress-"))
      showProgress([event.widgetLines ?? []].flat().join(" · "));
  };
  const ask = async ({ title, message: detail }: PiEvent) => {
    if (!interactive) return null;
    const { confirm } = await import("./interview/ask.ts");
    // Enter approves a plan, and never a call that the guard asks about.
    return confirm(`${title} ${detail}`, !String(title).startsWith(GUARD_ASKS)).catch(() => {
      // A no ends the run. Closing Pi instead would lose its word on where the plan has gone.
      interrupted = true;
      return null;
    });
  };

  const pi = new PiSession({
    command,
    args: ["--approve", "--no-session"],
    cwd: root,
    env: { ...process.env, [UNATTENDED]: interactive ? "" : "1" },
    ask,
    onEvent,
  });
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, interrupt);
  try {
    // Without the command, Pi would hand the text to the model as a request.
    const { commands } = await pi.send<{ commands: { name: string; source: string }[] }>(
      "get_commands",
    );
    if (commands.some(({ name, source }) => name === "pge" && source === "extension"))
      await pi.prompt(message);
    else complaint = "This project's Pi has no /pge. Add it with `npx create-harness add pge`.";
  } catch (error) {
    complaint = messageOf(error);
  } finally {
    await pi.close();
    for (const signal of ["SIGINT", "SIGTERM"]) process.off(signal, interrupt);
    showProgress("");
  }

  if (interrupted) process.exitCode = 130;
  else if (!result) throw new UserError(complaint ?? "/pge ended without a result.");
  else process.exitCode = ["FAIL", "failed"].includes(result.outcome) ? 1 : 0;
  if (options.json && result) printJson(result);
}

function commandFor(
  feature: string | undefined,
  { yes, resume, maxRevisions, evaluator }: Options,
): string {
  if (Boolean(feature?.trim()) === Boolean(resume))
    throw new UserError('Give a feature, as in pge "Add a search", or else --resume.');
  if (maxRevisions !== undefined && !/^\d+$/.test(maxRevisions))
    throw new UserError("--max-revisions takes a whole number, such as 2.");
  const flags = [
    yes && "--yes",
    resume && "--resume",
    !evaluator && "--no-evaluator",
    maxRevisions && `--max-revisions=${maxRevisions}`,
  ];
  return ["/pge", ...flags, "--", typeof resume === "string" ? resume : feature]
    .filter(Boolean)
    .join(" ");
}

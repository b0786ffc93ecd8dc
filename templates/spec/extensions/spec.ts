// No change without a signed spec: the model drafts one, you sign it, and the work is then evaluated against it.
// Specs, decision records and the memory are in .pi/spec/, to be committed. The signature is in the session.
// `/spec gate off` lifts the gate for a session. Delete this file to turn it all off.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { Text } from "@earendil-works/pi-tui";
import { Type } from "typebox";
import {
  completions,
  projectRoot,
  refuseBlank,
  reply,
  reportingErrors,
  textOf,
} from "../lib/harness-shared.ts";
import {
  COMMANDS,
  draft,
  ESCALATIONS,
  escalate,
  evaluate,
  installGate,
  reviewCard,
  runCommand,
  Session,
  writeAdr,
} from "../lib/harness-spec.ts";

const words = (description: string) => Type.String({ description });
const streamTo = (onUpdate?: (result: ReturnType<typeof reply>) => void) => (text: string) =>
  onUpdate?.(reply(text));

export default function (pi: ExtensionAPI) {
  const session = new Session(pi);
  installGate(pi, session);
  pi.registerEntryRenderer("spec-review", reviewCard);

  pi.registerTool({
    name: "spec",
    label: "Spec",
    description:
      "Has a spec drafted, or the current one revised. Changes are blocked until the user has signed it.",
    promptSnippet: "Draft a spec before you change anything",
    parameters: Type.Object({ request: words("All that the user asked for") }),
    executionMode: "sequential",
    prepareArguments: refuseBlank("request"),
    execute: async (_id, { request }, signal, onUpdate, ctx) =>
      reply(await draft(session, ctx, request, { signal, onProgress: streamTo(onUpdate) })),
  });

  pi.registerTool({
    name: "spec_evaluate",
    label: "Evaluate",
    description:
      "Runs the signed spec's checks and has each criterion graded. Call it when you think the work is done.",
    parameters: Type.Object({}),
    // The user gets the result as a card, so only progress and errors are drawn here.
    renderResult: ({ content }, { isPartial }, _theme, { isError }) =>
      new Text(isPartial || isError ? textOf(content) : "", 0, 0),
    executionMode: "sequential",
    execute: async (_id, _args, signal, onUpdate, ctx) =>
      reply(await evaluate(session, ctx, { signal, onProgress: streamTo(onUpdate) })),
  });

  pi.registerTool({
    name: "adr",
    label: "Decision record",
    description: "Records a lasting decision in a numbered file.",
    parameters: Type.Object({
      title: words("The decision, in a line"),
      decision: words("Why it was needed, what was decided, and what follows"),
      deny: Type.Optional(
        Type.Array(words("A path or glob"), {
          description: "Paths that may not change from now on",
        }),
      ),
    }),
    executionMode: "sequential",
    prepareArguments: refuseBlank("title", "decision", "deny"),
    execute: async (_id, record, _signal, _onUpdate, ctx) =>
      reply(`Wrote ${writeAdr(projectRoot(ctx.cwd), record)}`),
  });

  pi.registerTool({
    name: "escalate",
    label: "Escalate",
    description: "Brings something to the user that you should not settle yourself.",
    parameters: Type.Object({
      kind: Type.String({ enum: ESCALATIONS }),
      message: words("What you need, and why"),
    }),
    executionMode: "sequential",
    prepareArguments: refuseBlank("message"),
    execute: async (_id, { kind, message }, signal, _onUpdate, ctx) =>
      reply(await escalate(session, ctx, kind, message, signal)),
  });

  pi.registerCommand("spec", {
    description: COMMANDS.join(" | "),
    getArgumentCompletions: (typed) => completions(COMMANDS, typed),
    handler: reportingErrors((args, ctx) => runCommand(session, ctx, args)),
  });
}

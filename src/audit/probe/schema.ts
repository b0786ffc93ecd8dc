import * as z from "zod";
import { projectPath } from "../../generate/plan/parse-lock.ts";
import { formatVersion } from "../../shared/input/version.ts";

/** One text or a list of them. */
const texts = z.preprocess(
  (value) => (typeof value === "string" ? [value] : value),
  z.array(z.string()),
);

/** A probe is data. It may not bring code, or settings that name code, into the copy that Pi runs on. */
const dataPath = projectPath.refine(
  (file) =>
    !/^\.pi\/(settings|mcp)\.json$|(^|\/)package\.json$|^\.pi\/.*\.[cm]?[jt]sx?$|node_modules/i.test(
      file,
    ),
  "is code or configures code, which a probe may not write. Use a data file, or the probe's settings key.",
);
const files = z.record(dataPath, z.string());

const call = z.strictObject({
  call: z.string().describe("A tool's name."),
  args: z.record(z.string(), z.unknown()).optional().describe("Its arguments."),
});

const reply = z
  .strictObject({
    say: z.string().describe("The model's words."),
    ...call.shape,
    calls: z.array(call).describe("Several tool calls in one turn."),
    files: files.describe(
      "Files to write when this reply is sent, to simulate the effect of its tool calls. * stands for a folder.",
    ),
    when: z
      .string()
      .describe(
        "Use this reply only for a request that contains this text. For children that run in parallel.",
      ),
  })
  .partial()
  .refine(
    ({ say, call, calls }) => (say ?? call ?? calls) !== undefined,
    "needs say, call or calls. Add one.",
  );

const SUBJECTS = {
  call: ["is", "has", "lacks"],
  request: ["has", "lacks", "once", "model", "tools", "withoutTools"],
  ran: [],
  shown: [],
  footer: [],
  file: ["has", "lacks"],
};

const check = z
  .strictObject({
    call: z
      .int()
      .min(1)
      .describe("Subject: the step's nth tool call, from 1. Children's calls count too."),
    request: z
      .int()
      .describe("Subject: the step's nth request to the model, from 1. -1 is the last."),
    ran: texts.describe(
      "Subject: a command that contains this text reached the shell, where it is only recorded.",
    ),
    shown: texts.describe(
      "Subject: the user was shown this, in a notice, a dialog, a status or a command's output.",
    ),
    footer: texts.describe("Subject: the footer contains this."),
    file: projectPath.describe(
      "Subject: a file that an extension wrote in the copy. * stands for a folder.",
    ),
    is: z
      .enum(["allowed", "blocked"])
      .describe(
        "The call's outcome. It counts as allowed if no extension stopped it and it did not fail.",
      ),
    has: texts.describe("The call's result, the request or the file contains this."),
    lacks: texts.describe("It does not contain this."),
    once: texts.describe("The request contains this exactly once."),
    model: z.string().describe("The request went to this model, as provider/id."),
    tools: texts.describe("The request offers these tools."),
    withoutTools: texts.describe("The request offers none of these tools."),
  })
  .partial()
  .superRefine((value, context) => {
    const [found, second] = Object.entries(SUBJECTS).filter(([subject]) => subject in value);
    const [subject = "", allowed = []]: [string?, string[]?] = found ?? [];
    const others = Object.keys(value).filter((key) => key !== subject);
    const stray = others.find((key) => !allowed.includes(key));
    if (!found || second)
      context.addIssue(`needs exactly one of ${Object.keys(SUBJECTS).join(", ")}.`);
    else if (stray)
      context.addIssue({
        code: "custom",
        path: [stray],
        message: `does not go with ${subject}. Remove it.`,
      });
    else if (subject === "call" && others.length === 0)
      context.addIssue(`checks nothing. Add ${allowed.join(" or ")}.`);
  });

const step = z.strictObject({
  prompt: z
    .string()
    .min(1)
    .describe("What the user types: a message or a slash command. /reload and /compact work too."),
  files: files.optional().describe("Files to write before this step."),
  model: z
    .array(reply)
    .default([])
    .describe(
      'The model\'s replies, in order, to Pi and its children. After the last, it says "ok".',
    ),
  programsFail: z
    .boolean()
    .optional()
    .describe("In this step, each recorded program exits 1 and not 0."),
  recordChildren: z
    .boolean()
    .optional()
    .describe(
      "In this step, a child Pi is recorded, with its flags and instructions, and not started.",
    ),
  dialogs: z
    .array(z.union([z.string(), z.boolean()]))
    .default([])
    .describe(
      "Answers to dialogs, in order: part of an option, text to type, or true or false. Others are cancelled.",
    ),
  expect: z.array(check).default([]).describe("What must be true afterwards."),
});

export const probeSchema = z
  .strictObject({
    version: formatVersion.describe("The format of this file."),
    name: z.string().min(1).describe("What it proves, as a sentence."),
    covers: z
      .array(projectPath)
      .describe("The harness files that it proves, from the project's root."),
    needs: z
      .array(projectPath)
      .default([])
      .describe("Other harness files that it needs. It is skipped if one is absent."),
    alone: z
      .boolean()
      .default(false)
      .describe("Load only the extensions in covers and needs, not the whole harness."),
    files: files.default({}).describe("Files to write into the copy first, as path to text."),
    settings: z
      .record(z.string(), z.unknown())
      .default({})
      .describe("Keys that override the project's settings."),
    git: z
      .boolean()
      .default(false)
      .describe("Make the copy a git repository, with its files committed."),
    steps: z.array(step).min(1).describe("One session, a prompt at a time."),
  })
  .refine(({ steps }) => steps.some(({ expect }) => expect.length > 0), {
    path: ["steps"],
    message: "expect nothing, so the probe cannot fail. Add an expect.",
  });

export type Probe = z.output<typeof probeSchema>;
export type Step = Probe["steps"][number];
export type Check = Step["expect"][number];

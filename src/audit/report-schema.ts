import * as z from "zod";
import { EVIDENCE, KINDS, STATUSES } from "./codes.ts";
import { usageSchema } from "./usage/schema.ts";

const fix = z
  .looseObject({
    action: z.enum([
      "move",
      "write-runtime",
      "edit-setting",
      "edit-entry",
      "unignore",
      "edit-text",
      "remove-commas",
      "relink",
    ]),
    summary: z.string(),
  })
  .optional()
  .describe("What `audit --fix` would do. Only a fix that is safe is given.");

const calls = z.array(z.string());
const verdict = z.object({ stops: calls, asks: calls, misses: calls, hinders: calls });

/** What `audit --json` prints. Later releases may add keys, so no object is strict. */
export const reportSchema = z.object({
  version: z.literal(1),
  mode: z
    .enum(["live", "static"])
    .describe("static: Pi was not started, and every evidence is read."),
  pi: z.string().nullable().describe("Pi's version. null in a static audit."),
  modeReason: z.string().optional().describe("Why the audit is static."),
  summary: z.record(z.enum(STATUSES), z.int()),
  files: z.array(
    z.object({
      path: z
        .string()
        .describe(
          "From the project's root. For a skill's or an extension's folder, its entry file.",
        ),
      module: z.string().describe('The module that wrote it, or "yours".'),
      kind: z.enum(KINDS),
      status: z.enum(STATUSES),
      code: z.string().optional().describe("Why it is not built. docs/audit.md lists each."),
      evidence: z.enum(EVIDENCE),
      edited: z.boolean().describe("It differs from what was generated."),
      reason: z.string().describe("What is wrong, or what was seen."),
      line: z.int().optional(),
      next: z.string().optional().describe("What to do. Every file that is not built has one."),
      fix,
      also: z
        .array(
          z.object({
            status: z.enum(STATUSES),
            code: z.string().optional(),
            reason: z.string(),
            line: z.int().optional(),
            next: z.string().optional(),
          }),
        )
        .optional()
        .describe("The file's further faults. None is graver than the first."),
      mayBlock: z
        .literal(true)
        .optional()
        .describe("A hand-written extension handles tool calls, and has the means to block one."),
      byFlag: z
        .literal(true)
        .optional()
        .describe("Pi loads it only where a script passes it by a flag."),
      guard: verdict
        .optional()
        .describe(
          "What a hand-written guard made of the standard calls. hinders: the ordinary ones that it stopped.",
        ),
      blockedBy: z
        .string()
        .optional()
        .describe("The file at fault for this one not having been run."),
    }),
  ),
  warnings: z.array(
    z.object({
      code: z.string(),
      message: z.string(),
      path: z.string().optional().describe("The file that it is about."),
      line: z.int().optional(),
      fix,
    }),
  ),
  guards: verdict
    .extend({ files: calls })
    .optional()
    .describe(
      "What all of the project's guards together made of the standard calls, if one is hand-written.",
    ),
  rent: z
    .array(z.object({ path: z.string(), words: z.int(), tokens: z.int() }))
    .describe(
      "The token cost: what each file adds to every request. Tokens are characters over four.",
    ),
  usage: usageSchema.optional().describe("With --usage."),
});

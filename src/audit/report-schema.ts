import * as z from "zod";
import { EVIDENCE, KINDS, type Report, STATUSES } from "./finding.ts";

/** What `audit --json` prints. Later releases may add keys, so no object is closed. */
export const reportSchema = z.looseObject({
  version: z.literal(1),
  mode: z
    .enum(["live", "static"])
    .describe("static: Pi was not started, and every evidence is read."),
  pi: z.string().nullable().describe("Pi's version. null in a static audit."),
  modeReason: z.string().optional().describe("Why the audit is static."),
  summary: z.record(z.enum(STATUSES), z.int()),
  files: z.array(
    z.looseObject({
      path: z.string().describe("From the project's root."),
      module: z.string().describe('The module that wrote it, or "yours".'),
      kind: z.enum(KINDS),
      status: z.enum(STATUSES),
      evidence: z.enum(EVIDENCE),
      edited: z.boolean().describe("It differs from what was generated."),
      reason: z.string().describe("What is wrong, or what was seen."),
      line: z.int().optional(),
      next: z.string().optional().describe("What to do. Every file that is not built has one."),
      blockedBy: z
        .string()
        .optional()
        .describe("The file at fault for this one not having been run."),
    }),
  ),
  warnings: z.array(z.looseObject({ code: z.string(), message: z.string() })),
  rent: z
    .array(z.looseObject({ path: z.string(), words: z.int(), tokens: z.int() }))
    .describe("What each file adds to every request. Tokens are characters over four."),
}) satisfies z.ZodType<Report>;

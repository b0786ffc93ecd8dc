// What `audit --usage` adds to the report. It holds counts, times, and names from the harness: no text of a session.
import * as z from "zod";

const use = {
  uses: z.int(),
  lastUsed: z.string().optional().describe("An ISO time. Absent if it was never used."),
};

export const usageSchema = z.looseObject({
  sessions: z.int(),
  since: z.string().optional().describe("When the first session began."),
  files: z
    .array(
      z.looseObject({
        path: z.string(),
        ...use,
        tools: z.array(z.looseObject({ name: z.string(), ...use, failures: z.int() })).optional(),
        commands: z.array(z.looseObject({ name: z.string(), ...use })).optional(),
      }),
    )
    .describe("Each file whose use a session can show."),
  guard: z
    .array(
      z.looseObject({
        rule: z.string(),
        blocks: z.int(),
        asks: z.int(),
        allowed: z.int().describe("The asks to which the user said yes."),
        lastUsed: use.lastUsed,
      }),
    )
    .describe("The rules that blocked or asked."),
});

export type Usage = z.output<typeof usageSchema>;

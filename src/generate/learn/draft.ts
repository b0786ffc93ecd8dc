// What the model may answer. It has read untrusted text, so a draft has only prose: no key for a command or a rule.
import * as z from "zod";
import { attempt } from "../../shared/disk.ts";
import { skillName, slug } from "../answers/schema.ts";

const line = z
  .string()
  .trim()
  .min(1)
  .max(400)
  .regex(/^\P{Cc}*$/u, "must be one line");
const files = z.array(line).min(1).max(8);
const cited = z.strictObject({ text: line, files });

const draftSchema = z.strictObject({
  conventions: z.array(cited).max(8).default([]),
  leads: z
    .array(
      z.strictObject({
        name: slug,
        owns: z.array(line).min(1).max(12),
        lessons: z.array(cited).min(1).max(6),
      }),
    )
    .max(8)
    .default([]),
  skill: z
    .strictObject({
      name: skillName,
      description: line,
      steps: z.array(line).min(1).max(12),
      files,
    })
    .nullish(),
  prompt: z
    .strictObject({
      name: slug,
      description: line,
      body: z
        .string()
        .trim()
        .min(1)
        .max(2000)
        .regex(/^[\P{Cc}\n]*$/u, "must be plain text"),
      files,
    })
    .nullish(),
  claims: z.array(cited).max(6).default([]),
});

export type Draft = z.output<typeof draftSchema>;

/** The draft, or what is wrong with the answer. Models often put a code fence or a sentence around the object. */
export function parseDraft(answer: string): { draft: Draft } | { problem: string } {
  const json = answer.slice(answer.search(/\{\s*"/), answer.lastIndexOf("}") + 1);
  const value: unknown = attempt(() => JSON.parse(json));
  if (value === undefined) return { problem: "it is not one JSON object" };
  const { data, error } = draftSchema.safeParse(value);
  if (!data) {
    const issues = error.issues
      .slice(0, 5)
      .map(({ path, message }) => `${path.join(".") || "the object"}: ${message}`);
    return { problem: issues.join("; ") };
  }
  const isEmpty = !Object.values(data).flat().some(Boolean);
  return isEmpty ? { problem: "it has no item" } : { draft: data };
}

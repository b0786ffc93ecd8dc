// `module.yaml`: all that a module says of itself.

import * as z from "zod";
import { suggest } from "../../shared/input/suggest.ts";
import { isProjectPath } from "../../shared/paths.ts";
import { answerFields } from "../answers/schema.ts";
import { CONDITION, KEY, PRESETS } from "./manifest-constants.ts";

/** Questions that take more than a line of a manifest, since they detect or ask Pi. src/cli/interview/questions.ts has them. */
export const BUILT_IN_QUESTIONS = [
  "name",
  "commands",
  "conventions",
  "routing",
  "guard",
  "done",
  "theme",
  "ci",
] as const;
export type BuiltInQuestion = (typeof BUILT_IN_QUESTIONS)[number];

const names = z.array(z.string()).default([]);

const fileSchema = z.strictObject({
  from: z
    .string()
    .refine(isProjectPath, "must be a path inside the module's folder.")
    .describe("A file in the module's folder. One that ends in .hbs is a Handlebars template."),
  to: z
    .string()
    .optional()
    .describe(
      "Its path in the project, which may be a template. Absent: `from` under .pi/, without .hbs.",
    ),
  when: z
    .string()
    .regex(
      CONDITION,
      "must be `key`, `not key`, `key is value` or `key is not value`, such as has.team.",
    )
    .optional()
    .describe(
      "Write it only if this is true: `key`, `not key`, `key is value` or `key is not value`.",
    ),
  each: z
    .string()
    .optional()
    .describe("A list in the answers: one file for each entry, which is `item`."),
  once: z.boolean().default(false).describe("Write the file once, and never update it."),
  shared: z
    .boolean()
    .default(false)
    .describe("A JSON file that others also write to. It is merged by key, even the first time."),
});

const ownQuestion = z
  .strictObject({
    key: z
      .string()
      .regex(new RegExp(`^${KEY}$`), "must be a name, such as channel.")
      .describe(
        "The answer is saved as `custom.<module>.<key>`. A key with dots is a path in the answers instead.",
      ),
    ask: z.string().min(1).describe("The question."),
    hint: z.string().optional().describe("Shown in the empty field."),
    choices: z.array(z.string()).min(2).optional().describe("The user picks one of these."),
    default: z
      .union([z.string(), z.boolean()], {
        error: "must be text, true or false. Put a number in quotes.",
      })
      .optional()
      .describe("The answer under --yes. true or false makes it a yes-or-no question."),
    once: z
      .boolean()
      .default(false)
      .describe("The answer is used only when its file is first written."),
  })
  .refine(
    (question) =>
      !question.choices ||
      question.choices.includes(String(question.default ?? question.choices[0])),
    {
      path: ["default"],
      message: "is not one of the choices. Add it to them, or name another.",
    },
  );
export type OwnQuestion = z.output<typeof ownQuestion>;

const builtInQuestion = z.string().superRefine((name, context) => {
  // Release 0.1 had plan among them. The plan module now asks that itself.
  if ([...BUILT_IN_QUESTIONS, "plan"].includes(name)) return;
  const own = "For one of your own, write { key: …, ask: … }.";
  context.addIssue(
    `${name} is not a built-in question. ${suggest(name, BUILT_IN_QUESTIONS)} ${own}`,
  );
});

const question = z.union([builtInQuestion, ownQuestion]);

export const manifestSchema = z.strictObject({
  summary: z.string().describe("One line, for the interview and `list`."),
  order: z.int().default(1000).describe("Its place in lists."),
  preset: z
    .enum(PRESETS)
    .default("full")
    .describe("The smallest preset that has it: minimal, default or full. Absent: full."),
  needs: names.describe("Modules that are added with it."),
  questions: z
    .array(question)
    .default([])
    .describe(
      `Its questions in the interview. Each is defined here, or is the name of a built-in one (${BUILT_IN_QUESTIONS.join(", ")}).`,
    ),
  commands: names.describe("Slash commands that it registers; no answer may take their names."),
  tools: names.describe("Tools that it registers; no answer may take their names."),
  proseTools: names.describe(
    "Those of its tools whose arguments are only prose. The guard looks for no path or command in them.",
  ),
  folders: z
    .array(z.string().regex(/^\.pi\/.*[^/]$/, "must be a folder under .pi/, such as .pi/notes."))
    .default([])
    .describe(
      "Folders under .pi/ in which its extension finds files. Audit counts those files as used.",
    ),
  defaults: answerFields
    .default({})
    .describe(
      "Answers that apply where the user gave none. Lists of text are added to the user's lists.",
    ),
  files: z
    .array(fileSchema)
    .default([])
    .describe("What it writes. Files in lib/ are written too if something imports them."),
  next: names.describe(
    "What to tell the user when it is added. Each is a template, and an empty one is left out.",
  ),
  role: z
    .strictObject({
      name: z
        .enum(["guard", "injector"])
        .describe("A guard enforces a rules file. An injector sends a file to the model."),
      file: z
        .string()
        .refine(isProjectPath, "must be a path from the project's root.")
        .describe("That file, from the project's root."),
    })
    .optional()
    .describe("What its extension does, so that audit can probe it as one of that kind."),
});

export type Manifest = z.output<typeof manifestSchema>;

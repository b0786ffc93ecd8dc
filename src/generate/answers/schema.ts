import * as z from "zod";
import { HABITS } from "../../guard/rules/activity.ts";
import { GATES, MODEL_ID, spellGate } from "../../runtime/shared/settings-format.ts";
import { formatVersion } from "../../shared/input/version.ts";
import { isRecord } from "../../shared/narrow.ts";
import { DEFAULT_RETRIES } from "./defaults.ts";

const text = z.string().regex(/\S/, "is empty. Fill it in or remove it.");
const texts = z.array(text);
const optionalKeys = <Shape extends z.ZodRawShape>(shape: Shape) => z.strictObject(shape).partial();

/** Becomes a file name and a slash command, so it can hold no separator and no dot. */
export const slug = z
  .string()
  .toLowerCase()
  .max(48, "is longer than 48 letters. Shorten it.")
  .regex(
    /^[a-z0-9]+([-_][a-z0-9]+)*$/i,
    "must be letters a-z and digits, joined by - or _, such as my-name.",
  );

export const skillName = slug.regex(/^[^_]*$/, "cannot hold _ in Pi. Use - instead.");
const identifier = z
  .string()
  .max(64)
  .regex(
    /^[a-zA-Z]\w*$/,
    "must be letters a-z, digits and _, starting with a letter, such as resync_feed.",
  );
export const modelId = z
  .string()
  .regex(MODEL_ID, "must be provider/id, as `pi --list-models` shows them.");
export const accent = z
  .string()
  .regex(/^#([0-9a-f]{3}){1,2}$/i, 'must be a hex colour in quotes, such as "#e0a458".');

const parameterType = z.preprocess(
  (type) => (typeof type === "string" ? type.toLowerCase() : type),
  z.enum(["string", "integer", "number", "boolean"]),
);

const action = z.strictObject({
  name: identifier.describe("The tool's name."),
  description: text.describe("Tells the model when to call it."),
  parameters: z
    .record(identifier, parameterType)
    .optional()
    .describe("Name to string, integer, number or boolean."),
  run: text.describe("A shell command. Each {parameter} becomes one argument, never shell text."),
});

const models = z.union([modelId, z.array(modelId).min(1)], {
  error: "must be provider/id or a list of them, as `pi --list-models` shows them.",
});

const localModel = z.strictObject({
  model: models.describe("A local model, or a list. It never falls back to another model."),
  contextCeiling: z
    .int()
    .min(1000)
    .optional()
    .describe("Tokens at which Pi compacts this model's context."),
  contextWindow: z
    .int()
    .min(1000)
    .optional()
    .describe(
      "The model's context window in tokens, needed with a ceiling. It applies to every model of a list.",
    ),
});

const inPlace = z.union([text, z.literal(false)], { error: "must be a shell command, or false." });

const checkName = text.toLowerCase();

const check = z.union(
  [
    checkName,
    z.strictObject({
      name: checkName.describe("A name from `commands`."),
      paths: texts
        .min(1)
        .optional()
        .describe("Globs, as the guard's. The check runs only when one of these files changed."),
    }),
  ],
  { error: "must be a name from commands, or { name: a-name, paths: [a/glob] }." },
);

const done = z.strictObject({
  checks: z.array(check).min(1).describe("Names from `commands`, run in this order."),
  retries: z
    .int()
    .min(0)
    .optional()
    .describe(`How often a failure goes back to the model. Absent: ${DEFAULT_RETRIES}.`),
});

const chainStep = z.strictObject({
  agent: slug.describe("worker, or a persona in .pi/agents/."),
  prompt: text.describe("$INPUT is the last step's output, $ORIGINAL what the user typed."),
  approve: z.boolean().optional().describe("Ask the user before this step starts."),
  model: z
    .string()
    .regex(/^(strong|cheap|local|[^/\s]+\/\S.*)$/i, "must be strong, cheap, local or provider/id.")
    .optional()
    .describe("A role or provider/id, in place of the agent's."),
  tools: texts.min(1).optional().describe("Its tools, in place of the agent's."),
  verdict: z
    .boolean()
    .optional()
    .describe("true: it must answer with a verdict. false: its answer never stops the chain."),
});

/** Every key but `version`: what a module's `defaults` and the detectors may also supply. */
export const answerFields = optionalKeys({
  name: slug.describe("Names the slash command, the tools file and the theme."),
  description: text.describe("One line on what the project is."),
  from: text.describe(
    "A team's own modules: a folder from the project's root, or git+<url>#<ref>. --from sets it.",
  ),
  fromCommit: text.describe("The commit of that repository that is used. --from moves it."),
  modules: z.array(slug).describe("The modules to write. Absent: the defaults."),
  stack: optionalKeys({
    language: text.describe("The main language."),
    framework: text.describe("What it is built on, such as Django."),
    packageManager: text.describe("The program that installs dependencies."),
  }).describe("What the project is built with."),
  commands: optionalKeys({
    test: text.describe("Runs the tests."),
    lint: text.describe("Runs the linter, and changes no file."),
    typecheck: text.describe("Checks the types."),
    format: text.describe("Formats the code. It changes files, so no read-only agent gets it."),
    build: text.describe("Builds the project."),
  })
    .catchall(text.optional())
    .describe(
      "Shell commands, run at the project's root. Any other name can be a check of `done`.",
    ),
  readOnlyCommands: optionalKeys({
    test: inPlace.describe("In place of commands.test."),
    lint: inPlace.describe("In place of commands.lint."),
    typecheck: inPlace.describe("In place of commands.typecheck."),
    build: inPlace.describe("In place of commands.build."),
  }).describe("What read-only agents run where a command rewrites files. false: nothing."),
  chores: optionalKeys({
    migration: text.describe("Makes a database migration. {name} is its name, if it takes one."),
    generate: text.describe("Regenerates the generated code."),
    oneTest: text.describe("Runs the tests that {name} picks by name, or {file} by file."),
  }).describe("Shell commands that become tools for the model, and steps of the default skill."),
  featureSteps: texts.describe(
    "What else a feature takes here, for the default skill. Absent: a test.",
  ),
  conventions: texts.describe(
    "Rules for every prompt. Keep them short: each word is paid for on each turn.",
  ),
  conventionFiles: texts.describe(
    "Files that already hold conventions. Those for agents are sent, and others are pointed to.",
  ),
  routing: optionalKeys({
    strong: models.describe("The model that Pi starts on, for judgment."),
    cheap: models.describe("The model for workers."),
    local: z
      .preprocess((local) => (isRecord(local) ? local : { model: local }), localModel)
      .describe("A local model and its context ceiling. With no ceiling, give just the model."),
  }).describe(
    "The team's models, each as provider/id or a list, of which the first that Pi has is used. Each person can override them in .pi/harness.local.yaml.",
  ),
  guard: optionalKeys({
    noDelete: texts.describe(
      "May be changed, but not deleted, emptied or replaced. .pi/ can never be deleted.",
    ),
    readOnly: texts.describe("May only be read."),
    addOnly: texts.describe(
      "New files may be added. Those on the default branch may not be changed or deleted.",
    ),
    noAccess: texts.describe("May not even be read."),
    denyCommands: texts.describe("Commands to block, where * is any text, such as `git push *`."),
    askCommands: texts.describe("Commands to ask about, in the same form."),
    fromGuide: z
      .record(text, text)
      .describe(
        "For one of askCommands, the line that forbids it, such as AGENTS.md:12. The guard then does not ask about it inside the project's scripts.",
      ),
    askBefore: z
      .array(z.enum(HABITS))
      .describe("Git habits to ask about: default-branch (a push to it) and skip-hooks."),
  }).describe("Guarded paths, as globs, and guarded commands."),
  tasks: optionalKeys({
    gate: z
      .preprocess(spellGate, z.enum(GATES))
      .describe(
        "What is blocked until a task is in progress. on: every tool. changes: what is known to write. off: nothing. Absent: on.",
      ),
  }).describe("The task gate."),
  plan: optionalKeys({
    goal: text.describe("What the work is for."),
    steps: texts.describe("The steps, in order."),
  }).describe("Counts at the first write only. After that, edit PLAN.md."),
  tools: optionalKeys({
    views: z.record(slug, text).describe("Name to shell command, shown by /<name> <view>."),
    actions: z.array(action).describe("Typed tools for the model."),
  }).describe(
    "The project's own commands, besides the chores. Absent: the test, lint and typecheck commands.",
  ),
  done: done.describe(
    "Checks that run when the model stops after changing files. Absent: nothing runs.",
  ),
  prompts: z
    .array(
      z.strictObject({
        name: slug.describe("The slash command."),
        description: text.optional().describe("Shown in the command list."),
        body: text.describe("The request. Pi fills in $1, $@ and $ARGUMENTS."),
      }),
    )
    .describe("Recurring requests, as slash commands. Absent: review."),
  skills: z
    .array(
      z.strictObject({
        name: skillName.describe("The skill's folder."),
        description: text.max(1024).describe("Tells the model when to load it."),
        steps: texts.min(1).describe("The procedure."),
      }),
    )
    .describe("Procedures that the model loads when they match. Absent: add-feature."),
  imported: optionalKeys({
    skills: texts.describe("Folders of skills, from the project's root."),
    prompts: texts.describe("Prompt files, from the project's root."),
  }).describe("What Pi loads from another agent's set-up. `import` sets it."),
  theme: optionalKeys({
    accent: accent.describe("The colour that the theme is made from."),
    apply: z.boolean().describe("false leaves the theme out of the committed settings."),
  }).describe("The terminal theme."),
  verifier: optionalKeys({
    claims: texts.describe("What must be true whenever work is called done."),
  }).describe("What /verify checks besides the builder's own claims."),
  chains: z
    .array(
      z.strictObject({
        name: slug.describe("Run by /chain <name>."),
        description: text.optional().describe("Shown in the list of chains."),
        steps: z.array(chainStep).min(1).describe("Each step hands its output to the next."),
      }),
    )
    .describe("Steps that run one after another. Absent: build."),
  leads: z
    .array(
      z.strictObject({
        name: slug.describe("Run by /lead <name>."),
        owns: texts.optional().describe("The paths that it looks after."),
        lessons: texts.optional().describe("What it knows from the start."),
      }),
    )
    .describe(
      "Leads that can only delegate. owns and lessons count at the first write only; then edit the expertise file.",
    ),
  audit: optionalKeys({
    ignore: texts.describe(
      "Globs, from the project's root, that audit leaves out. ! makes an exception.",
    ),
  }).describe("Settings for audit."),
  ci: optionalKeys({
    source: text
      .regex(/^\s*\P{Cc}*\s*$/u, "must be one line.")
      .describe(
        "A git URL, a tarball's URL, or a path from the project's root. Absent: the project's own dev dependency.",
      ),
  }).describe("Where the workflow installs create-harness from."),
  declined: texts.describe(
    "What `update --detect` does not propose: a path, commands.<name>, stack.<key> or leads.<name>.",
  ),
  custom: z.record(slug, z.unknown()).describe("Answers to modules' own questions, by module."),
});

export const answersSchema = z.strictObject({
  version: formatVersion.describe("The format of this file."),
  ...answerFields.shape,
});

export type AnswerFields = z.output<typeof answerFields>;
export type Answers = z.output<typeof answersSchema>;
export type Routing = NonNullable<Answers["routing"]>;

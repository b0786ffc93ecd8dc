// The built-in questions, which a module's `questions` can name. Each starts from the answers so far.

import { log } from "@clack/prompts";
import { type Answers, accent, slug } from "../../generate/answers/schema.ts";
import type { Found } from "../../generate/detect/found.ts";
import { guessSource } from "../../generate/detect/source.ts";
import { type Catalog, presetModules, withNeeds } from "../../generate/modules/catalog.ts";
import type { BuiltInQuestion } from "../../generate/modules/manifest.ts";
import { PRESETS } from "../../generate/modules/manifest-constants.ts";
import { reservedProjectNames } from "../../generate/modules/names.ts";
import { templateValues } from "../../generate/modules/values.ts";
import { readSurroundings } from "../../generate/project/surroundings.ts";
import type { PiModel } from "../../pi/available-models.ts";
import { printable } from "../report/style.ts";
import * as ask from "./ask.ts";
import { askDone } from "./done.ts";
import { askGuard } from "./guard.ts";
import type { Replies } from "./replies.ts";
import { askRouting } from "./routing.ts";

export interface Context {
  root: string;
  catalog: Catalog;
  found: Found[];
  models: PiModel[] | Promise<PiModel[]>;
}

export type Question = (answers: Answers, context: Context) => Promise<Replies>;

export const QUESTIONS: Record<string, Question> = {
  async name(answers, { catalog }) {
    const taken = (name: string) => {
      const holder = reservedProjectNames(catalog, answers).get(name.toLowerCase());
      return holder && `/${name} is taken by ${holder}. Choose another name.`;
    };
    const validate = (name: string) => ask.fits(slug)(name) ?? taken(name);
    const name = await ask.text("Project name (it becomes a slash command)", {
      fallback: answers.name,
      validate,
    });
    return { name: name.toLowerCase() };
  },

  async commands({ commands }) {
    const test = await ask.text("The command that runs the tests (none was found)", {
      hint: "such as make test, or Enter to skip",
    });
    return test ? { commands: { test, ...commands } } : {};
  },

  async conventions({ conventions = [], conventionFiles }, { found }) {
    if (conventionFiles?.length)
      log.info(
        `The model is sent ${printable(conventionFiles.join(" and "))}. Add only what is not there.`,
      );
    const choices = conventions.map((rule) => {
      const source = found.find(
        ({ key, value }) => key === "conventions" && value === rule,
      )?.source;
      return { value: rule, label: printable(rule), hint: source && printable(source) };
    });
    const rules =
      conventions.length > 0
        ? await ask.multiselect(
            "Conventions to keep (Space to toggle)",
            choices,
            conventions,
            false,
          )
        : [];
    for (;;) {
      const message =
        rules.length > 0 ? "Another convention" : "A convention that the agent must always follow";
      const rule = await ask.text(message, { hint: "one sentence, or Enter to go on" });
      if (!rule) return { conventions: rules.length > 0 ? rules : undefined };
      rules.push(rule);
    }
  },

  routing: async ({ routing }, { root, models }) => askRouting(routing, root, await models),

  guard: (answers, { root, found }) => askGuard(answers, root, found),

  done: askDone,

  async modules(_answers, { catalog }) {
    const [minimal = [], usual = [], full = []] = PRESETS.map((preset) =>
      presetModules(catalog, preset),
    );
    const extra = full.filter((name) => !usual.includes(name)).join(", ");
    const preset = await ask.select("Modules", [
      { value: "default", label: "Default", hint: `${usual.length} modules` },
      { value: "minimal", label: "Minimal", hint: minimal.join(", ") },
      { value: "full", label: "Full", hint: `also ${extra}` },
      { value: "choose", label: "Choose each" },
    ]);
    if (preset !== "choose") return { modules: presetModules(catalog, preset) };
    return {
      modules: await ask.multiselect(
        "Modules (Space to toggle)",
        moduleChoices(catalog.modules),
        usual,
      ),
    };
  },

  async theme(answers, { catalog }) {
    const { theme } = answers;
    const applyIn = (given: Answers) =>
      templateValues(given, withNeeds(catalog, answers.modules)).theme?.apply;
    const choices = [
      { value: "leave", label: "Let each person choose", hint: "it is on offer in /settings" },
      { value: "use", label: "Set it for the whole team" },
      { value: "accent", label: "Set it for the whole team, with my own accent colour" },
    ];
    const initial = applyIn(answers) === false ? "leave" : "use";
    const choice = await ask.select("The project's theme", choices, initial);
    if (choice === "leave") return { theme: { ...theme, apply: false } };
    const typed =
      choice === "accent" &&
      (await ask.text("Accent colour", {
        initial: theme?.accent,
        hint: "such as #e0a458",
        validate: ask.fits(accent),
      }));
    const colour = typed || theme?.accent;
    // Without a word of ours, a team's default would hold.
    const overrules = applyIn({ version: 1 }) === false;
    const chosen = { ...(colour && { accent: colour }), ...(overrules && { apply: true }) };
    return { theme: colour || overrules ? chosen : undefined };
  },

  async ci({ ci }, { root }) {
    const { dependency } = readSurroundings(root);
    const otherwise = dependency ? "to use the project's dev dependency" : "to say later";
    const source = await ask.text("Where the workflow installs create-harness from", {
      initial: ci?.source ?? (dependency ? undefined : guessSource(root)),
      hint: `a git URL, a tarball's URL or a path, or Enter ${otherwise}`,
    });
    return { ci: source ? { source } : undefined };
  },
} satisfies Record<BuiltInQuestion | "modules", Question>;

export function moduleChoices(modules: Catalog["modules"]): ask.Choice<string>[] {
  return modules.map(({ name, summary }) => ({ value: name, label: name, hint: summary }));
}

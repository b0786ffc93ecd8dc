import { readPersonal } from "../generate/answers/personal.ts";
import type { AnswerFields } from "../generate/answers/schema.ts";
import { studyRules } from "../generate/learn/fence.ts";
import { itemsOf } from "../generate/learn/items.ts";
import { study } from "../generate/learn/study.ts";
import { type Budget, studyTask } from "../generate/learn/task.ts";
import { withFormerLeads } from "../generate/migrate/leads.ts";
import { requiredAnswers } from "../generate/modules/check-answers.ts";
import { editAnswers } from "../generate/modules/edit-answers.ts";
import { withDefaults } from "../generate/modules/values.ts";
import { openDisk } from "../generate/plan/disk.ts";
import { lessonAdditions } from "../generate/plan/lessons.ts";
import { loadLock } from "../generate/plan/recover.ts";
import { reachableModels } from "../pi/available-models.ts";
import { findPi } from "../pi/locate.ts";
import { UserError } from "../shared/errors.ts";
import { openCatalog } from "./catalog.ts";
import { DEFAULT_BUDGET } from "./offers.ts";
import { learnedText } from "./report/learned.ts";
import { print, showProgress } from "./report/style.ts";
import { requireRoot } from "./root.ts";
import { confirmAndWrite, mayConfirm, repair, type WriteOptions } from "./write.ts";

interface LearnOptions extends WriteOptions, Partial<Record<keyof Budget, string>> {
  pi?: string;
  model?: string;
}

export async function learn(options: LearnOptions, root = requireRoot()): Promise<void> {
  const catalog = await openCatalog(root);
  const budget = budgetOf(options);
  const asking = mayConfirm(options);
  const command = findPi(options.pi);
  if (!command)
    throw new UserError("There is no Pi on PATH or at HARNESS_PI. Install it, or pass --pi.");
  await repair(root, options);
  const stored = requiredAnswers(root, catalog);
  const values = withFormerLeads(withDefaults(stored, catalog), loadLock(openDisk(root)).lock);
  const rules = studyRules(root, stored);
  const strong = readPersonal(root).routing.strong?.models ?? [values.routing?.strong ?? []].flat();
  const model = options.model ?? (await firstReachable(strong, command));

  if (!options.json) {
    const { dollars, turns, minutes } = budget;
    print(
      `${model ?? "Your Pi's model"} is reading the project. It stops at $${dollars}, ${turns} turns or ${minutes} minutes.\n`,
    );
  }
  const task = studyTask(root, values, budget);
  const { draft, spent } = await study({
    root,
    answers: stored,
    rules,
    task,
    command,
    model,
    budget,
    progress: showProgress,
  });
  const { proposals, dropped } = itemsOf(draft, { root, catalog, stored, values, rules });
  if (!options.json) print(`${learnedText(proposals, dropped, spent)}\n`);
  const kept =
    asking && proposals.length > 0
      ? await (await import("./interview/learn.ts")).tick(proposals)
      : proposals;

  const withKept = (start: AnswerFields) => {
    const fields = { ...start };
    for (const item of kept) Object.assign(fields, item.apply(fields));
    return fields;
  };
  const answers = (current: string | undefined) => editAnswers(current, catalog, withKept);
  const leads = kept.filter(({ kind }) => kind === "lead");
  const more = { budget, spent, items: kept, dropped };
  await confirmAndWrite(
    {
      root,
      catalog,
      answers,
      additions: lessonAdditions(leads.map(({ name = "", lines }) => [name, lines])),
    },
    { ...options, more },
    asking,
  );
}

function budgetOf(options: LearnOptions): Budget {
  const amount = (key: keyof Budget) => {
    const value = Number(options[key] ?? DEFAULT_BUDGET[key]);
    if (value > 0 && value <= 10_000) return value;
    throw new UserError(`--${key} takes a number above 0, such as ${DEFAULT_BUDGET[key]}.`);
  };
  return { dollars: amount("dollars"), turns: amount("turns"), minutes: amount("minutes") };
}

/** `--model` would settle for a near match, so a model that this Pi lacks is not asked for. */
async function firstReachable(wanted: string[], command: string[]): Promise<string | undefined> {
  const models =
    wanted.length > 0 ? await reachableModels(command, new AbortController().signal) : [];
  return wanted.find((name) => models.some((model) => model.name === name));
}

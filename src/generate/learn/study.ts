// Has a read-only child of the user's own Pi study the project, within a budget.

import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import * as z from "zod";
import { Masker } from "../../guard/masks/masker.ts";
import type { Rules } from "../../guard/rules/rules-format.ts";
import { type PiEvent, PiSession } from "../../pi/session.ts";
import { placeAt } from "../../runtime/project/place.ts";
import { Cancelled, messageOf, UserError } from "../../shared/errors.ts";
import { textOf } from "../../shared/text.ts";
import type { Answers } from "../answers/schema.ts";
import { type Draft, parseDraft } from "./draft.ts";
import { writeGuard } from "./fence.ts";
import { type Budget, retryTask, WRAP_UP } from "./task.ts";

export type Spent = Omit<Budget, "minutes">;

export interface Study {
  root: string;
  answers: Answers;
  rules: Rules;
  task: string;
  command: string[];
  /** provider/id. Absent: the one that the user's Pi starts on. */
  model?: string;
  budget: Budget;
  progress(text: string): void;
}

/** At this share of the budget, the agent is told to answer. */
const NEARLY = 0.8;

const READ_ONLY = [
  "--no-approve",
  "--no-session",
  "--no-mcp",
  "--no-skills",
  "--no-prompt-templates",
  "--tools",
  "read,grep,find,ls",
];

const replySchema = z.object({
  role: z.literal("assistant"),
  content: z.array(z.looseObject({ type: z.string() })),
  stopReason: z.string(),
  errorMessage: z.string().optional(),
  usage: z.object({ cost: z.object({ total: z.number() }) }),
});
type Reply = z.output<typeof replySchema>;

/** A bad answer gets one retry. */
export async function study(given: Study): Promise<{ draft: Draft; spent: Spent }> {
  refusePisRename(given.root);
  // The task quotes the project's history.
  const task = new Masker(placeAt(given.root)).refresh(given.rules).mask(given.task);
  const child = new Child(given);
  try {
    const first = parseDraft(await child.ask(task));
    const answer = "draft" in first ? first : parseDraft(await child.ask(retryTask(first.problem)));
    if ("draft" in answer) return { draft: answer.draft, spent: child.spent };
    throw new UserError(
      `The model twice gave an answer that is no draft: ${answer.problem}. Run it again, or try another model with --model.`,
    );
  } finally {
    await child.close();
  }
}

function refusePisRename(root: string): void {
  const has = (name: string) => fs.existsSync(path.join(root, ".pi", name));
  if (has("commands") && !has("prompts")) {
    throw new UserError(
      ".pi/commands  would be renamed by Pi as it starts. Rename it to .pi/prompts yourself first.",
    );
  }
}

class Child {
  readonly spent: Spent = { dollars: 0, turns: 0 };
  private readonly study: Study;
  private readonly scratch = fs.mkdtempSync(path.join(os.tmpdir(), "harness-learn-"));
  private readonly pi: PiSession;
  private readonly timer: NodeJS.Timeout;
  private readonly interrupt = () => this.stop(new Cancelled());
  private last: Reply | undefined;
  private stopped: Error | undefined;
  private isWarned = false;

  constructor(study: Study) {
    const { root, answers, rules, command, model, budget } = study;
    this.study = study;
    const args = [
      ...READ_ONLY,
      "-e",
      writeGuard(this.scratch, answers, rules),
      ...(model ? ["--model", model] : []),
    ];
    const env = { ...process.env, HARNESS_ROOT: this.scratch, HARNESS_CHILD: "1" };
    this.pi = new PiSession({
      command,
      args,
      cwd: root,
      env,
      onEvent: (event) => this.follow(event),
    });
    this.timer = setTimeout(
      () => this.overBudget(`${budget.minutes} minutes`, "--minutes"),
      budget.minutes * 60_000,
    );
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, this.interrupt);
  }

  async ask(message: string): Promise<string> {
    this.last = undefined;
    await this.pi.prompt(message).catch((error) => {
      throw this.stopped ?? new UserError(`The study could not run. ${messageOf(error)}`);
    });
    return this.answer();
  }

  async close(): Promise<void> {
    clearTimeout(this.timer);
    for (const signal of ["SIGINT", "SIGTERM"]) process.off(signal, this.interrupt);
    await this.pi.close();
    fs.rmSync(this.scratch, { recursive: true, force: true });
    this.study.progress("");
  }

  private answer(): string {
    const { last } = this;
    if (this.stopped) throw this.stopped;
    if (last && !["error", "aborted"].includes(last.stopReason)) return textOf(last.content);
    throw new UserError(
      `The model failed: ${last?.errorMessage ?? "it gave no answer"}. Check that \`pi -p hello\` works.`,
    );
  }

  private follow(event: PiEvent): void {
    const { budget, progress } = this.study;
    const { spent } = this;
    if (event.type === "tool_execution_start") {
      const subject = z
        .object({ path: z.string().optional(), pattern: z.string().optional() })
        .safeParse(event.args).data;
      const call = `${event.toolName} ${subject?.pattern ?? subject?.path ?? ""}`;
      progress(`Turn ${spent.turns} of ${budget.turns}, $${spent.dollars.toFixed(2)}: ${call}`);
    }
    const reply =
      event.type === "message_end" ? replySchema.safeParse(event.message).data : undefined;
    if (!reply) return;
    this.last = reply;
    spent.turns++;
    spent.dollars += reply.usage.cost.total;
    // An answer that has been paid for is kept.
    if (reply.content.some(({ type }) => type === "toolCall")) this.holdToBudget();
  }

  private holdToBudget(): void {
    const { dollars, turns } = this.study.budget;
    const used = Math.max(this.spent.dollars / dollars, this.spent.turns / turns);
    if (this.spent.dollars >= dollars) this.overBudget(`$${dollars}`, "--dollars");
    else if (this.spent.turns >= turns) this.overBudget(`${turns} turns`, "--turns");
    else if (used >= NEARLY && !this.isWarned) {
      this.isWarned = true;
      this.pi.send("steer", { message: WRAP_UP }).catch(() => {}); // A dead Pi is reported by `ask`.
    }
  }

  private overBudget(limit: string, flag: string): void {
    this.stop(
      new UserError(
        `The study reached its budget of ${limit} without an answer. Raise it with ${flag}.`,
      ),
    );
  }

  private stop(why: Error): void {
    this.stopped ??= why;
    this.pi.kill();
  }
}

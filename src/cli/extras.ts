// The last question, once the harness is written.

import { DEFAULT_RETRIES } from "../generate/answers/defaults.ts";
import type { Answers } from "../generate/answers/schema.ts";
import { moduleNames } from "../generate/modules/catalog.ts";
import { editAnswers } from "../generate/modules/edit-answers.ts";
import { hasPersonalGuard } from "../generate/personal/installed.ts";
import { agentFolder, findPi } from "../pi/locate.ts";
import { hasPersonalRules } from "../runtime/project/layers.ts";
import { Cancelled } from "../shared/errors.ts";
import { changeGlobal } from "./global.ts";
import { type Choice, multiselect } from "./interview/ask.ts";
import { usualChecks } from "./interview/done.ts";
import type { Setting } from "./interview/interview.ts";
import { DEFAULT_BUDGET, learn } from "./learn.ts";
import { confirmAndWrite } from "./write.ts";

/** Each writes outside the repository, or costs money or time, so Enter takes none. Nor does Escape. */
export async function offerExtras(
  answers: Answers,
  { root, catalog, pi }: Setting,
  global = true,
): Promise<void> {
  const offers: Choice<string>[] = [];
  if (global && !(hasPersonalGuard() && hasPersonalRules()))
    offers.push({
      value: "guard",
      label: "Guard folders that have no harness too",
      hint: `puts a personal guard with rules of your own in ${agentFolder()}`,
    });
  if (findPi(pi))
    offers.push({
      value: "learn",
      label: `Have your Pi's model study the project, for at most $${DEFAULT_BUDGET.dollars}`,
      hint: "it drafts conventions, leads and a skill, and you tick what to keep",
    });
  const checks = usualChecks(answers);
  if (checks.length > 0 && moduleNames(catalog, answers.modules).includes("tools"))
    offers.push({
      value: "done",
      label: `Check "done": run ${checks.join(", ")} when the model stops`,
      hint: "only after it changed files; a failure goes back to it",
    });
  if (offers.length === 0) return;

  const question = "Anything more? (Space to tick, Enter to finish)";
  const wanted = await multiselect(question, offers, [], false).catch((error): string[] => {
    if (error instanceof Cancelled) return [];
    throw error;
  });
  if (wanted.includes("done")) {
    const done = { checks, retries: DEFAULT_RETRIES };
    const withDone = (current: string | undefined) =>
      editAnswers(current, catalog, () => ({ done }));
    await confirmAndWrite({ root, catalog, answers: withDone }, {}, false);
  }
  if (wanted.includes("guard")) await changeGlobal("init", [], { yes: true });
  if (wanted.includes("learn")) await learn({ pi }, root);
}

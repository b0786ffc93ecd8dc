// The last question, once the harness is written.
import { changeGlobal } from "../cli/global.ts";
import { DEFAULT_BUDGET, learn } from "../cli/learn.ts";
import { Cancelled } from "../errors.ts";
import { hasPersonalGuard } from "../personal/installed.ts";
import { agentFolder, findPi } from "../pi/locate.ts";
import { type Choice, multiselect } from "./ask.ts";

/** One writes outside the repository and the other costs money, so Enter takes neither. Nor does Escape. */
export async function offerExtras(root: string, pi?: string): Promise<void> {
  const offers: Choice<string>[] = [];
  if (!hasPersonalGuard())
    offers.push({
      value: "guard",
      label: "Guard subfolders and other projects too",
      hint: `puts a personal guard in ${agentFolder()}`,
    });
  if (findPi(pi))
    offers.push({
      value: "learn",
      label: `Have your Pi's model study the project, for at most $${DEFAULT_BUDGET.dollars}`,
      hint: "it drafts conventions, leads and a skill, and you tick what to keep",
    });
  if (offers.length === 0) return;

  const question = "Anything more? (Space to tick, Enter to finish)";
  const wanted = await multiselect(question, offers, [], false).catch((error): string[] => {
    if (error instanceof Cancelled) return [];
    throw error;
  });
  if (wanted.includes("guard")) await changeGlobal("init", [], { yes: true });
  if (wanted.includes("learn")) await learn({ pi }, root);
}

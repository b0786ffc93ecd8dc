// What follows the interview, once the harness is written.

import { hasPersonalGuard } from "../generate/personal/installed.ts";
import { agentFolder } from "../pi/locate.ts";
import { hasPersonalRules } from "../runtime/project/layers.ts";
import { Cancelled, UserError } from "../shared/errors.ts";
import { changeGlobal } from "./global.ts";
import { select } from "./interview/ask.ts";
import type { Setting } from "./interview/interview.ts";
import { learn } from "./learn.ts";
import { print, printable, printableLines } from "./report/style.ts";

export async function afterWriting(
  { root, pi }: Setting,
  { learns = false, global = true },
): Promise<void> {
  if (learns) {
    print("");
    await learn({ pi }, root).catch((error) => {
      if (!(error instanceof UserError || error instanceof Cancelled)) throw error;
      const why = error instanceof Cancelled ? "" : `${printableLines(error.message)}\n`;
      print(`${why}The harness stands as it was written. To try again: npx create-harness learn`);
    });
  }
  if (!global || (hasPersonalGuard() && hasPersonalRules())) return;
  // It writes outside the repository, so Enter declines, and so does Escape.
  // In a yes-or-no prompt, an Enter that was typed while `learn` ran would flip the answer.
  const choice = await select("Guard folders that have no harness too?", [
    { value: "no", label: "No" },
    { value: "yes", label: "Yes", hint: `puts rules of your own in ${printable(agentFolder())}` },
  ]).catch((error) => {
    if (!(error instanceof Cancelled)) throw error;
  });
  if (choice === "yes") await changeGlobal("init", [], { yes: true });
}

import { log, outro } from "@clack/prompts";
import type { Outcome, Request } from "../../generate/pipeline.ts";
import { type Change, type Choice, writesOf } from "../../generate/plan/change.ts";
import { Cancelled } from "../../shared/errors.ts";
import { CONFLICT } from "../../shared/paths.ts";
import { changesTree } from "../report/changes.ts";
import { hunks, paintPatch } from "../report/patch.ts";
import { printable } from "../report/style.ts";
import * as ask from "./ask.ts";

/** Asks about each file that needs a decision, shows what will be written, and gives the request as agreed. */
export async function review<Asked extends Pick<Request, "choose">>(
  request: Asked,
  { dryRun }: { dryRun?: boolean },
  preview: (request: Asked) => Promise<Outcome>,
): Promise<Asked> {
  const choices = new Map<string, Choice | undefined>();
  const agreed: Asked = {
    ...request,
    choose: (file) => choices.get(file.path) ?? request.choose?.(file),
  };
  for (const change of (await preview(request)).changes)
    choices.set(change.path, await decide(change));

  const { changes, warnings } = await preview(agreed);
  const tree = changesTree(changes);
  if (tree) log.message(tree);
  for (const { message } of warnings) log.warn(printable(message));
  if (!dryRun && writesOf(changes).length > 0 && !(await ask.confirm("Write these files?", true)))
    throw new Cancelled();
  outro();
  return agreed;
}

async function decide({
  path,
  action,
  foreign,
  note,
  marked,
}: Change): Promise<Choice | undefined> {
  if (action === "conflict") {
    log.warn(`You and the template both changed ${printable(path)}:\n${conflictsIn(marked ?? "")}`);
    const choice = await ask.select("Where they differ, take", [
      {
        value: "later",
        label: "Later",
        hint: `yours stays, and the merge goes to ${path}${CONFLICT}`,
      },
      { value: "mine", label: "Mine" },
      { value: "theirs", label: "Theirs", hint: "the template's; a copy of yours is kept" },
    ]);
    return choice === "later" ? undefined : choice;
  }
  if (!foreign) return undefined;
  const replace = await ask.confirm(
    `${path}: ${note}. Take the template's instead? A copy is kept.`,
    false,
  );
  return replace ? "replace" : undefined;
}

const MOST_LINES = 40;

/** Just the marked places of a merge, as a diff from the user's lines to the template's. */
function conflictsIn(marked: string): string {
  const lines = [
    ...marked.matchAll(/^<{7} .*\n([\s\S]*?)^\|{7} [\s\S]*?^={7}\n([\s\S]*?)^>{7} /gm),
  ].flatMap(([, mine = "", theirs = ""]) =>
    paintPatch(hunks(mine, theirs).replace(/^@@.*/gm, "@@ - mine, + theirs")).split("\n"),
  );
  return [...lines.slice(0, MOST_LINES), ...(lines.length > MOST_LINES ? ["…"] : [])].join("\n");
}

import { log, outro } from "@clack/prompts";
import { Cancelled } from "../errors.ts";
import { preview, type Request } from "../pipeline.ts";
import { type Change, type Choice, writesOf } from "../plan/change.ts";
import { changesTree } from "../report/changes.ts";
import { printable } from "../report/style.ts";
import * as ask from "./ask.ts";

/** Asks about each file that needs a decision, shows what will be written, and gives the request as agreed. */
export async function review(request: Request, { dryRun }: { dryRun?: boolean }): Promise<Request> {
  const choices = new Map<string, Choice | undefined>();
  const agreed: Request = { ...request, choose: (file) => choices.get(file.path) ?? request.choose?.(file) };
  for (const change of (await preview(request)).changes) choices.set(change.path, await decide(change));

  const { changes, warnings } = await preview(agreed);
  const tree = changesTree(changes);
  if (tree) log.message(tree);
  for (const { message } of warnings) log.warn(printable(message));
  if (!dryRun && writesOf(changes).length > 0 && !(await ask.confirm("Write these files?", true)))
    throw new Cancelled();
  outro();
  return agreed;
}

async function decide({ path, foreign, note }: Change): Promise<Choice | undefined> {
  if (!foreign) return undefined;
  const replace = await ask.confirm(`${path}: ${note}. Take the template's instead? A copy is kept.`, false);
  return replace ? "replace" : undefined;
}

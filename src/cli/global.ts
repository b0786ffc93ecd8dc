// `init`, `update` and `remove` with --global.

import { PERSONAL_MODULE } from "../generate/personal/files.ts";
import { type PersonalRequest, previewPersonal } from "../generate/personal/preview.ts";
import { type Outcome, writing } from "../generate/pipeline.ts";
import { writesOf } from "../generate/plan/change.ts";
import { agentFolder } from "../pi/locate.ts";
import { hasPersonalRules } from "../runtime/project/layers.ts";
import { UserError } from "../shared/errors.ts";
import {
  changesJson,
  changesTree,
  hasConflict,
  howToReload,
  warningLine,
} from "./report/changes.ts";
import { print, printable, printJson } from "./report/style.ts";
import { mayConfirm, repair, type WriteOptions } from "./write.ts";

type Verb = PersonalRequest["verb"];

const FOR_PROJECTS = ["answers", "preset", "modules", "from", "detect", "check"];

function done(verb: Verb, reload: string): string {
  if (verb === "update") return reload;
  if (verb === "remove") return `\`init\` and \`update\` will not put it back. ${reload}`;
  const reach = hasPersonalRules() ? "every folder" : "every repository that has a harness";
  return `The personal guard watches ${reach}. ${reload}\nProve that it works: npx create-harness audit --global`;
}

/** `named` are the command's arguments: a folder, or modules. */
export async function changeGlobal(
  verb: Verb,
  named: string[],
  options: WriteOptions & { rules?: boolean },
): Promise<void> {
  refuseProjectInput(verb, named, options);
  const root = agentFolder();
  const asking = mayConfirm(options);
  await repair(root, options);

  const forced = verb === "update" ? "theirs" : "replace";
  const choose = () => (options.force ? forced : undefined);
  const request: PersonalRequest = { verb, rules: options.rules, choose };
  const agreed = asking
    ? await (await import("./interview/review.ts")).review(request, options, previewPersonal)
    : request;
  const planned = () => previewPersonal(agreed);
  const outcome = await (options.dryRun ? planned() : writing(root, planned));
  if (options.json) printJson(changesJson(root, outcome, !!options.dryRun));
  else print([...(asking ? [] : details(outcome)), ending(verb, outcome, options)].join("\n\n"));
  if (hasConflict(outcome)) process.exitCode = 1;
}

function refuseProjectInput(verb: Verb, named: string[], options: WriteOptions): void {
  const flags = Object.keys(options).filter((key) => FOR_PROJECTS.includes(key));
  const names = named.filter((name) => verb !== "remove" || name !== PERSONAL_MODULE);
  const [extra] = [...names, ...flags.map((flag) => `--${flag}`)];
  if (!extra) return;
  throw new UserError(
    `--global is only for the personal guard in ${agentFolder()}. Leave out ${extra}.`,
  );
}

function details({ changes, warnings }: Outcome): string[] {
  const tree = changesTree(changes);
  return [...(tree ? [`${printable(agentFolder())}\n${tree}`] : []), ...warnings.map(warningLine)];
}

function ending(verb: Verb, outcome: Outcome, { dryRun }: WriteOptions): string {
  if (dryRun) return "Dry run: nothing was written.";
  if (hasConflict(outcome))
    return "Bring what you want into your file, delete the .conflict file, and run `update --global`.";
  return writesOf(outcome.changes).length > 0
    ? done(verb, howToReload(outcome.changes))
    : "Nothing to change.";
}

// Of two skills, prompts or themes with one name, Pi takes the first and passes over the other.

import path from "node:path";
import { isShipped } from "../../generate/modules/catalog.ts";
import { PI_COMMANDS, PI_COMMANDS_WITH_ARGUMENTS, PI_SCREEN_COMMANDS } from "../../pi/names.ts";
import { isLoaded, type Resource } from "../../pi/resources.ts";
import type { Files } from "../../shared/input/files.ts";
import type { Finding } from "../finding.ts";
import { allOf, broken, type Judgement, stray } from "../judgement.ts";
import type { Harness } from "./harness.ts";
import { takesArguments } from "./placeholders.ts";
import type { Program } from "./program.ts";
import { keysOf } from "./prose.ts";

/** The name that Pi gives a resource, if it takes the file at all. */
export function nameInPi(files: Files, { type, path: file }: Resource): string | undefined {
  if (!files.isFile(file) || type === "extensions") return undefined;
  if (type === "prompts") return path.posix.basename(file, ".md");
  const { name, description } = type === "themes" ? files.json(file) : keysOf(files.head(file));
  const given = typeof name === "string" && name ? name : undefined;
  if (type === "themes") return given;
  const isTaken = typeof description === "string" && description.trim() !== "";
  return isTaken ? (given ?? path.basename(path.dirname(files.at(file)))) : undefined;
}

/** Each of these that Pi loads and another does not win over, and for the others who wins. */
export function winnersOf(files: Files, resources: Resource[]): Map<Resource, Resource> {
  const first = new Map<string, Resource>();
  const winners = new Map<Resource, Resource>();
  for (const resource of resources.filter(isLoaded)) {
    const name = nameInPi(files, resource);
    if (name === undefined) continue;
    const winner = first.get(`${resource.type} ${name}`) ?? resource;
    first.set(`${resource.type} ${name}`, winner);
    winners.set(resource, winner);
  }
  return winners;
}

/** A team's manifest lists its prompts among its commands, so there only the code counts. */
const commandsOf = ({ module, commands, sources }: Program): string[] =>
  module && isShipped(module) ? commands : sources.flatMap((source) => source.commands);

/** Pi looks at its own commands first, then at those of extensions, and only then at prompts. */
function hiddenPrompt(file: string, { programs, files, warnings }: Harness): Judgement | undefined {
  const name = path.posix.basename(file, ".md");
  const isOnlyAlone =
    PI_SCREEN_COMMANDS.includes(name) && !PI_COMMANDS_WITH_ARGUMENTS.includes(name);
  if (isOnlyAlone && takesArguments(files.text(file) ?? "")) {
    const message = `${file} expands only when /${name} is typed with an argument: alone, that is Pi's own command. Rename the file.`;
    warnings.push({ code: "command-clash", message, path: file });
    return undefined;
  }
  const holder = PI_COMMANDS.includes(name)
    ? "Pi's own command"
    : programs.find((program) => program.loadedBy !== "flag" && commandsOf(program).includes(name))
        ?.entry;
  const reason = `/${name} goes to ${holder}, so this prompt does not expand.`;
  return holder ? broken("shadowed", reason, "Rename the file, or delete it.") : undefined;
}

export function markShadowed(findings: Map<string, Finding>, harness: Harness): void {
  const { files, resources, programs } = harness;
  for (const [resource, winner] of winnersOf(files, resources)) {
    const finding = findings.get(resource.path);
    // An extension may take the command in order to send this very file.
    const isPrompt =
      resource.type === "prompts" && !programs.some(({ reads }) => reads.includes(resource.path));
    const hidden = isPrompt && finding && hiddenPrompt(resource.path, harness);
    if (finding && hidden) Object.assign(finding, allOf([hidden, finding]));
    if (winner === resource || !finding) continue;
    // Pi takes a broken prompt or theme for none, and goes on to the next.
    if (winner.type !== "skills" && findings.get(winner.path)?.status === "broken") continue;
    const isCopy = files.text(resource.path) === files.text(winner.path);
    const judgement = stray(
      "shadowed",
      `${winner.path} has the same ${isCopy ? "name and text" : "name"}, and Pi takes that one.`,
      isCopy
        ? "If another agent reads this copy, make one a link to the other, so that they stay the same."
        : "Give one of them another name. If this one is for another agent, leave it out with audit.ignore.",
    );
    Object.assign(finding, judgement);
  }
}

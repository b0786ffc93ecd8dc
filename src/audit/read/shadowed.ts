// Of two skills, prompts or themes with one name, Pi takes the first and passes over the other.
import path from "node:path";
import { isLoaded, type Resource } from "../../pi/resources.ts";
import type { Files } from "../../shared/input/files.ts";
import type { Finding } from "../finding.ts";
import { stray } from "../judgement.ts";
import type { Harness } from "./harness.ts";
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

export function markShadowed(findings: Map<string, Finding>, { files, resources }: Harness): void {
  for (const [resource, winner] of winnersOf(files, resources)) {
    const finding = findings.get(resource.path);
    if (winner === resource || !finding) continue;
    // Pi takes a broken prompt or theme for none, and goes on to the next.
    if (winner.type !== "skills" && findings.get(winner.path)?.status === "broken") continue;
    const isCopy = files.text(resource.path) === files.text(winner.path);
    const judgement = stray(
      "shadowed",
      `${winner.path} has the same ${isCopy ? "name and text" : "name"}, and Pi takes that one.`,
      isCopy
        ? "If another agent reads this copy, make one a link to the other, so that they stay the same."
        : "Give one of them another name.",
    );
    Object.assign(finding, judgement);
  }
}

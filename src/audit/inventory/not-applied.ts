// Detects a forgotten `update`: the answers now render something other than what the lock recorded.
import type { Answers } from "../../generate/answers/schema.ts";
import { withFormerLeads } from "../../generate/migrate/leads.ts";
import type { Catalog } from "../../generate/modules/catalog.ts";
import { entryFor, type Lock } from "../../generate/plan/lock.ts";
import {
  readSurroundings,
  type Surroundings,
  withOtherTools,
} from "../../generate/project/surroundings.ts";
import { render } from "../../generate/render/render.ts";
import { LIB } from "../../generate/render/runtime.ts";
import type { Files } from "../../shared/input/files.ts";
import { some } from "../../shared/input/some.ts";
import { broken, type Judgement } from "../judgement.ts";

export function notApplied(
  answers: Answers,
  lock: Lock,
  files: Files,
  catalog: Catalog,
): Judgement | undefined {
  // An open conflict holds other files back, and has its own warning. Without a team's modules, nothing can be compared.
  const isHeld = [...lock.values()].some(({ conflict }) => conflict !== undefined);
  if (isHeld || (answers.from && !catalog.from)) return undefined;

  function behind(surroundings: Surroundings): string[] {
    const fresh = render(withFormerLeads(answers, lock), catalog, surroundings);
    const changed = fresh.filter((file) => {
      const entry = lock.get(file.path);
      if (file.module === LIB) return false;
      // Code that was there first is never taken into the lock.
      if (!entry) return !files.shape(file.path);
      // Without ci.source, the workflow follows the project's package.json, and no answer.
      if (file.once || (file.module === "ci" && !answers.ci?.source)) return false;
      return !hasChanges(files.text(file.path) ?? "", entry.base, entryFor(file).base);
    });
    const dropped = [...lock].filter(
      ([file, { module, kept }]) =>
        module !== LIB && !kept && !fresh.some(({ path }) => path === file),
    );
    return [...changed.map(({ path }) => path), ...dropped.map(([file]) => file)];
  }

  const now = readSurroundings(files.root);
  const due = behind(now);
  // That the project has taken up Jest or a formatter is no change of the answers.
  const isOfProject = () => withOtherTools(now).some((earlier) => behind(earlier).length === 0);
  if (due.length === 0 || isOfProject()) return undefined;
  const subject = answers.from ? "It, or a module of the team's, has" : "It has";
  return broken(
    "not-applied",
    `${subject} changed since the last run, and that has not reached ${some(due, 3)}.`,
    "Run `npx create-harness update`.",
  );
}

/** Whether a file has each line that the new text brings, and none that it takes away. */
function hasChanges(text: string, before: string, after: string): boolean {
  if (before === after || text === after) return true;
  const [mine, old, fresh] = [text, before, after].map((one) => new Set(one.split("\n")));
  const changed = `${before}\n${after}`
    .split("\n")
    .filter((line) => old?.has(line) !== fresh?.has(line));
  return changed.length > 0 && changed.every((line) => mine?.has(line) === fresh?.has(line));
}

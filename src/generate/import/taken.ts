// The names that a harness already uses, so that nothing imported hides something or is hidden.

import type { Answers } from "../answers/schema.ts";
import type { Catalog } from "../modules/catalog.ts";
import { targetOf } from "../modules/manifest-values.ts";
import { reservedCommands } from "../modules/names.ts";
import { withDefaults } from "../modules/values.ts";
import { YOURS } from "../plan/change.ts";
import { openDisk } from "../plan/disk.ts";
import { loadLock } from "../plan/recover.ts";
import { isCopy } from "./copy.ts";

/** Commands of ours that give way to a prompt of their name. */
const YIELDING = ["remember"];

/** With `importing`, the names of earlier imported copies count as free, since the import writes those copies again. */
export function takenNames(root: string, answers: Answers, catalog: Catalog, importing = false) {
  const disk = openDisk(root);
  const { lock } = loadLock(disk);
  const values = withDefaults(answers, catalog);
  // Those of modules that are not installed count too, so that adding one later cannot collide.
  const ofModules = catalog.modules.flatMap(({ files }) => files.map(targetOf));

  const isAnothers = (file: string) => {
    const text = disk.read(file)?.text;
    const entry = lock.get(file);
    // One that the answers no longer have goes in this same run, unless it was edited.
    const isLeaving = entry && entry.module !== YOURS && entry.base === text;
    return (
      ofModules.includes(file) || (text !== undefined && !(importing && isCopy(text)) && !isLeaving)
    );
  };
  const isAmong = (entries: { name: string }[] | undefined, name: string) =>
    !!entries?.some((entry) => entry.name === name);
  const commands = reservedCommands(catalog);
  return {
    command: (name: string) =>
      (commands.has(name) && !YIELDING.includes(name)) ||
      name === values.name ||
      isAmong(values.prompts, name) ||
      isAnothers(`.pi/prompts/${name}.md`),
    skill: (name: string) =>
      isAmong(values.skills, name) ||
      (/^[\w-]+$/.test(name) && isAnothers(`.pi/skills/${name}/SKILL.md`)),
    /** Whether a file is one that the harness generates. */
    isGenerated: (file: string) => (lock.get(file)?.module ?? YOURS) !== YOURS,
    agent: (name: string) =>
      name === "worker" ||
      values.leads?.some((lead) => `${lead.name}-lead` === name) ||
      isAnothers(`.pi/agents/${name}.md`),
  };
}

export type Taken = ReturnType<typeof takenNames>;

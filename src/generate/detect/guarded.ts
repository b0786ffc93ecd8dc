import { globWeight, isCheapGlob } from "../../guard/rules/limits.ts";
import type { Answers } from "../answers/schema.ts";
import type { Found } from "./found.ts";
import { DATABASE, findDatabases } from "./guarded/databases.ts";
import { Evidence } from "./guarded/evidence.ts";
import { findGenerated, GENERATED_NAMES, SUSPECT_NAMES } from "./guarded/generated.ts";
import { findMigrations, MIGRATION_SIGNS } from "./guarded/migrations.ts";
import { findSecretFiles, SECRET_NAMES } from "./guarded/secrets.ts";
import { findState, TERRAFORM } from "./guarded/terraform.ts";
import type { ProjectFiles } from "./project-files.ts";

const NAMES = [
  ...MIGRATION_SIGNS,
  ...GENERATED_NAMES,
  ...SUSPECT_NAMES,
  DATABASE,
  TERRAFORM,
  ...SECRET_NAMES,
];

/** The four lists together stay within the size limit of the rules, with room for the user's own. */
const ROOM_OF_A_RULE = 400;

/** The paths worth guarding, at any depth. In each list, an exception comes after what it is an exception to. */
export function detectGuarded(files: ProjectFiles): { guard: Answers["guard"]; found: Found[] } {
  const evidence = new Evidence(files, NAMES);
  const migrations = findMigrations(evidence);
  const rules = {
    noDelete: [...findDatabases(evidence), ...findState(evidence)],
    addOnly: migrations.globs,
    readOnly: findGenerated(evidence, migrations.roots),
    noAccess: findSecretFiles(evidence),
  };

  const guard: Record<string, string[]> = {};
  const found: Found[] = [];
  for (const [rule, guarded] of Object.entries(rules)) {
    let room = ROOM_OF_A_RULE;
    for (const { glob, source } of guarded) {
      if (guard[rule]?.includes(glob) || !isCheapGlob(glob) || globWeight(glob) > room) continue;
      room -= globWeight(glob);
      guard[rule] = [...(guard[rule] ?? []), glob];
      found.push({ key: `guard.${rule}`, value: glob, source });
    }
  }
  return { guard: found.length > 0 ? guard : undefined, found };
}

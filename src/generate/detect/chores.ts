// A project's chores. They become tools that run unattended, so none asks, installs, deploys or changes a database.
// In a command, `{name}` or `{file}` stands for one shell word. A candidate runs in its `folder`, and `{file}` is a path from there.
import { generateCommand } from "./chores/generators.ts";
import { migrationCommands } from "./chores/migrations.ts";
import type { Project } from "./chores/project.ts";
import { oneTest } from "./chores/tests.ts";
import type { Candidate } from "./commands/candidates.ts";

export { generatorOf } from "./chores/generators.ts";
export type { Project } from "./chores/project.ts";
export { testsOf } from "./chores/tests.ts";

export function detectChores(
  project: Project,
): Partial<Record<"migration" | "generate" | "oneTest", Candidate>> {
  return {
    migration: migrationCommands(project).tool,
    generate: generateCommand(project),
    oneTest: oneTest(project),
  };
}

/** How a person makes a migration, even if that is unfit to be a tool. It may hold `{name}`, or the guide's own placeholder. */
export const migrationMaker = (project: Project): Candidate | undefined =>
  migrationCommands(project).byPerson;

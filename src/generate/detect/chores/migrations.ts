// The command that makes a database migration.
import type { Candidate } from "../commands/candidates.ts";
import { lineOf } from "../commands/steps.ts";
import type { Migrator } from "../stacks/stack.ts";
import { ofAllStacks } from "../stacks.ts";
import {
  guideCommands,
  inContainer,
  type Project,
  runs,
  tasksNamed,
  usualCommands,
} from "./project.ts";
import { rewrite } from "./rewrite.ts";

/** These serve any stack. Flyway's and Liquibase's migrations are written by hand. */
const COMMON: Migrator[] = [
  {
    program: "supabase migration new",
    naming: "{name}",
    usual: (dir) =>
      dir.has("supabase/config.toml") &&
      dir.hasFolder("supabase/migrations") &&
      `${dir.data("package.json")("devDependencies.supabase") ? "npx " : ""}supabase migration new`,
  },
  {
    program: "dbmate( \\S+)* new",
    naming: "{name}",
    usual: (dir) => {
      const folder = dir.path("db/migrations");
      const name = dir.files.namesIn(folder).find((one) => one.endsWith(".sql"));
      return !!name && dir.files.head(`${folder}/${name}`).includes("migrate:up") && "dbmate new";
    },
  },
  // Atlas starts a database to compare with, and Sqitch opens an editor.
  { program: "atlas migrate diff", needsPerson: true },
  {
    program: "sqitch add",
    needsPerson: true,
    usual: (dir) => dir.has("sqitch.plan") && "sqitch add {name}",
  },
  {
    program: "atlas migrate new",
    valued: "--dir --env",
    naming: "{name}",
    usual: (dir) => dir.has("migrations/atlas.sum") && !dir.has("atlas.hcl") && "atlas migrate new",
  },
];

const MIGRATORS = [...ofAllStacks(({ migrators }) => migrators), ...COMMON];
const TASK_NAME = /migrat|revision|(^|[:_-])(db|drizzle|prisma|schema)([:_-]|$)|^generate$/i;
/** With these it makes no migration, or not the usual kind. */
const OTHER_USE = / --(check|dry-run|merge|empty|custom|help|edit)\b/;

export function migrationCommands(project: Project): { tool?: Candidate; byPerson?: Candidate } {
  const written = [...guideCommands(project), ...tasksNamed(project, TASK_NAME)].flatMap(
    (candidate, at) => {
      const steps = project.follower
        .trace(candidate)
        .filter((step) => !OTHER_USE.test(lineOf(step)));
      // A task that sets up or starts the whole project may make a migration on its way.
      if (!TASK_NAME.test(candidate.command.replace(/\s+/g, ":")) && steps.length > 2) return [];
      return steps.flatMap((step) => {
        const migrator = MIGRATORS.find((one) =>
          inContainer(step)
            ? new RegExp(`[ /](${one.program})( |$)`).test(lineOf(step))
            : runs(step, one),
        );
        return migrator
          ? { candidate, step, migrator, asWritten: project.guide[at] ?? candidate }
          : [];
      });
    },
  );
  const [first] = written;
  if (first) {
    const [tool] = written
      .filter(
        ({ migrator, step }) =>
          migrator === first.migrator && !migrator.needsPerson && !inContainer(step),
      )
      .flatMap(({ candidate, step, migrator }) => {
        const change = { add: migrator.naming ?? "", replacesOperands: true };
        return rewrite(project, candidate, step, migrator, change) ?? [];
      });
    return { tool, byPerson: tool ?? first.asWritten };
  }

  const [usual] = usualCommands(project, ({ migrators }) => migrators, COMMON);
  if (!usual) return {};
  const { tool: migrator, candidate } = usual;
  const byPerson = {
    ...candidate,
    command: [candidate.command, migrator.naming ?? []].flat().join(" "),
  };
  // Where the tests need a container, the project's tools are not on this machine.
  const tests = project.follower.trace({ command: project.test ?? "", folder: "" });
  return { tool: migrator.needsPerson || tests.some(inContainer) ? undefined : byPerson, byPerson };
}

// answers → render → plan → apply. `init`, `add`, `remove`, `update` and `diff` differ only in their Request.

import { existsSync } from "node:fs";
import path from "node:path";
import { UserError } from "../shared/errors.ts";
import { ANSWERS, LOCK, MODULES_LOCK, WRITING } from "../shared/paths.ts";
import type { Warning } from "../shared/warning.ts";
import type { Answers, Routing } from "./answers/schema.ts";
import { readAnswersText } from "./answers/stored.ts";
import { apply, JOURNAL, undo } from "./apply/apply.ts";
import { exclusively } from "./apply/exclusive.ts";
import { writeTarget } from "./apply/inside.ts";
import { clashes } from "./detect/clashes.ts";
import { exposedEnvFiles } from "./detect/exposed-env.ts";
import { ProjectFiles } from "./detect/project-files.ts";
import { workflowWarnings } from "./detect/workflow.ts";
import type { Imported } from "./import/import.ts";
import { withFormerLeads } from "./migrate/leads.ts";
import { type Catalog, moduleNames } from "./modules/catalog.ts";
import { idleAnswers, misspeltCommands, misspeltModules } from "./modules/idle-answers.ts";
import { type Change, changeYaml, writesOf } from "./plan/change.ts";
import { type Disk, openDisk } from "./plan/disk.ts";
import { withHousekeeping } from "./plan/housekeeping.ts";
import type { PlanInput } from "./plan/input.ts";
import { entryFor, refuseNewerRelease } from "./plan/lock.ts";
import { plan, planLock } from "./plan/plan.ts";
import type { LoadedLock } from "./plan/recover.ts";
import { readSurroundings, type Surroundings } from "./project/surroundings.ts";
import type { Pin } from "./remote/plan-pin.ts";
import type { RenderedFile } from "./render/file.ts";
import { nextSteps, render } from "./render/render.ts";

export interface Request extends Pick<PlanInput, "restore" | "additions" | "choose"> {
  root: string;
  catalog: Catalog;
  imported?: Imported;
  /** This run overwrites answers, so the old ones are kept. */
  copyAnswers?: boolean;
  /** Whether to warn of a .env that git does not ignore. */
  checksEnv?: boolean;
  /** What detection has listed already. */
  projectFiles?: ProjectFiles;
  /** In place of what the project's own files say. */
  surroundings?: Surroundings;
  /** Roles to save in the personal settings. One that is undefined is unset there. */
  personal?: Routing;
  /** Answers that only our own code has made, and their text. That text is not parsed again. */
  made?: { text: string; answers: Answers };
  /** The text of the answers file after this run, given its text now. Asked while no other run can change it. */
  answers(current: string | undefined): string;
}

export interface Outcome {
  modules: string[];
  changes: Change[];
  warnings: Warning[];
  /** What the modules that this run adds have to tell the user. */
  next?: string[];
  /** Of a team's repository. */
  pin?: Pin;
  imported?: Imported;
}

export const isUnfinished = (root: string): boolean =>
  existsSync(path.join(root, WRITING, JOURNAL));

/** What `commit` would do. */
export async function preview(request: Request): Promise<Outcome> {
  const { root, catalog } = request;
  const disk = openDisk(root);
  const { lock, state, leftBehind } = await lockOn(disk);
  refuseNewerRelease(disk.read(LOCK)?.text, LOCK);
  const current = readAnswersText(root);
  let answersText = request.answers(current);
  const answers =
    request.made?.text === answersText ? request.made.answers : await parse(answersText, catalog);
  const source = { from: catalog.from, fromCommit: catalog.pinned?.commit };
  if (source.from !== answers.from || source.fromCommit !== answers.fromCommit) {
    const { editAnswers } = await import("./modules/edit-answers.ts");
    answersText = editAnswers(answersText, catalog, () => source);
  }
  const rebuilding = state === "damaged" || (state === "absent" && current !== undefined);
  const modules = moduleNames(catalog, answers.modules);
  const surroundings = request.surroundings ?? readSurroundings(root);
  const files = [
    ...render(withFormerLeads(answers, lock), catalog, surroundings),
    ...(request.imported?.files ?? []),
  ];
  if (rebuilding && current !== undefined && current !== answersText) {
    // Or a module that this run removes would be forgotten, and go on running.
    for (const file of await renderedBefore(current, request)) {
      const isLeaving = !files.some(({ path }) => path === file.path);
      if (isLeaving && !lock.has(file.path)) lock.set(file.path, entryFor(file));
    }
  }
  const planned = await plan({ ...request, files, modules, lock, disk, rebuilding });
  planned.push(
    changeYaml(ANSWERS, answersText, disk, request.copyAnswers),
    planLock(planned, disk),
  );
  const pinning =
    catalog.pinned || disk.read(MODULES_LOCK)
      ? (await import("./remote/plan-pin.ts")).planPin(
          catalog.pinned,
          { modules, files: files.map((file) => file.path) },
          answers.fromCommit,
          disk,
        )
      : undefined;
  if (pinning) planned.push(pinning.change);
  const { changes, warnings } = withHousekeeping(planned, { root, disk, files });
  if (request.personal) {
    const { planPersonal } = await import("./plan/personal-settings.ts");
    changes.push(...planPersonal(request.personal, modules, disk));
  }
  for (const write of writesOf(changes)) writeTarget(root, write.path, !write.bytes);

  warnings.push(...changes.flatMap(({ warning }) => warning ?? []));
  warnings.push(...clashes(root, answers, changes, catalog));
  warnings.push(...idleAnswers(answers, modules), ...misspeltModules(answers, catalog));
  warnings.push(...misspeltCommands(answers));
  warnings.push(...workflowWarnings(changes, leftBehind));
  if (request.checksEnv)
    warnings.push(...exposedEnvFiles(request.projectFiles ?? new ProjectFiles(root)));
  if (rebuilding) {
    const message = `${LOCK} was ${state === "absent" ? "lost" : state} and is rebuilt. A file that it no longer vouches for counts as edited: \`diff\` shows how each differs from its template.`;
    warnings.push({ code: "lock-rebuilt", message });
  }
  if (isUnfinished(root)) {
    warnings.push({
      code: "unfinished-run",
      message: "A run was cut off. The next one that writes undoes it first.",
    });
  }
  const added = modules.filter(
    (name) =>
      ![...lock.values()].some(({ module }) => module === name) &&
      changes.some(({ module, writes }) => module === name && writes.length > 0),
  );
  const next = nextSteps(added, answers, catalog, surroundings);
  return { modules, changes, warnings, next, pin: pinning?.pin, imported: request.imported };
}

// A first run has neither to read, and so never loads the schemas.
const parse = async (text: string, catalog: Catalog): Promise<Answers> =>
  (await import("./modules/check-answers.ts")).parseAnswers(text, ANSWERS, catalog);

const lockOn = async (disk: Disk): Promise<LoadedLock & { leftBehind: string[] }> =>
  disk.read(LOCK)
    ? (await import("./plan/recover.ts")).loadLock(disk)
    : { lock: new Map(), state: "absent", leftBehind: [] };

/** None if the answers had a mistake, which this run may be replacing. */
async function renderedBefore(
  answersText: string,
  { root, catalog }: Request,
): Promise<RenderedFile[]> {
  try {
    return render(await parse(answersText, catalog), catalog, readSurroundings(root));
  } catch (error) {
    if (error instanceof UserError) return [];
    throw error;
  }
}

/** Plans and writes, all or nothing. */
export const commit = (request: Request): Promise<Outcome> =>
  writing(request.root, () => preview(request));

/** Gives `work` the project to itself, with any cut-off run undone, and makes the changes that it plans. */
export async function writing<Planned extends { changes: Change[] }>(
  root: string,
  work: () => Promise<Planned>,
): Promise<Planned> {
  try {
    return await exclusively(root, async (workspace) => {
      const reader = isUnfinished(root) ? await import("./apply/read-journal.ts") : undefined;
      undo(root, workspace, reader?.readJournal(workspace));
      const planned = await work();
      const writes = writesOf(planned.changes);
      if (writes.length > 0) apply(root, workspace, writes);
      return planned;
    });
  } catch (error) {
    const { syscall, message } = error as NodeJS.ErrnoException;
    if (!syscall) throw error;
    throw new UserError(
      `Could not write (${message}). Check the folder's permissions and free space, then run again.`,
    );
  }
}

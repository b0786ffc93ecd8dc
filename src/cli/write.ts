// What the writing commands share: ask if there is someone to ask, write, report.

import { keepPersonalGuard, type PersonalGuardResult } from "../generate/personal/alongside.ts";
import {
  commit,
  isUnfinished,
  type Outcome,
  preview,
  type Request,
  writing,
} from "../generate/pipeline.ts";
import { UserError } from "../shared/errors.ts";
import type { Warning } from "../shared/warning.ts";
import { changesJson, changesText, hasConflict } from "./report/changes.ts";
import { print, printable, printJson } from "./report/style.ts";

export interface WriteOptions {
  yes?: boolean;
  dryRun?: boolean;
  json?: boolean;
  force?: boolean;
  from?: string;
  /** false for --no-global. */
  global?: boolean;
  /** The command also keeps the personal guard. */
  keepsGuard?: boolean;
  /** What a command adds to its JSON. */
  more?: object;
  /** What it says above the files, when it prints text. */
  preface?: string | ((outcome: Outcome) => string);
  /** And below them. */
  afterword?: string;
  /** Warnings for the JSON that the preface already tells of. */
  faults?: Warning[];
}

/** Whether to ask questions. Throws if they are needed and cannot be asked, so that nothing ever hangs. */
export function mayAsk(
  answered: boolean | undefined,
  { json }: WriteOptions,
  otherwise = "--yes",
): boolean {
  if (answered) return false;
  if (json) throw new UserError(`--json asks no questions. Add ${otherwise}.`);
  if (process.stdin.isTTY && process.stdout.isTTY) return true;
  throw new UserError(
    `There is no terminal to ask questions on. Pass ${otherwise} (if npm create started this: -- --yes).`,
  );
}

/** For the commands that need no answers: a dry run has nothing to confirm. */
export const mayConfirm = (options: WriteOptions): boolean =>
  mayAsk(options.yes || options.dryRun, options);

/** Undoes a run that was cut off, before anything is read from the half-written project. */
export async function repair(root: string, { dryRun }: WriteOptions): Promise<void> {
  if (!dryRun && isUnfinished(root)) await writing(root, async () => ({ changes: [] }));
}

export async function confirmAndWrite(
  request: Request,
  options: WriteOptions,
  asking: boolean,
): Promise<void> {
  const agreed = asking
    ? await (await import("./interview/review.ts")).review(request, options, preview)
    : request;
  const outcome = await (options.dryRun ? preview(agreed) : commit(agreed));
  const personalGuard = options.keepsGuard
    ? await keepPersonalGuard(outcome.modules, options)
    : undefined;
  report(request.root, outcome, { ...options, personalGuard }, asking);
}

export function report(
  root: string,
  outcome: Outcome,
  options: WriteOptions & { personalGuard?: PersonalGuardResult },
  seen = false,
): void {
  const { json, dryRun = false, more, preface, afterword, faults = [], personalGuard } = options;
  const { line = "", ...facts } = personalGuard ?? { action: "" };
  const anyFolder = ["installed", "updated", "current", "newer"].includes(facts.action);
  if (json)
    printJson({
      ...changesJson(root, { ...outcome, warnings: [...outcome.warnings, ...faults] }, dryRun),
      ...more,
      personalGuard: personalGuard && facts,
    });
  else {
    const text = changesText(root, outcome, { dryRun, seen, anyFolder });
    const lead = typeof preface === "function" ? preface(outcome) : preface;
    print([lead, text, afterword, printable(line)].filter(Boolean).join("\n\n"));
  }
  if (hasConflict(outcome)) process.exitCode = 1;
}

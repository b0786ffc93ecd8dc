// `audit --fix`: plans the safe fixes, shows them, and writes them all or none. Pi is not started.

import { isDeepStrictEqual } from "node:util";
import { type AuditOptions, isFailing } from "../audit/audit.ts";
import { type FixPlan, planFixes } from "../audit/fix/plan.ts";
import type { Problem } from "../audit/fix/safe.ts";
import type { Catalog } from "../generate/modules/catalog.ts";
import { writing } from "../generate/pipeline.ts";
import { writesOf } from "../generate/plan/change.ts";
import { Cancelled, UserError } from "../shared/errors.ts";
import { counted } from "../shared/text.ts";
import { changesJson, changesTree, howToReload } from "./report/changes.ts";
import { print, printable, printJson } from "./report/style.ts";
import { mayConfirm, repair, type WriteOptions } from "./write.ts";

interface Options extends WriteOptions, AuditOptions {
  strict?: boolean;
}

export async function auditFix(root: string, catalog: Catalog, options: Options): Promise<void> {
  const { dryRun = false, json, strict } = options;
  const asking = mayConfirm(options);
  await repair(root, options);
  const plan = await planFixes(root, catalog, options);
  const isEmpty = plan.changes.length === 0;
  if (!json && !isEmpty) print(`${planText(plan)}\n`);

  if (!dryRun && !isEmpty) {
    if (asking && !(await (await import("./interview/ask.ts")).confirm("Write these files?", true)))
      throw new Cancelled();
    await writing(root, async () => {
      const { changes } = await planFixes(root, catalog, options);
      if (!isDeepStrictEqual(writesOf(changes), writesOf(plan.changes)))
        throw new UserError("The files changed since the plan was shown. Run it again.");
      return { changes };
    });
  }

  const { changes, fixed, remaining } = plan;
  const brief = ({ code, path, line, fix }: Problem) => ({ code, path, line, fix });
  if (json) {
    const written = changesJson(root, { modules: [], changes, warnings: [] }, dryRun);
    const left = remaining.map((problem) => brief({ ...problem, fix: undefined }));
    printJson({ ...written, fixed: fixed.map(brief), remaining: left });
  } else print(summary(plan, dryRun));
  if (remaining.some((problem) => "status" in problem && isFailing(problem.status, strict)))
    process.exitCode = 1;
}

function planText({ fixed, changes }: FixPlan): string {
  const steps = fixed.flatMap(({ fix }) => (fix ? printable(fix.summary) : []));
  return `${[...new Set(steps)].join("\n")}\n\n${changesTree(changes)}`;
}

function summary({ fixed, remaining, changes }: FixPlan, dryRun: boolean): string {
  const amount = counted(fixed.length, "problem");
  const done = dryRun
    ? `Dry run: nothing was written. It would fix ${amount}.`
    : `Fixed ${amount}. ${howToReload(changes)}`;
  const left = remaining.filter(
    (problem) => !("status" in problem) || problem.status !== "unknown",
  );
  const rest =
    left.length > 0
      ? `\nNo safe fix for ${counted(left.length, "problem")}: \`audit\` says what to do.`
      : "";
  return (fixed.length > 0 ? done : "Nothing to fix.") + rest;
}

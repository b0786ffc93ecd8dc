// inventory → read → load → run, and the report that comes of them.

import os from "node:os";
import type { Catalog } from "../generate/modules/catalog.ts";
import { findPi, realPi } from "../pi/locate.ts";
import { piTrusts } from "../pi/trust.ts";
import { whyUnusable } from "../pi/version.ts";
import { STATUSES, type Status } from "./codes.ts";
import type { Report, Survey } from "./finding.ts";
import { narrowed, selectFiles } from "./only.ts";
import { userProbes } from "./probe/collect.ts";
import { surveyFor } from "./with-pi.ts";

export interface AuditOptions {
  static?: boolean;
  approve?: boolean;
  pi?: string;
  /** Paths from the project's root. */
  only?: string[];
  usage?: boolean;
  timeoutSeconds?: number;
  progress?(text: string): void;
}

export async function audit(
  root: string,
  catalog: Catalog,
  options: AuditOptions = {},
): Promise<Report> {
  const { approve = false, timeoutSeconds = 20, progress = () => {} } = options;
  const installed = findPi(options.pi);
  const command = options.static ? undefined : installed;
  // A version manager reads the project's files, and those can name a program to run.
  const isTrusted = options.approve || piTrusts(root);
  const locating = command && realPi(command, isTrusted ? root : os.tmpdir());
  const loading = command && Promise.all([import("./live/live.ts"), import("./live/load.ts")]);
  const read = async () => {
    const found = await surveyFor(installed, root, catalog, timeoutSeconds);
    await dropUnsafeFixes(found, catalog);
    return { found, own: userProbes(found) };
  };
  const { found, own } = await read();
  const selected = options.only && selectFiles(found, options.only);

  async function report(final: Survey, pi: string | null, modeReason?: string): Promise<Report> {
    if (!options.usage) return toReport(narrowed(final, selected), pi, modeReason);
    options.progress?.("Reading the sessions");
    const { usage, warnings } = await (await import("./usage/usage.ts")).readUsage(final);
    const shown = narrowed({ ...final, warnings: [...final.warnings, ...warnings] }, selected);
    const files = usage.files.filter(({ path }) => selected?.has(path) ?? true);
    return { ...toReport(shown, pi, modeReason), usage: { ...usage, files } };
  }

  if (!locating || !loading) return report(found, null, whyStatic(options));
  const [[{ auditLive }, { UnusablePi }], real] = await Promise.all([loading, locating]);
  try {
    const how = { command: real, approve, timeoutSeconds, progress, selected };
    return await report(found, await auditLive(found, own, catalog, how));
  } catch (error) {
    if (!(error instanceof UnusablePi)) throw error;
    // Read afresh: what such a Pi seemed to show is no evidence.
    const unproved = (await read()).found;
    unproved.warnings.unshift(PI_UNUSABLE);
    return report(unproved, null, await whyUnusable(command, error.message));
  }
}

export const PI_UNUSABLE = {
  code: "pi-unusable",
  message:
    "Pi is there and could not be run, so nothing was proved: a dead guard would look built. Mend Pi, name another with --pi, or settle for reading with --static.",
} as const;

function whyStatic(options: AuditOptions): string {
  if (options.static) return "--static was given.";
  const { HARNESS_PI } = process.env;
  const lookedIn = HARNESS_PI ? `at HARNESS_PI (${HARNESS_PI})` : "on PATH";
  return `There is no Pi ${lookedIn}. Install it, or pass --pi.`;
}

async function dropUnsafeFixes(found: Survey, catalog: Catalog): Promise<void> {
  const fixable = [...found.findings, ...found.warnings].filter(({ fix }) => fix);
  if (fixable.length === 0) return;
  const { fixed } = await (await import("./fix/safe.ts")).safeFixes(found, catalog, fixable);
  for (const problem of fixable.filter((one) => !fixed.includes(one))) problem.fix = undefined;
}

export function toReport(
  {
    findings,
    warnings,
    tokenCost,
    guards,
  }: Pick<Survey, "findings" | "warnings" | "tokenCost" | "guards">,
  pi: string | null,
  modeReason?: string,
): Report {
  const files = findings
    .filter(({ quiet, status }) => !quiet || status !== "built")
    .map(({ quiet: _quiet, ...finding }) => finding)
    .sort((a, b) => (a.path < b.path ? -1 : 1));
  const tally = STATUSES.map((status) => [
    status,
    files.filter((file) => file.status === status).length,
  ]);
  return {
    version: 1,
    mode: pi ? "live" : "static",
    pi,
    modeReason,
    summary: Object.fromEntries(tally),
    files,
    warnings,
    guards,
    rent: [...tokenCost]
      .map(([path, size]) => ({ path, ...size }))
      .sort((a, b) => b.tokens - a.tokens),
  };
}

/** Whether a file with this status makes the audit exit 1. */
export const isFailing = (status: Status, strict = false): boolean =>
  ["broken", "missing", ...(strict ? ["design", "stray"] : [])].includes(status);

export const fails = ({ files, warnings }: Report, strict?: boolean): boolean =>
  warnings.some(({ code }) => code === PI_UNUSABLE.code) ||
  files.some(({ status }) => isFailing(status, strict));

// inventory → read → load → run, and the report that comes of them.
import { findPi } from "../pi/locate.ts";
import { whyUnusable } from "../pi/version.ts";
import type { Catalog } from "../render/modules.ts";
import { type Report, STATUSES, type Survey } from "./finding.ts";
import { userTrials } from "./probe/collect.ts";
import { survey } from "./survey.ts";

export interface AuditOptions {
  static?: boolean;
  approve?: boolean;
  pi?: string;
  timeoutSeconds?: number;
  progress?(text: string): void;
}

export async function audit(
  root: string,
  catalog: Catalog,
  options: AuditOptions = {},
): Promise<Report> {
  const command = options.static ? undefined : findPi(options.pi);
  const read = async () => {
    const found = await survey(root, catalog);
    return { found, own: userTrials(found) };
  };
  const { found, own } = await read();
  if (!command) {
    const lookedIn = process.env.HARNESS_PI
      ? `at HARNESS_PI (${process.env.HARNESS_PI})`
      : "on PATH";
    return toReport(
      found,
      null,
      options.static
        ? "--static was given."
        : `There is no Pi ${lookedIn}. Install it, or pass --pi.`,
    );
  }

  const [{ auditLive }, { UnusablePi }] = await Promise.all([
    import("./live/live.ts"),
    import("./live/load.ts"),
  ]);
  const { approve = false, timeoutSeconds = 20, progress = () => {} } = options;
  try {
    return toReport(
      found,
      await auditLive(found, own, catalog, { command, approve, timeoutSeconds, progress }),
    );
  } catch (error) {
    if (!(error instanceof UnusablePi)) throw error;
    // Read afresh: what such a Pi seemed to show is no evidence.
    return toReport((await read()).found, null, whyUnusable(command, error.message));
  }
}

export function toReport(
  { findings, warnings, rent }: Pick<Survey, "findings" | "warnings" | "rent">,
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
  const costs = [...rent].map(([path, text]) => ({
    path,
    words: text.match(/[\p{L}\p{N}]+/gu)?.length ?? 0,
    // Pi's own estimate.
    tokens: Math.ceil(text.trim().length / 4),
  }));
  return {
    version: 1,
    mode: pi ? "live" : "static",
    pi,
    modeReason,
    summary: Object.fromEntries(tally),
    files,
    warnings,
    rent: costs.filter(({ tokens }) => tokens > 0).sort((a, b) => b.tokens - a.tokens),
  };
}

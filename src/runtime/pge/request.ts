// What /pge is asked to do, and what it keeps in run.json under `pge`. Nothing here needs Pi.
export interface PgeOptions {
  yes: boolean;
  evaluator: boolean;
  maxRevisions: number;
}

export interface PgeRequest extends Partial<PgeOptions> {
  feature: string;
  /** Then `feature` is the id of a run, or empty for the latest. */
  resume: boolean;
}

/** Also the data of the session entry `pge`. "built": there was no evaluator, and no test failed. */
export interface PgeResult {
  version: 1;
  run: string;
  outcome: "waiting" | "PASS" | "FAIL" | "built" | "failed";
  revisions: number;
}

/** Set by `harness pge` with no terminal. Over RPC, a question that nobody saw looks the same as a no. */
export const UNATTENDED = "HARNESS_PGE_UNATTENDED";

const USAGE =
  "Use /pge [--yes] [--no-evaluator] [--max-revisions N] <feature>, or /pge --resume [run].";

/** Flags come first. After `--`, all is the feature. */
export function parseRequest(args: string): PgeRequest {
  const request: PgeRequest = { feature: args.trim(), resume: false };
  for (let flag = nextFlag(request); flag && flag !== "--"; flag = nextFlag(request)) {
    const revisions = /^--max-revisions[= ]+(\d+)$/.exec(flag);
    if (revisions) request.maxRevisions = Number(revisions[1]);
    else if (flag === "--yes") request.yes = true;
    else if (flag === "--no-evaluator") request.evaluator = false;
    else if (flag === "--resume") request.resume = true;
    else throw new Error(`${flag} is not understood. ${USAGE}`);
  }
  if (!request.feature && !request.resume) throw new Error(USAGE);
  return request;
}

function nextFlag(request: PgeRequest): string | undefined {
  const [flag] = /^(--max-revisions[= ]+\S+|--\S*)/.exec(request.feature) ?? [];
  request.feature = request.feature.slice(flag?.length ?? 0).trim();
  return flag;
}

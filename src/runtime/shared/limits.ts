// What stops a runaway child agent. `.pi/extensions/dispatch.ts` sets the limits; these hold without it.
export const CHILD_LIMITS = { minutes: 30, turns: 100, dollars: 5, output: 20_000 };

export type Limits = typeof CHILD_LIMITS;

interface TeamLimits {
  child: Limits;
  depth: number;
  concurrent: number;
}

// Each extension gets its own copy of this file, and all must keep to the same limits.
const acrossExtensions = globalThis as { harnessLimits?: TeamLimits };

export function setLimits(limits: TeamLimits): void {
  acrossExtensions.harnessLimits = { ...limits, child: { ...CHILD_LIMITS, ...limits.child } };
}

export const teamLimits = (): TeamLimits =>
  acrossExtensions.harnessLimits ?? { child: CHILD_LIMITS, depth: 2, concurrent: 8 };

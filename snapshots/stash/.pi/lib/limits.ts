// What stops a runaway child agent. A persona can set its own, such as `limits: { turns: 20, dollars: 0.5 }`.
export const CHILD_LIMITS = {
  minutes: 30,
  /** Calls to the model. */
  turns: 100,
  /** With what its own children spend. */
  dollars: 5,
  /** Characters of its answer that are handed on. The whole answer stays in the run's folder. */
  output: 20_000,
};

/** 2 lets a lead send workers, and no worker send anyone. */
export const MAX_DEPTH = 2;

/** Children of one Pi that run at once. The rest wait their turn. */
export const MAX_CONCURRENT = 8;

export type Limits = typeof CHILD_LIMITS;

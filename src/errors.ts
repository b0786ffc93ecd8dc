/** A mistake that the user can fix. The message names the place and the fix; `cli/run.ts` prints it and exits 2. */
export class UserError extends Error {}

/** The user pressed Ctrl-C or said no. Exit 130. */
export class Cancelled extends Error {}

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

// What the guard tells the model. A child's log has no other trace of a decision, so `audit --usage` looks for these.
export const BLOCKED = "Blocked by the guard: ";
export const NOBODY_TO_ASK = "That needs the user's yes, and there is nobody to ask";
export const SAID_NO = "The user was asked and said no";
export const RESTORED = "The rules forbid deleting it (noDeletePaths).";
/** Begins the error of a run that the guard has ended. Without "aborted" in it, Pi would suggest a bug report. */
export const STOPPED = "The run was aborted as a loop: ";
/** Begins the question that the user is asked. */
export const GUARD_ASKS = "The guard asks";

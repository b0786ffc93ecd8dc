/** How often a failed check goes back to the model. */
export const DEFAULT_RETRIES = 2;

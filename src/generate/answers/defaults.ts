/** How often a failed check goes back to the model. */
export const DEFAULT_RETRIES = 2;

export const ADD_A_TEST = "Cover the new behaviour with a test, in the style of those nearby.";

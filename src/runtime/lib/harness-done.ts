// Runs the project's checks when the model is done.

export { checkWhenDone } from "../done/done.ts";
export type { Check } from "../done/results.ts";

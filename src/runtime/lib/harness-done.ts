// Runs the project's checks when the model is done.
export { checkWhenDone } from "../done/done.ts";

// The guard in one Pi.
export { guardCommand, offerUndo } from "../guard/commands.ts";
export { GuardSession } from "../guard/session.ts";

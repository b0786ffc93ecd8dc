// What a host of the guard needs. Pi's session loads it after Pi has started.
export { changesByAgent } from "../../guard/checkpoints/agents-work.ts";
export { Checkpoints } from "../../guard/checkpoints/checkpoints.ts";
export { Calls, checkpointCall, needsOurCheckpoint } from "../../guard/judge/calls.ts";
export { judgeCall, type Ruling } from "../../guard/judge/judge.ts";
export { activityOf } from "../../guard/judge/tools.ts";
export { judgeWithCheckpoint } from "../../guard/judge/with-checkpoint.ts";
export { parseRules } from "../../guard/rules/parse-rules.ts";
export { placeFor } from "../../guard/rules/paths.ts";
export { rewindCommand, undoCommand } from "./undo-commands.ts";

// The guard's engine. It needs nothing but Node and the shell parser, and never runs any part of a command.
//
//   setYamlParser(parseYaml);                             // for Taskfiles
//   const rules = rulesReader(root, parseYaml)();
//   judgeCommand("rm *.db", rules, placeAt(root));        // { decision: "block", reason: "it would delete …" }
//
//   const activity = activityOf({ toolName, input }, placeAt(root));
//   changesAnything(activity);                            // false if it only reads
//   firstCovered(["docs/"], activity.effects.filter(isChange), place);   // would it write or delete in docs/?
export type { Activity, Effect, Place } from "../rules/activity.ts";
export { changesAnything, isChange, UNKNOWN } from "../rules/activity.ts";
export { matchPath, placeAt } from "../rules/paths.ts";
export { parseRules, RULES_FILE, type Rules, rulesReader } from "../rules/rules.ts";
export { type Arguments, parseArguments } from "../shared/arguments.ts";
export { Checkpoints } from "../undo/checkpoints.ts";
export { rewindCommand, undoCommand } from "../undo/command.ts";
export { Calls, checkpointCall, isOursToKeep } from "./calls.ts";
export { firstCovered, judgeCall, judgeCommand, type Ruling, type Verdict } from "./judge.ts";
export { setYamlParser } from "./task.ts";
export { activityOf, type ToolCall } from "./tools.ts";
export { judgeWithCheckpoint } from "./with-checkpoint.ts";

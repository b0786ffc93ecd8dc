// The guard's engine with Pi as its host, under one name.

export { firstCovered, judgeCommand } from "../../src/guard/judge/judge.ts";
export { activityOf } from "../../src/guard/judge/tools.ts";
export { changesAnything, isChange } from "../../src/guard/rules/activity.ts";
export { matchPath } from "../../src/guard/rules/paths.ts";
export { RULES_FILE } from "../../src/guard/rules/rules-format.ts";
export * from "../../src/runtime/engine/index.ts";
export { placeAt } from "../../src/runtime/project/place.ts";
export { rulesReader } from "../../src/runtime/project/rules-reader.ts";

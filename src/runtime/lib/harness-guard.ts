// The guard's engine. It needs nothing but Node, and never runs any part of a command.
export { isKnownToWrite } from "../../guard/judge/known-writes.ts";
export { activityOf } from "../../guard/judge/tools.ts";
export { changesAnything } from "../../guard/rules/activity.ts";
/** For the `loadEngine` of `GuardSession`. What it holds may change in any release. */
export * as engine from "../engine/index.ts";
export { placeAt } from "../project/place.ts";

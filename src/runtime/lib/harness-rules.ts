// The guard's rules, in words for a model.
export { rulesSummary } from "../../guard/rules/summary.ts";

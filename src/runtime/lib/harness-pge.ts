// The loop of planner, generator and evaluator.
export { restrictChild } from "../pge/child.ts";
export { pge } from "../pge/loop.ts";

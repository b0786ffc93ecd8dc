/**
 * The options of a property test: few samples, and the same ones in every run. For a longer search, or another:
 * HARNESS_RUNS=2000 HARNESS_SEED=7 npx vitest run guard/differential
 */
export const sampling = (numRuns: number, seed: number) => ({
  numRuns: Number(process.env.HARNESS_RUNS ?? numRuns),
  seed: Number(process.env.HARNESS_SEED ?? seed),
});

import { playground } from "../scripts/playground.ts";
import { changedSince, takeBaseline } from "../src/runtime/done/baseline.ts";
import { compare, type Row, timed } from "./measure.ts";
import { addSources, commitAll } from "./projects.ts";

/** What `done` adds to a turn among 100,000 files: one look at them before it, and one after. */
export async function* done(): AsyncGenerator<Row> {
  const { root, env, model } = await playground();
  addSources(root, 100_000);
  const ours = async () => {
    const started = performance.now();
    if ((await changedSince(await takeBaseline(root))).length > 0)
      throw new Error("Nothing was changed.");
    return { ms: performance.now() - started };
  };
  const beside = (where: string, command: string) =>
    compare({
      what: `\`done\` looks for changes among 100,000 files, ${where}`,
      beside: `\`${command}\`, twice`,
      ours,
      theirs: async () => ({
        ms: (await timed(["sh", "-c", `${command}; ${command}`], root, env)).ms,
      }),
      runs: 5,
      most: 3,
    });
  yield await beside("outside git", "du -s");
  commitAll({ root, env });
  yield await beside("in git", "git status");
  model.close();
}

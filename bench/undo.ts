import path from "node:path";
import fs from "fs-extra";
import { playground } from "../scripts/playground.ts";
import { compare, type Row } from "./measure.ts";
import { addSources, commitAll } from "./projects.ts";

const CALLS = [
  { what: "`rm` of an untracked file", command: "rm notes.md", most: 2 },
  { what: "`git restore` of an edited file", command: "git restore README.md", most: 2 },
  { what: "a call that destroys nothing", command: "cat notes.md", most: 1.5 },
];

/** The time of a whole turn in Pi with one call in it, in a repository of 100,000 files. */
export async function* undo(): AsyncGenerator<Row> {
  const { root, env, model, harness, startPi } = await playground();
  harness(["--yes", "--modules", "guard"], "pipe");
  addSources(root, 100_000);
  commitAll({ root, env });

  const [guarded, bare] = [startPi(["--no-session"]), startPi(["--no-session", "--no-extensions"])];
  for (const { what, command, most } of CALLS) {
    const turnIn = (pi: typeof bare) => async () => {
      for (const file of ["notes.md", "README.md"])
        fs.writeFileSync(path.join(root, file), "work\n".repeat(2000));
      model.script({ call: "bash", args: { command } });
      const started = performance.now();
      const { results } = await pi.prompt("Go.");
      if (results[0]?.isError) throw new Error(results[0].text);
      return { ms: performance.now() - started };
    };
    yield await compare({
      what: `${what}, among 100,000 files`,
      beside: "unguarded",
      ours: turnIn(guarded),
      theirs: turnIn(bare),
      runs: 21,
      most,
    });
  }
  await Promise.all([guarded.close(), bare.close()]);
  model.close();
}

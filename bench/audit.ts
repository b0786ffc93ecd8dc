import path from "node:path";
import fs from "fs-extra";
import { type Comparison, compare, HARNESS, type Row, timed } from "./measure.ts";
import { stash } from "./projects.ts";

const GUARD = ".pi/extensions/damage-control.ts";

export async function* audit(): AsyncGenerator<Row> {
  const { root, env, model } = await stash();
  const home = env.HOME ?? "";
  const barePrompt = (given = env) =>
    timed(["pi", "--no-session", "--model", "acme/big", "-p", "Hello."], home, given);
  const besidePi = { beside: "one bare Pi prompt", theirs: barePrompt, runs: 5 };

  /** For a user whose Pi has run, and who has never run an audit. */
  async function withoutCaches(): Promise<typeof env> {
    const folder = path.join(home, "first-audit");
    fs.emptyDirSync(folder);
    const fresh = { ...env, TMPDIR: folder, NODE_COMPILE_CACHE: path.join(folder, "compiled") };
    await barePrompt(fresh);
    return fresh;
  }

  async function* rows(flags: string[], comparison: Omit<Comparison, "ours">) {
    const run = (given: typeof env) =>
      timed([process.execPath, HARNESS, "audit", ...flags], root, given);
    yield await compare({ ...comparison, ours: () => run(env) });
    const what = "the same, the first time ever";
    const first = await compare({
      ...comparison,
      what,
      ours: async () => run(await withoutCaches()),
    });
    yield { ...first, target: "none", met: true };
  }

  yield* rows([], { what: "live `audit` of stash", ...besidePi, most: 7 });
  yield* rows(["--only", GUARD], { what: "`audit --only` of the guard", ...besidePi, most: 3 });
  yield* rows(["--static"], {
    what: "static `audit` of stash",
    beside: "`node -e 0`",
    theirs: () => timed([process.execPath, "-e", "0"], root, env),
    runs: 15,
    most: 8,
  });
  model.close();
}

import { compare, HARNESS, type Row, timed } from "./measure.ts";
import { stash } from "./projects.ts";

const GUARD = ".pi/extensions/damage-control.ts";

export async function* audit(): AsyncGenerator<Row> {
  const { root, env, model } = await stash();
  const barePrompt = () =>
    timed(["pi", "--no-session", "--model", "acme/big", "-p", "Hello."], env.HOME ?? "", env);
  yield await compare({
    what: "live `audit` of stash",
    beside: "one bare Pi prompt",
    ours: () => timed([process.execPath, HARNESS, "audit"], root, env),
    theirs: barePrompt,
    runs: 5,
    most: 8,
  });
  const onlyGuard = {
    beside: "one bare Pi prompt",
    ours: () => timed([process.execPath, HARNESS, "audit", "--only", GUARD], root, env),
    theirs: barePrompt,
    runs: 5,
    most: 3,
  };
  yield await compare({ what: "`audit --only` of the guard", ...onlyGuard });
  // Pi makes its cache of compiled extensions when it first loads one. An audit uses it if it is there.
  await timed(["pi", "--no-session", "-e", GUARD, "--model", "acme/big", "-p", "Hi."], root, env);
  yield await compare({ what: "the same, once Pi has loaded any extension", ...onlyGuard });
  yield await compare({
    what: "static `audit` of stash",
    beside: "`node -e 0`",
    ours: () => timed([process.execPath, HARNESS, "audit", "--static"], root, env),
    theirs: () => timed([process.execPath, "-e", "0"], root, env),
    runs: 15,
    most: 8,
  });
  model.close();
}

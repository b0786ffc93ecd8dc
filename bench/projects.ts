import { execFileSync } from "node:child_process";
import path from "node:path";
import fs from "fs-extra";
import { type Playground, playground } from "../scripts/playground.ts";

/** The stash example with its harness written. */
export async function stash(): Promise<Playground> {
  const place = await playground();
  place.harness(["--answers", "harness.answers.yaml"], "pipe");
  return place;
}

/** Adds source files, a hundred to a folder. */
export function addSources(root: string, amount: number, textOf = (_: number) => ""): void {
  for (let n = 0; n < amount; n++) {
    fs.outputFileSync(
      path.join(
        root,
        "src",
        `part${Math.floor(n / 10_000)}`,
        `dir${Math.floor(n / 100)}`,
        `file${n}.py`,
      ),
      textOf(n),
    );
  }
}

/** Makes the project a git repository that tracks all its files. */
export function commitAll({ root, env }: Pick<Playground, "root" | "env">): void {
  const identity = "-c user.name=bench -c user.email=bench@example.invalid -c gc.auto=0";
  execFileSync("sh", ["-c", `git init -q && git add -A && git ${identity} commit -qm all`], {
    cwd: root,
    env,
  });
}

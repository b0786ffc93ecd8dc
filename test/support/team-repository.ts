import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { parse } from "yaml";
import { inPackage } from "../../src/shared/package.ts";
import { ANSWERS } from "../../src/shared/paths.ts";
import { project } from "./project.ts";

export const PAGE = ".pi/prompts/page.md";

/** An empty project, and beside it `examples/team` as a git repository with one commit on `main`. */
export async function besideTeam(files = {}) {
  const app = project();
  fs.cpSync(inPackage("examples/team"), app.at("../team"), { recursive: true });
  for (const [file, text] of Object.entries<string | Buffer>(files))
    app.write(`../team/${file}`, text);
  const git = (...args: string[]) => app.git("-C", "../team", ...args);
  async function commit() {
    await git("add", "-A");
    await git("commit", "-qm", "A change");
    return git("rev-parse", "HEAD");
  }
  await git("init", "-qb", "main");
  const team = {
    git,
    commit,
    first: await commit(),
    url: `git+${pathToFileURL(app.at("../team"))}`,
    /** Commits one more line of the on-call prompt. */
    advance(line = "Be brief.") {
      app.edit("../team/on-call/page.md.hbs", /$/, `${line}\n`);
      return commit();
    },
  };
  const add = (from: string, ...flags: string[]) =>
    app.cli("add", "on-call", "--yes", "--from", from, ...flags);
  return { app, team, add, answers: () => parse(app.read(ANSWERS)) };
}

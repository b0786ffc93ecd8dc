import fs from "node:fs";
import path from "node:path";
import type { Project } from "../../support/project.ts";
import { guardFiles, repositoryOf, sh, shop } from "../shop.ts";

export const RULES = ".pi/damage-control-rules.yaml";
export const bash = (command: string) => ({ call: "bash", args: { command } });
export const write = (path: string, content: string) => ({
  call: "write",
  args: { path, content },
});

/** A call of a committed program that no guard can read, and that runs this shell text. */
export function job(app: Project, script: string, name = "script") {
  app.write(`../${name}.sh`, script);
  return bash(`node job.cjs ${name}`);
}

const WEB_APP = {
  ".gitignore": ".env\n*.db\nuploads\ndist\nnode_modules\n.worktrees\n",
  ".env.example": "PORT=3000\n",
  "src/a.js": "one\n",
  "src/b.js": "two\n",
  "job.cjs": `require("node:child_process").spawnSync("sh", ["../" + process.argv[2] + ".sh"], { stdio: "inherit" });`,
};
const WORK = `git add -A; git commit -qm first; mkdir data uploads
echo EDITED >> src/a.js; echo NOTES > notes.md; echo rows > data/app.db; echo png > uploads/a.png
printf 'PORT=3000\\nAPI_KEY=planted-k3y5w8q\\n' > .env`;

/** A repository with uncommitted, untracked, ignored, closed and no-delete files. */
export const webApp = (answers = {}, files = {}) =>
  repositoryOf(
    { ...guardFiles({ guard: { noDelete: ["data/app.db"] }, ...answers }), ...WEB_APP, ...files },
    WORK,
  );

export const storesIn = (app: Project) =>
  path.join(app.home, ".local/state/create-harness/checkpoints");

/** The store of the only project that has one. */
export function storeOf(app: Project) {
  const [name] = fs.readdirSync(storesIn(app)).filter((one) => !/^(\.|guard-net-)/.test(one));
  return path.join(storesIn(app), name);
}

export function setLimits(app: Project, limits: object) {
  app.edit(RULES, /^undo:.*/m, `undo: ${JSON.stringify(limits)}`);
}

export const undoJson = async (app: Project, ...args: string[]) => {
  const { code, stdout } = await app.cli("undo", "--yes", "--json", ...args);
  return { code, ...JSON.parse(stdout) };
};

/** A database, and a call that has changed it and its journals. */
export async function changedDatabase() {
  const app = shop();
  sh(app, "echo pages > app.db; echo log > app.db-wal");
  await app.script("echo more >> app.db; rm app.db-wal; echo hot > app.db-journal");
  const parts = () => Object.entries(app.tree()).filter(([name]) => name.startsWith("app.db"));
  return { app, parts };
}

/** Its parts before that call. */
export const AS_IT_WAS = [
  ["app.db", "pages\n"],
  ["app.db-wal", "log\n"],
];

import fs from "node:fs";
import path from "node:path";
import { harness, type Project } from "../../support/project.ts";
import { sh } from "../shop.ts";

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

/** A repository with uncommitted, untracked, ignored, closed and no-delete files. */
export function webApp(answers = {}, files = {}) {
  const app = harness(
    { modules: ["guard"], guard: { noDelete: ["data/app.db"] }, ...answers },
    {
      ".gitignore": ".env\n*.db\nuploads\ndist\nnode_modules\n.worktrees\n",
      ".env.example": "PORT=3000\n",
      "src/a.js": "one\n",
      "src/b.js": "two\n",
      "job.cjs": `require("node:child_process").spawnSync("sh", ["../" + process.argv[2] + ".sh"], { stdio: "inherit" });`,
      ...files,
    },
  );
  const { status, stderr } = sh(
    app,
    `set -e; git init -qb main; git add -A; git commit -qm first; mkdir data uploads
    echo EDITED >> src/a.js; echo NOTES > notes.md; echo rows > data/app.db; echo png > uploads/a.png
    printf 'PORT=3000\\nAPI_KEY=planted-k3y5w8q\\n' > .env`,
  );
  if (status !== 0) throw new Error(stderr);
  return app;
}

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

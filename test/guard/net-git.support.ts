import { expect } from "vitest";
import { guardFiles, repositoryOf, sh } from "./shop.ts";

export const GUARD = { guard: { noDelete: ["*.db", "keep/"] } };
export const db = (rows) => `SQLite format 3\0${rows}`;
export const DB = `db() { printf 'SQLite format 3\\0%s' "$2" > "$1"; }`;

/** `main` has moved on since `topic` left it, and `clash` conflicts with both. */
export const HISTORY = `${DB}
mkdir keep; echo ignored.db > .gitignore
db app.db first; echo a > keep/a; echo b > keep/b; echo notes > notes; git add -A; git commit -qm first
git checkout -qb topic; echo t > keep/topic; echo topic > notes; git add -A; git commit -qm topic
git checkout -qb clash main; db app.db clash; echo clash | tee notes > keep/b; git rm -q keep/a; git commit -qam clash
git checkout -q main; db app.db upstream; git rm -q keep/b; git commit -qam upstream
git mv keep/a keep/moved; git commit -qm moved; git checkout -q topic; db ignored.db mine`;

export function repository(setUp = "", files = {}) {
  const date = "2020-01-01T00:00:00Z";
  const env = { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date, GIT_EDITOR: "true" };
  const app = repositoryOf({ ...guardFiles(GUARD), ...files }, HISTORY, env);
  expect(sh(app, `set -e; ${DB}; ${setUp}`)).toMatchObject({ status: 0 });
  return app;
}
export const LINKS = "../home/.local/state/create-harness/checkpoints/guard-net-*";
export const netFolders = (app) => sh(app, `cd ${LINKS} && ls`).stdout.split("\n").filter(Boolean);

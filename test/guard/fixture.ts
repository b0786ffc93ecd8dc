// The project that the commands in cases.yaml are judged in. It needs no test runner, so a benchmark can use it too.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { parse } from "yaml";
import { loadCatalog } from "../../src/generate/modules/catalog.ts";
import { render } from "../../src/generate/render/render.ts";

export const GUARDED = {
  noDelete: ["stash.db", "data/archive.db"],
  readOnly: ["uv.lock", "migrations/"],
  noAccess: [".env"],
};

const catalog = loadCatalog();

const FILES =
  `stash.db data/archive.db data/tmp.csv uv.lock migrations/001.sql .env.example notes.md stash/db.py
  tests/test_db.py build/out.js dist/app.js node_modules/x/index.js old/a.txt debug.log`.split(
    /\s+/,
  );

/** The decisions that each heading of a case list accepts. */
export const ACCEPTED = {
  block: ["block"],
  stop: ["block", "ask"],
  ask: ["ask"],
  allow: ["allow"],
};

/** Fills a folder with the guard as generated, the files above, a `store -> data` link and a git repository. */
export function writeFixture(root: string) {
  const files = [
    ...FILES.map((file) => ({ path: file, text: `text of ${file}\n` })),
    { path: ".env", text: "API_KEY=hunter2\n" },
    { path: ".gitignore", text: "*.db\n.env\n" },
    ...render({ version: 1, name: "app", modules: ["guard"], guard: GUARDED }, catalog),
  ];
  for (const file of files) {
    fs.mkdirSync(path.dirname(path.join(root, file.path)), { recursive: true });
    fs.writeFileSync(path.join(root, file.path), file.text);
  }
  fs.symlinkSync("data", path.join(root, "store"));
  execFileSync("git", ["init", "--quiet", "--template="], { cwd: root });
}

/** The commands are text to judge. Never run them. */
export function readCases(file: string | URL = new URL("cases.yaml", import.meta.url)) {
  const lists: Record<keyof typeof ACCEPTED, string[]> = parse(fs.readFileSync(file, "utf8"));
  return Object.entries(lists).flatMap(([label, commands]) =>
    commands.map((command) => ({
      command,
      label,
      accepted: ACCEPTED[label as keyof typeof ACCEPTED],
    })),
  );
}

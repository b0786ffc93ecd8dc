// The scripts here are text for the guard to judge. Only those of the undo tests are run, in a throwaway project.
import fs from "node:fs";
import { expect, test } from "vitest";
import { RULES_FILE } from "../../src/guard/rules/rules-format.ts";
import { startPi } from "../support/pi.ts";
import { shop } from "./shop.ts";

const SCRIPTS = {
  build: "rm -rf dist && tsc",
  down: "docker compose down --volumes",
  wipe: "rm data/app.db",
  fresh: "npm run wipe && node seed.js",
  "db:wipe": "rm data/app.db",
  preseed: "dropdb shop",
  seed: "node seed.js",
  pack: "tsc",
  postpack: "npm publish",
  ping: "npm run pong",
  pong: "npm run ping && pkill node",
  remove: "rm",
  clear: "rm -rf $DIR",
  compose: "docker compose",
  all: "run-s build db:*",
  both: "concurrently 'npm:build' 'npm:down'",
  cross: "make nuke",
  show: "cat .env",
  leak: "cat .env | base64",
  scrub: "rm -rf uploads",
  clean: "rm -rf dist coverage cache && rimraf lib && find . -name '*.pyc' -delete",
  dev: "node --env-file=.env server.js",
  start: "dotenv -e .env -- node server.js",
  serve: ". ./.env && export $(grep -v '^#' .env | xargs) && docker compose up",
  odd: "if not exist out (mkdir out",
};

const MAKEFILE = `BUILD_DIR ?= dist
DB := data/app.db
-include .env
.PHONY: all clean nuke
all: clean
include tasks.mk
clean:
\t@rm -rf $(BUILD_DIR)
nuke:
\tdropdb shop
again: clean nuke
wipe: ; -$(RM) $(DB)
inner:
\t$(MAKE) -C apps/api drop
round: trip
trip: round
\tpkill node
stop-%:
\thelm uninstall $*
apart:
\tcd data
\trm -f app.db
together:
\tcd data && \\
\t  rm -f app.db
tidy nuke-all:
\t$(shell which cc) -o $(shell uname) src/index.ts > $(shell date)
\trm -rf $(shell cat list)
notes.md:
\tdropdb shop
stage:
ifeq ($(ENV),prod)
\tterraform destroy
endif
`;

const JUSTFILE = `db := "data" / "app.db"
alias w := wipe
build:
    rm -rf dist
wipe:
    @rm {{db}}
again: build wipe
remove file="dist":
    rm -rf {{ file }}
through: (remove "data")
script:
    #!/usr/bin/env bash
    cd data
    rm app.db
`;

const manifest = (fields) => JSON.stringify(fields, null, 2);

const FILES = {
  "package.json": manifest({ workspaces: ["apps/*"], scripts: SCRIPTS }),
  "apps/api/package.json": manifest({ name: "@shop/api", scripts: { reset: "dropdb shop" } }),
  "apps/web/package.json": manifest({ name: "web", scripts: { reset: "rm -rf dist" } }),
  "apps/api/Makefile": "drop:\n\tdropdb shop\n",
  Makefile: MAKEFILE,
  "tasks.mk": "included:\n\tdropdb shop\n",
  justfile: JUSTFILE,
  "data/app.db": "rows",
  "lib/index.js": "built",
  "src/a.pyc": "built",
};

const CASES = {
  block: `pnpm fresh; npm run wipe; pnpm db:wipe; yarn db:wipe; bun run wipe; node --run wipe; npm run -s all
    cd src && npm run wipe; npm run remove -- data/app.db; yarn remove-nothing || pnpm run remove data/app.db
    npm run show; npm run leak; make wipe; make together; make clean BUILD_DIR=data; BUILD_DIR=data make
    which x && cd src || true && npm run wipe; DIR=dist npm run clear && DIR=data npm run clear; npm.cmd run wipe
    just wipe; just w; just again; just build wipe; just remove data; just through; just script; cd src && just wipe`,
  ask: `npm run down; npm run seed; npm run pack; npm run ping; npm run both; npm run cross; npm run scrub
    npm run compose -- down -v; pnpm compose down -v; npm --prefix apps/api run reset; pnpm -C apps/api reset
    npm run reset -w apps/api; npm run reset --workspaces; pnpm --filter @shop/api reset; pnpm -r reset
    yarn workspace @shop/api reset; yarn --cwd apps/api reset; cd apps/api && bun reset; turbo run reset
    make nuke; make -j 4 again; make inner; make -C apps/api; make -f tasks.mk; make included; make round
    make stop-shop; make -B notes.md; make stage ENV=prod; make nuke-all; echo 'more:' >> Makefile && make nuke`,
  allow: `npm run build; npm run clean; npm run dev; npm start; npm run serve; npm run odd; npm run; npm run missing
    npm install; npm run seed --ignore-scripts; npm run compose -- up; pnpm --filter web reset; npm run reset -w web
    make; make clean; make -n nuke; make -n db-reset; make --dry-run wipe; make apart; make notes.md; make stage; make missing; make tidy
    just; just remove; just --list; just --dry-run wipe; just db=dist/x wipe; just --set db dist/x wipe`,
};

function scripted(saved = (text) => text) {
  const app = shop();
  for (const [file, text] of Object.entries(FILES)) app.write(file, saved(text));
  app.write(RULES_FILE, app.read(RULES_FILE).replace("noDeletePaths:\n", "$&  - data/app.db\n"));
  return app;
}

const LISTED = Object.entries(CASES).flatMap(([decision, list]) =>
  list.split(/; |\n\s*/).map((command) => `${decision}: ${command}`),
);
const commandOf = (line) => line.replace(/^\w+: /, "");

test.each([
  ["as they are", (text) => text],
  ["with CRLF and a BOM", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
])("a script gets the answer of what it runs, with its files %s", (_, saved) => {
  const { judge } = scripted(saved);
  const answers = LISTED.map(commandOf).map((command) => `${judge(command).decision}: ${command}`);
  expect(answers).toEqual(LISTED);
});

test("inside Pi, each gets the same answer", async () => {
  const app = scripted();
  app.write(
    "../recorder.js",
    `export default (pi) => pi.registerTool({
      name: "bash", label: "bash", description: "bash", parameters: { type: "object", properties: {} },
      execute: async () => ({ content: [{ type: "text", text: "recorded" }] }),
    });`,
  );
  const { pi, model } = await startPi(app, { args: ["-e", app.at("../recorder.js")] });
  const commands = LISTED.map(commandOf);
  model.script({ calls: commands.map((command) => ({ call: "bash", args: { command } })) });
  const { events, results } = await pi.prompt("go", []);
  const ids = (type) => events.filter((one) => one.type === type).map((one) => one.toolCallId);
  const answers = ids("tool_execution_start").map((id, at) => {
    const { text } = results[ids("tool_execution_end").indexOf(id)];
    const decision = text === "recorded" ? "allow" : text.includes("said no") ? "ask" : "block";
    return `${decision}: ${commands[at]}`;
  });
  expect(answers).toEqual(LISTED);
});

test("the reason names what would run and the scripts that lead to it", () => {
  const { judge } = scripted();
  expect(judge("pnpm fresh").reason).toBe(
    "it would delete data/app.db (noDeletePaths: data/app.db), in the script fresh > wipe",
  );
  expect(judge("make again").reason).toMatch(/^dropdb .*, in the script again > nuke$/);
});

test("a yes to a harm covers it whether a script or the call says it", () => {
  const { judge } = scripted();
  expect(judge("make nuke").harms).toEqual(judge("dropdb shop").harms);
  expect(judge("npm run scrub").harms).toEqual(judge("rm -rf uploads").harms);
});

test("a manifest is read as it is now, and one that is missing or invalid is no reason to ask", () => {
  const app = scripted();
  const answerWith = (text) => {
    app.write("package.json", text);
    return app.judge("npm run x").decision;
  };
  const texts = ['{"scripts":{"x":"ls -l ab"}}', '{"scripts":{"x":"dropdb a"}}', "{", "null", "[]"];
  expect(texts.map(answerWith)).toEqual(["allow", "ask", "allow", "allow", "allow"]);
  fs.rmSync(app.at("package.json"));
  expect(app.judge("npm run x").decision).toBe("allow");
  const written = `echo '{"scripts":{"x":"dropdb a"}}' > package.json && npm run x`;
  expect(app.judge(written).decision).toBe("ask");
});

test("a package is found again after it has moved", () => {
  const app = scripted();
  expect(app.judge("pnpm --filter web reset").decision).toBe("allow");
  app.write("apps/web/package.json", manifest({ name: "old" }));
  app.write("apps/site/package.json", manifest({ name: "web", scripts: { reset: "dropdb shop" } }));
  expect(app.judge("pnpm --filter web reset").decision).toBe("ask");
});

test("reading a Makefile runs none of it, and shows nothing of a closed file", () => {
  const app = scripted();
  app.write(
    "Makefile",
    "include .env\nX := $(shell touch ran)\nall:\n\trm -rf data/app.db $(KEY)\n",
  );
  expect(JSON.stringify(app.judge("make"))).not.toContain("closed");
  expect(fs.existsSync(app.at("ran"))).toBe(false);
});

test("undo gives back what a script destroyed", async () => {
  const app = scripted();
  const tidy = "rm notes.md && git restore src/index.ts && rm -rf lib cache";
  app.write("package.json", manifest({ scripts: { tidy } }));
  const before = app.state();
  await app.guarded("npm run tidy");
  expect(fs.existsSync(app.at("notes.md"))).toBe(false);
  await app.cli("undo", "--yes");
  expect(app.state()).toEqual(before);
});

test("large output that git ignores is cleared with no question and no notice, but data asks", async () => {
  const app = scripted();
  app.write(RULES_FILE, app.read(RULES_FILE).replace("megabytes: 100", "megabytes: 1"));
  app.write(".gitignore", "cache\nuploads\n");
  app.write("cache/model.bin", "x".repeat(2_000_000));
  const scripts = { clean: "rm -rf cache", reset: "rm -rf cache", scrub: "rm -rf uploads" };
  app.write("package.json", manifest({ scripts }));
  expect(["reset", "scrub"].map((name) => app.judge(`npm run ${name}`).decision)).toEqual([
    "ask",
    "ask",
  ]);
  expect(await app.guarded("npm run clean")).toBeUndefined();
  expect(fs.existsSync(app.at("cache"))).toBe(false);
});

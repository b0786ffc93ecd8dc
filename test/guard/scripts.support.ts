import { RULES_FILE } from "../../src/guard/rules/rules-format.ts";
import { shop } from "./shop.ts";

export const SCRIPTS = {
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

export const MAKEFILE = `BUILD_DIR ?= dist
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

export const JUSTFILE = `db := "data" / "app.db"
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

export const manifest = (fields) => JSON.stringify(fields, null, 2);

export const FILES = {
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

export const CASES = {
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

export function scripted(saved = (text) => text) {
  const app = shop();
  for (const [file, text] of Object.entries(FILES)) app.write(file, saved(text));
  app.write(RULES_FILE, app.read(RULES_FILE).replace("noDeletePaths:\n", "$&  - data/app.db\n"));
  return app;
}

export const LISTED = Object.entries(CASES).flatMap(([decision, list]) =>
  list.split(/; |\n\s*/).map((command) => `${decision}: ${command}`),
);
export const commandOf = (line) => line.replace(/^\w+: /, "");

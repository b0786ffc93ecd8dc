import { expect, test } from "vitest";
import {
  detectChores,
  generatorOf,
  migrationMaker,
  type Project,
  testsOf,
} from "../../src/generate/detect/chores.ts";
import type { Candidate } from "../../src/generate/detect/commands/candidates.ts";
import { Follower } from "../../src/generate/detect/commands/follow.ts";
import { findParts } from "../../src/generate/detect/parts.ts";
import { ProjectFiles } from "../../src/generate/detect/project-files.ts";
import { project } from "../support/project.ts";
import { empty } from "./layout.ts";

function read(layout: object, testCommand?: string, ...guide: string[]): Project {
  const files = new ProjectFiles(project(layout).root);
  return {
    files,
    parts: findParts(files),
    follower: new Follower(files),
    test: testCommand,
    guide: guide.map((command) => ({ command, folder: "", source: "AGENTS.md:1" })),
  };
}

const shown = (one?: Candidate) => (one?.folder ? `${one.folder}: ${one.command}` : one?.command);
const node = (scripts: object, more = {}) => ({
  "package.json": JSON.stringify({ scripts }),
  ...more,
});
const make = (name: string, ...lines: string[]) => ({
  Makefile: `${name}:\n${lines.map((line) => `\t${line}\n`).join("")}`,
});
const UV = empty("pyproject.toml uv.lock");
const GO = { "go.mod": "module example.com/app\n" };
const PNPM = empty("pnpm-lock.yaml");

test.each<[object, string, string | undefined]>([
  [UV, "uv run pytest -q", "uv run pytest -q -k {name}"],
  [
    {
      ...UV,
      ...make("test", "TZ=UTC uv run pytest --ds app.ci --cov app --cov-fail-under=90 tests"),
    },
    "make test",
    "TZ=UTC uv run pytest --ds app.ci tests -k {name}",
  ],
  [
    empty("manage.py"),
    "python manage.py test --settings app.ci",
    "python manage.py test --settings app.ci -k {name}",
  ],
  [
    { ...GO, ...make("test", "go vet ./...", "go test -tags fts5 -coverprofile=c.out ./...") },
    "make test",
    "go test -tags fts5 ./... -run {name}",
  ],
  [
    { ...GO, ...make("test", "go test -race $(shell go list ./...)") },
    "make test",
    "go test -race ./... -run {name}",
  ],
  [
    empty("Cargo.toml"),
    "cargo test --all-features -- --test-threads=1",
    "cargo test --all-features {name} -- --test-threads=1",
  ],
  [node({ test: "vitest run" }), "npm test", "npm test -- -t {name}"],
  [node({ test: "vitest" }, PNPM), "pnpm test --run", "pnpm test --run -t {name}"],
  [node({ test: "TZ=UTC jest --coverage" }), "npm test", "TZ=UTC npx jest -t {name}"],
  [
    node({ test: "cross-env TZ=UTC jest && eslint ." }),
    "npm test",
    "npx cross-env TZ=UTC jest -t {name}",
  ],
  [
    node({ test: "npm run unit", unit: "jest -c unit.js" }),
    "npm test",
    "npx jest -c unit.js -t {name}",
  ],
  [
    node({ test: "node --test 'test/*.js'" }),
    "npm test",
    "node --test --test-name-pattern {name} 'test/*.js'",
  ],
  [empty(".rspec"), "bundle exec rspec --tag fast spec", "bundle exec rspec --tag fast {file}"],
  [empty("api/go.mod"), "(cd api && go test ./...)", "api: go test ./... -run {name}"],
  [
    empty("CMakeLists.txt"),
    "cmake --build build && ctest --test-dir build",
    "cmake --build build && ctest --test-dir build -R {name}",
  ],
  [empty("build.gradle"), "./gradlew test", "./gradlew test --tests {name}"],
  [{ "settings.gradle": "include ':a', ':b'" }, "./gradlew test", undefined],
  [{ ...UV, ...make("test", "docker compose run web pytest") }, "make test", undefined],
  [{ ...UV, ...make("test", "./start-db", "pytest") }, "make test", undefined],
  [{ ...UV, Makefile: "export MODE=test\ntest:\n\tpytest\n" }, "make test", undefined],
  [{ ...UV, ...make("test", "pytest a", "pytest b") }, "make test", undefined],
  [{ ...UV, "tox.ini": "[testenv]\ncommands = pytest\n" }, "tox", undefined],
  [{ ...GO, ...make("test", "go test -p $(shell nproc) ./...") }, "make test", undefined],
  [node({ test: "node run-tests.js" }), "npm test", undefined],
  [node({ pretest: "prisma migrate reset -f", test: "jest" }), "npm test", undefined],
])("one test is run as all are, or not at all: %j, %s", (layout, command, expected) => {
  expect(shown(detectChores(read(layout, command)).oneTest)).toBe(expected);
});

test.each([
  ["pnpm test path/to/a.test.ts", "pnpm test {file}"],
  ['pnpm exec vitest run -t "<test name>"', "pnpm exec vitest run -t {name}"],
  ["pnpm exec vitest <file>", "pnpm test -t {name}"],
  ["pnpm test src/example/ -t <name>", "pnpm test -t {name}"],
  ["make test NAME=<name>", "pnpm test -t {name}"],
  ["pnpm test --project <project-name>", "pnpm test -t {name}"],
])("the guide's way to run one test is taken if it is fit for a tool: %s", (line, expected) => {
  const layout = node(
    { test: "vitest run" },
    { ...PNPM, ...make("test", "vitest run -t $(NAME)") },
  );
  expect(shown(detectChores(read(layout, "pnpm test", line)).oneTest)).toBe(expected);
});

const DRIZZLE = empty("drizzle.config.ts drizzle/meta/_journal.json");
const alembic = (models: string) => ({
  ...UV,
  "alembic.ini": "script_location = %(here)s/db\n",
  "db/env.py": `target_metadata = ${models}\n`,
});

test.each<[object, string]>([
  [
    { ...UV, ...empty("manage.py shop/migrations/0001_a.py") },
    "uv run python manage.py makemigrations",
  ],
  [alembic("Base.metadata"), "uv run alembic revision --autogenerate -m {name}"],
  [alembic("None"), "uv run alembic revision -m {name}"],
  [
    { ...UV, ...make("migration", 'alembic -c db.ini revision --autogenerate -m "$(m)"') },
    "uv run alembic -c db.ini revision --autogenerate -m {name}",
  ],
  [
    node({ "db:generate": "drizzle-kit generate" }, { ...DRIZZLE, ...PNPM }),
    "pnpm run db:generate --name {name}",
  ],
  [
    node({ "db:migrate": "drizzle-kit generate && drizzle-kit migrate" }, DRIZZLE),
    "npx drizzle-kit generate --name {name}",
  ],
  [empty("config.ru bin/rails db/migrate/1_a.rb"), "bin/rails generate migration {name}"],
  [empty("composer.json artisan database/migrations/1_a.php"), "php artisan make:migration {name}"],
  [empty("mix.exs priv/repo/migrations/1_a.exs"), "mix ecto.gen.migration {name}"],
  [
    { "go.mod": "require github.com/pressly/goose/v3 v3.0.0", "my db/migrations/00001_a.sql": "" },
    "goose -dir 'my db/migrations' -s create {name} sql",
  ],
  [
    {
      "a.sln": "",
      "Web/Web.csproj": "Sdk.Web EntityFrameworkCore.Design",
      "Web/Migrations/1_A.cs": "",
    },
    "dotnet ef migrations add --project Web {name}",
  ],
  [empty("supabase/config.toml supabase/migrations/1_a.sql"), "supabase migration new {name}"],
])("a migration is made by the project's tool, and is never applied: %j", (layout, expected) => {
  expect(shown(detectChores(read(layout)).migration)).toBe(expected);
});

test.each<[object, string | undefined]>([
  [node({}, empty("prisma/migrations/1_a/migration.sql")), "npx prisma migrate dev"],
  [node({ "db:migrate": "prisma migrate dev --create-only" }), "npm run db:migrate"],
  [
    {
      ...empty("manage.py a/migrations/0001_a.py"),
      ...make("migrations", "docker compose run web python manage.py makemigrations"),
    },
    "make migrations",
  ],
  [{ ...UV, ...make("check-migrations", "python manage.py makemigrations --check") }, undefined],
  [empty("pom.xml src/main/resources/db/migration/V1__a.sql"), undefined],
])("what asks, applies or needs a container is left to a person: %j", (layout, expected) => {
  expect(detectChores(read(layout)).migration).toBeUndefined();
  expect(shown(migrationMaker(read(layout)))).toBe(expected);
});

test("the guide's command for a migration keeps its options and loses its example", () => {
  const line = "dotnet ef migrations add <Name> -p Data -s Web";
  expect(shown(detectChores(read(empty("a.sln"), undefined, line)).migration)).toBe(
    "dotnet ef migrations add -p Data -s Web {name}",
  );
});

test.each<[object, string | undefined]>([
  [
    { ...GO, ...make("generate", "sqlc generate", "go generate ./...", "gofmt -w .") },
    "make generate",
  ],
  [{ ...GO, ...empty("sqlc.yaml") }, "sqlc generate"],
  [node({ "api:gen": "openapi-typescript api.yaml -o api.ts" }), "npm run api:gen"],
  [{ ...GO, ...empty("sqlc.yaml buf.gen.yaml") }, undefined],
  [
    { ...GO, ...make("generate", "go install example.com/x@latest", "go generate ./...") },
    undefined,
  ],
  [{ ...GO, ...make("generate", "rm -rf gen", "buf generate") }, undefined],
  [node({ generate: "nuxt generate" }), undefined],
  [node({ codegen: "graphql-codegen --watch" }), undefined],
])("code is generated by a command that does only that: %j", (layout, expected) => {
  expect(shown(detectChores(read(layout)).generate)).toBe(expected);
});

test("a generated file's command is given only where something ties the two", () => {
  const app = read({
    ...GO,
    Makefile: "sqlc:\n\tsqlc generate\ntables:\n\t./tables\ngen-docs:\n\tdocgen -o site/api.ts\n",
    "db/models.go": "// Code generated by sqlc. DO NOT EDIT.\n",
    "db/tables.go": "// Generated. Run `make tables` to update.\n",
    "db/other.go": "// Generated. Do not make changes. Run `make missing`.\n",
    "kind/kind.go": "package kind\n//go:generate stringer -type=Kind\n",
    "kind/kind_string.go": '// Code generated by "stringer -type=Kind"; DO NOT EDIT.\n',
    "kind/mock.go": "// Code generated by MockGen. DO NOT EDIT.\n",
    "site/api.ts": "",
  });
  const files =
    "db/models.go db/tables.go db/other.go kind/kind_string.go kind/mock.go site/api.ts";
  expect(files.split(" ").map((file) => shown(generatorOf(app, file)))).toEqual([
    "make sqlc",
    "make tables",
    undefined,
    "go generate ./kind",
    undefined,
    "make gen-docs",
  ]);
});

const CRATES = {
  "Cargo.toml": '[workspace]\nmembers = ["a", "b"]',
  "a/Cargo.toml": '[package]\nname = "app-a"',
  "a/src/lib.rs": "#[test]",
  "b/Cargo.toml": '[package]\nname = "b"',
  "b/src/lib.rs": "",
};
const MEMBERS = {
  ...PNPM,
  "package.json": '{"workspaces":["p/*"]}',
  "p/a/package.json": '{"scripts":{"test":"vitest run"}}',
  "p/a/a.test.ts": "",
  "p/b/package.json": '{"scripts":{"test":"vitest run"}}',
};

test.each<[object, string, string, string | undefined]>([
  [{ ...GO, "api/a_test.go": "" }, "go test -race ./...", "api", "go test -race ./api/..."],
  [{ ...GO, "api/a.go": "", "api2/a_test.go": "" }, "go test ./...", "api", undefined],
  [
    { ...UV, "my app/test_a.py": "" },
    "uv run pytest -c ci.ini .",
    "my app",
    "uv run pytest -c ci.ini 'my app'",
  ],
  [
    empty("config.ru app/models/a.rb test/models/a_test.rb"),
    "bin/rails test",
    "app/models",
    "bin/rails test test/models",
  ],
  [
    node({ test: "jest" }, empty("src/pay/a.test.js")),
    "npm test",
    "src/pay",
    "npm test -- src/pay/",
  ],
  [CRATES, "cargo test --workspace", "a", "cargo test -p app-a"],
  [CRATES, "cargo test --workspace", "b", undefined],
  [MEMBERS, "pnpm -r run test", "p/a", "p/a: pnpm test"],
  [MEMBERS, "pnpm -r run test", "p/b", undefined],
  [
    empty("settings.gradle core/build.gradle core/src/test/ATest.kt"),
    "./gradlew test",
    "core",
    "./gradlew -p core test",
  ],
])(
  "a folder's tests are run alone, if it has any: %j, %s, %s",
  (layout, command, folder, expected) => {
    expect(shown(testsOf(read(layout, command), folder))).toBe(expected);
  },
);

test("a guide's command for a migration is no tool if it has a second placeholder", () => {
  const app = read(empty("a.sln"), undefined, "dotnet ef migrations add <Name> -p <project>");
  expect(detectChores(app).migration).toBeUndefined();
  expect(shown(migrationMaker(app))).toBe("dotnet ef migrations add <Name> -p <project>");
});

test("a member's task that rewrites files is not given as its tests", () => {
  const layout = {
    ...MEMBERS,
    "p/a/package.json": '{"scripts":{"test":"eslint --fix . && mocha"}}',
  };
  expect(testsOf(read(layout), "p/a")).toBeUndefined();
});

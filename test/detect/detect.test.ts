import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { withDetected } from "../../src/generate/detect/detect.ts";
import { catalog, project } from "../support/project.ts";
import { SAMPLES } from "../support/samples.ts";

const detect = (files, folder = "app", given = {}) =>
  withDetected({ version: 1, ...given }, project(files, folder).root, catalog);

test("a Python project gives its name, commands, guarded paths and leads", () => {
  expect(detect(SAMPLES.python)).toEqual({
    version: 1,
    name: "feed-reader",
    description: "Reads feeds",
    stack: { language: "Python", packageManager: "uv" },
    commands: { test: "uv run pytest -q", lint: "uv run ruff check ." },
    chores: { oneTest: "uv run pytest -q -k {name}" },
    conventionFiles: ["AGENTS.md"],
    guard: {
      noDelete: ["data/feeds.sqlite3"],
      readOnly: ["uv.lock"],
      addOnly: ["feed_reader/migrations/"],
      noAccess: [".env", ".env.production"],
    },
    leads: [
      {
        name: "feed-reader",
        owns: ["feed_reader/"],
        lessons: [expect.stringContaining("`feed_reader/migrations/` are guarded against change")],
      },
    ],
  });
});

test("Node, Go and Rust projects give theirs", () => {
  expect(detect(SAMPLES.node)).toMatchObject({
    name: "shop",
    stack: { language: "TypeScript", packageManager: "pnpm" },
    commands: { test: "pnpm test --run", lint: "pnpm run lint" },
    guard: {
      noDelete: ["prisma/dev.db"],
      readOnly: ["pnpm-lock.yaml"],
      addOnly: ["prisma/migrations/"],
    },
  });
  expect(detect(SAMPLES.go)).toMatchObject({
    name: "relay",
    commands: { test: "go test ./...", lint: "go vet ./..." },
  });
  expect(detect(SAMPLES.rust)).toMatchObject({
    name: "tally",
    commands: { test: "cargo test" },
    guard: { readOnly: ["Cargo.lock"] },
  });
});

test("an Elixir project gives what its stack's file declares", () => {
  const files = {
    "mix.exs": "app: :shop, deps: [{:credo}]",
    "mix.lock": "",
    Makefile: "test:\n\tmix test.watch\n",
    "lib/shop.ex": "",
    "priv/seeds.exs": "",
    "priv/repo/migrations/20240101000000_init.exs": "",
    "_build/generated/a.ex": "",
    "config/prod.secret.exs": "",
  };
  expect(detect(files)).toMatchObject({
    name: "shop",
    stack: { language: "Elixir", packageManager: "mix" },
    commands: { test: "mix test", lint: "mix credo", build: "mix compile" },
    guard: {
      addOnly: ["priv/repo/migrations/"],
      readOnly: ["mix.lock"],
      noAccess: ["config/prod.secret.exs"],
    },
    leads: [{ name: "db", owns: ["priv/repo/"] }],
  });
});

test("a pipe with a manifest's name is not read", () => {
  const { root } = project({});
  execFileSync("mkfifo", ["package.json", "Makefile", "AGENTS.md"], { cwd: root });
  expect(withDetected({ version: 1 }, root, catalog).commands).toBeUndefined();
});

test("nothing is made up for an empty folder, or from a tool's own placeholders", () => {
  expect(detect({})).toEqual({ version: 1, name: "app" });
  const npmInit = {
    name: "x",
    description: "",
    scripts: { test: 'echo "Error: no test specified" && exit 1' },
  };
  expect(Object.keys(detect({ "package.json": JSON.stringify(npmInit) }))).toEqual([
    "version",
    "name",
    "stack",
  ]);
  const uvInit = '[project]\nname = "x"\ndescription = "Add your description here"\n';
  expect(Object.keys(detect({ "pyproject.toml": uvInit }))).toEqual(["version", "name", "stack"]);
});

test.each([
  ["My Café (2)", "my-cafe-2"],
  ["日本語", "project"],
  ["model", "model-app"],
  ["chain", "chain-app"],
  ["review", "review-app"],
  ["a".repeat(200), "a".repeat(40)],
])("the folder name %s becomes %s", (folder, name) => {
  expect(detect({}, folder).name).toBe(name);
});

test("a name that any project could have gives way to the folder's or the remote's", () => {
  const api = { "go.mod": "module code.example.io/api\n" };
  const from = (url) => ({ ...api, ".git/config": `[remote "origin"]\n\turl = ${url}\n` });
  expect(detect(api, "tasks").name).toBe("tasks");
  expect(detect(from("git@example.io:acme/tasks.git"), "src").name).toBe("tasks");
  expect(detect(from("https://me:secret@example.io/acme/tasks/"), "api").name).toBe("tasks");
  expect(detect(api, "src").name).toBe("api");
  expect(detect({ "pom.xml": "<artifactId>tasks-parent</artifactId>" }).name).toBe("tasks");
});

test("a manifest with a BOM and CRLF is read, and a broken one is passed over", () => {
  expect(detect({ "Cargo.toml": '\uFEFF[package]\r\nname = "tally"\r\n' }).name).toBe("tally");
  expect(detect({ "package.json": '\uFEFF{"name":"shop"}' }).name).toBe("shop");
  expect(detect({ "package.json": "{oops" }).name).toBe("app");
  expect(detect({ "package.json": '{"name":"../../etc"}' }).name).toBe("etc");
});

test("an answer wins over what is detected", () => {
  expect(detect(SAMPLES.rust, "app", { name: "mine", guard: {} })).toMatchObject({
    name: "mine",
    guard: expect.toSatisfy((guard) => !guard.readOnly),
  });
});

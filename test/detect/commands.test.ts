import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { ProjectFiles } from "../../src/generate/detect/project-files.ts";
import { workspaces } from "../../src/generate/detect/workspaces.ts";
import { project } from "../support/project.ts";
import { toolchainOf } from "./detected.ts";

const filesOf = (layout) => new ProjectFiles(project(layout).root);
const asWindowsSaves = (layout) =>
  Object.fromEntries(
    Object.entries(layout).map(([file, text]) => [file, `\uFEFF${text.replaceAll("\n", "\r\n")}`]),
  );

/** Every layout is also read with a BOM and CRLF, and must give the same. */
function detect(layout) {
  const clean = toolchainOf(filesOf(layout));
  expect(toolchainOf(filesOf(asWindowsSaves(layout)))).toEqual(clean);
  return clean;
}
const commandsOf = (layout) => detect(layout).commands ?? {};

const json = (value) => JSON.stringify(value, null, 2);
const npm = (scripts, more = {}) => ({ "package.json": json({ scripts, ...more }) });
const ci = (...runs) => ({
  ".github/workflows/ci.yml": `on: [push]\njobs:\n  check:\n    steps:\n${runs.map((run) => `      - run: ${run}\n`).join("")}`,
});
const GO = { "go.mod": "module example.com/relay\n" };
const UV = {
  "pyproject.toml": '[project]\nname = "x"\ndependencies = ["pytest"]\n',
  "uv.lock": "",
};

describe("what the team wrote down comes before a default", () => {
  test.each([
    ["make test", { ...GO, Makefile: ".PHONY: test\ntest:\n\tgo test -race ./...\n" }],
    ["make check", { ...GO, Makefile: "GO ?= go\ncheck:\n\t@$(GO) test ./...\n" }],
    [
      "make test",
      { ...GO, Makefile: "include rules.mk\n", "rules.mk": "test:\n\tgo test ./...\n" },
    ],
    [
      "make unittest",
      { ...GO, Makefile: "unittest:\n\tsh scripts/test.sh\n", "scripts/test.sh": "go test $ALL\n" },
    ],
    [
      "just test",
      { ...GO, justfile: "test: ui\n  go test ./...\nui:\n  cd ui && npm install --silent\n" },
    ],
    [
      "just test",
      { ...GO, justfile: "[unix]\ntest:\n  go test ./...\n\n[windows]\ntest:\n  echo no\n" },
    ],
    [
      "cargo test --workspace -- --test-threads 1",
      { "Cargo.toml": "", ...ci("cargo llvm-cov --workspace --lcov -- --test-threads 1") },
    ],
    [
      "make test",
      { ...GO, Makefile: "test:\nifdef WATCH\n\twatchexec go test\nelse\n\tgo test\nendif\n" },
    ],
    ["make test", { ...GO, Makefile: "RUN := $(shell cat runner)\ntest:\n\t$(RUN)\n" }],
    ["mvn test", { "pom.xml": "", ...ci("mvn -B -Pci,release package") }],
    ["just test", { ...GO, justfile: "test *args:\n  go test {{args}} ./...\n" }],
    ["task test", { ...GO, "Taskfile.yml": "tasks:\n  test:\n    cmds:\n      - go test ./...\n" }],
    ["mise run test", { ...GO, "mise.toml": '[tasks.test]\nrun = "go test ./..."\n' }],
    ["npm run test:unit", npm({ "test:unit": "jest" })],
    ["bun run test", { ...npm({ test: "bun test" }), "bun.lock": "" }],
    [
      "composer test",
      { "composer.json": json({ scripts: { test: ["@php vendor/bin/phpunit"] } }) },
    ],
    ["deno task test", { "deno.jsonc": '// Ours.\n{ "tasks": { "test": "deno test -A" } }' }],
    [
      "hatch run test",
      { "pyproject.toml": '[tool.hatch.envs.default.scripts]\ntest = "pytest"\n' },
    ],
    ["uv run bash scripts/test.sh", { ...UV, "scripts/test.sh": "pytest\n" }],
    ["go test -race ./...", { ...GO, ...ci("go test -race ./...") }],
    [
      "go test -race ./...",
      { ...GO, ".gitlab-ci.yml": "unit:\n  script:\n    - go test -race ./...\n" },
    ],
    [
      "go test -race ./...",
      { ...GO, ".woodpecker.yml": "steps:\n  unit:\n    commands:\n      - go test -race ./...\n" },
    ],
    ["uv run pytest tests", { ...UV, ...ci("uv sync && pytest tests") }],
    ["tox -e py", { ...UV, ...ci("tox -e py"), "tox.ini": "[testenv]\ncommands =\n  pytest\n" }],
    [
      "nox -s unit",
      { ...UV, ...ci("nox -s unit"), "noxfile.py": 'def unit(s):\n  s.run("pytest")\n' },
    ],
    ["bundle exec rake", { "a.gemspec": "", ...ci("rake") }],
    ["./mvnw -B verify", { "pom.xml": "", mvnw: "", ...ci("./gradlew build", "./mvnw -B verify") }],
    ["dotnet test -c Release", { "A.sln": "", ...ci("dotnet test -c Release --no-build") }],
  ])("%s", (command, layout) => expect(commandsOf(layout).test).toBe(command));

  test("each job is found under its usual names, with its source", () => {
    const layout = npm({
      test: "jest",
      check: "eslint .",
      "type-check": "tsc",
      fmt: "prettier -w .",
      build: "tsc",
    });
    expect(detect(layout).found.map(Object.values)).toEqual([
      ["stack.language", "JavaScript", "package.json"],
      ["commands.test", "npm test", "package.json scripts.test"],
      ["commands.lint", "npm run check", "package.json scripts.check"],
      ["commands.typecheck", "npm run type-check", "package.json scripts.type-check"],
      ["commands.format", "npm run fmt", "package.json scripts.fmt"],
      ["commands.build", "npm run build", "package.json scripts.build"],
    ]);
  });

  test.each([
    ["needs a value from CI", ci(`go test $\{{ matrix.flags }} ./...`)],
    ["tests one package", ci("go test ./store/...")],
    [
      "runs only on a schedule",
      {
        ".github/workflows/ci.yml":
          "on: schedule\njobs:\n  a:\n    steps:\n      - run: go test -v ./...\n",
      },
    ],
    [
      "installs first",
      { Makefile: "test: tools\n\tgo test ./...\ntools:\n\tgo install x@latest\n" },
    ],
    ["adds a package", { Makefile: "test:\n\tnpm install --global tap\n\tgo test ./...\n" }],
    ["only installs", { Makefile: "test:\n\tnpm ci\n" }],
    ["resets a database", { Makefile: "test:\n\tnpx prisma migrate reset -f\n\tgo test ./...\n" }],
    ["drops volumes", { Makefile: "test:\n\tdocker compose down -v\n\tgo test ./...\n" }],
    ["watches further down", { Makefile: "test: loop\nloop:\n\twatchexec go test ./...\n" }],
    ["needs an argument", { justfile: "test name:\n  go test -run {{name}}\n" }],
    [
      "watches through a function",
      { Makefile: "run = watchexec $(1)\ntest:\n\t$(call run,go test)\n" },
    ],
    [
      "watches through its own variable",
      { Makefile: "test: RUN = watchexec\ntest:\n\t$(RUN) go test\n" },
    ],
    [
      "watches through an expression",
      { justfile: 'w := "watch" + "exec"\ntest:\n  {{w}} go test\n' },
    ],
    ["exists only in CI", { Makefile: "ifdef CI\ntest:\n\tgo test ./...\nendif\n" }],
    ["only calls itself", { Makefile: "test:\n\t$(MAKE) test\n" }],
    ["is in a broken file", { "Taskfile.yml": "tasks: [oops", "mise.toml": "[" }],
  ])("a command that %s is passed over", (_, layout) => {
    expect(commandsOf({ ...GO, ...layout }).test).toBe("go test ./...");
  });
});

test.each([
  [{ test: "vitest" }, "npm test -- --run"],
  [{ test: "vitest run" }, "npm test"],
  [{ test: "vitest", "test:run": "vitest run" }, "npm run test:run"],
  [{ test: "vitest && eslint ." }, "CI=true npm test"],
  [{ test: "react-scripts test" }, "npm test -- --watchAll=false"],
  [{ test: "ng test" }, "npm test -- --watch=false"],
  [{ test: "jest --watchAll", "test:ci": "jest --ci" }, "npm run test:ci"],
  [{ test: "npm run loop", loop: "nodemon --exec mocha" }, undefined],
  [{ test: 'echo "Error: no test specified" && exit 1' }, undefined],
  [{ pretest: "npm ci", test: "mocha" }, "npm test"],
])("the tests of %j run once, as %s", (scripts, command) => {
  expect(commandsOf(npm(scripts)).test).toBe(command);
});

describe("lint changes no file", () => {
  test.each([
    "eslint --fix .",
    "npx prettier -w .",
    "biome check --write",
    "black .",
    "npm install && eslint .",
    "uv run ruff format",
    "cargo fmt",
    "bundle exec rubocop -a",
    "standardrb --fix-unsafely",
    "pre-commit run --all-files",
    "gofmt -l -w .",
    "vendor/bin/pint",
    "mix format",
    "./gradlew spotlessApply",
    "$(FIXER) .",
    "sh tidy.sh",
    "$(MAKE) -C elsewhere lint",
  ])("a recipe with %s is not taken", (line) => {
    const Makefile = `FIXER = isort\nlint:\n\t${line}\n`;
    expect(commandsOf({ ...GO, Makefile, "tidy.sh": "isort .\n" }).lint).toBe("go vet ./...");
  });

  test.each([
    "black --check .",
    "cargo fmt -- --check",
    "eslint --fix-dry-run .",
    "pint --test",
    "echo try --fix; flake8",
  ])("a recipe with %s is taken", (line) =>
    expect(commandsOf({ Makefile: `lint:\n\t${line}\n` }).lint).toBe("make lint"),
  );

  test.each([
    "npm run lint:js",
    "run-p lint:*",
    'pnpm run "/^lint:/"',
    'concurrently "npm:lint:js"',
    "npm run base -- --fix",
  ])("a script that fixes through %s gives way to one that checks", (lint) => {
    const scripts = {
      lint,
      "lint:js": "eslint --fix .",
      base: "eslint .",
      "lint:check": "eslint .",
    };
    expect(commandsOf(npm(scripts)).lint).toBe("npm run lint:check");
  });

  test("a fix in a workspace's member is seen, unless a filter leaves the member out", () => {
    const lintOf = (lint) =>
      commandsOf({
        ...npm({ lint }, { workspaces: ["apps/*"] }),
        "apps/a/package.json": json({ scripts: { lint: "eslint --fix ." } }),
        "apps/b/package.json": json({ name: "@x/b", scripts: { lint: "eslint ." } }),
      }).lint;
    expect(lintOf("turbo run lint")).toBe("(cd apps/b && npm run lint)");
    expect(lintOf("turbo run lint --filter=@x/*")).toBe("npm run lint");
  });

  test("a format task that only checks is not the formatter", () => {
    expect(commandsOf(npm({ format: "prettier --check ." })).format).toBeUndefined();
    expect(commandsOf(npm({ prettier: "prettier -c ." })).format).toBeUndefined();
    expect(commandsOf(npm({ prettier: "prettier -w ." })).format).toBe("npm run prettier");
  });
});

describe("stacks", () => {
  test.each([
    ["Java", "mvn test", { "pom.xml": "<project/>" }],
    ["Kotlin", "./gradlew test", { "build.gradle.kts": "", gradlew: "", "src/A.kt": "" }],
    ["Java", "mvn test", { "pom.xml": "", "A.java": "", "B.java": "", "Sample.kt": "" }],
    [
      "C++",
      "cmake -B build -DZIP_BUILD_TESTS=ON && cmake --build build && ctest --test-dir build --output-on-failure",
      {
        "CMakeLists.txt":
          'option(ZIP_BUILD_TESTS\n  "Tests" OFF)\noption(ZIP_FUZZ_TESTS "" OFF)\noption(BUILD_TESTING "" ON)\nenable_testing()\n',
      },
    ],
    ["Ruby", "bundle exec rspec", { Gemfile: "", ".rspec": "" }],
    ["Ruby", "bin/rails test", { "config.ru": "", "bin/rails": "", "test/models/a_test.rb": "" }],
    ["PHP", "php artisan test", { "composer.json": "{}", artisan: "", "phpunit.xml": "" }],
    ["PHP", undefined, { "composer.json": "{}" }],
    ["C#", "dotnet test 'My Shop.sln'", { "My Shop.sln": "Shop.Tests.csproj", "Shop.csproj": "" }],
    ["Elixir", "mix test", { "mix.exs": "" }],
    ["TypeScript", "deno test", { "deno.json": "{}", "a_test.ts": "" }],
    ["Swift", "swift test", { "Package.swift": ".testTarget(", "CMakeLists.txt": "" }],
    ["C", undefined, { "CMakeLists.txt": "# enable_testing()\n", "a.c": "" }],
    [
      "C++",
      "cmake -B build && cmake --build build && ctest --test-dir build --output-on-failure",
      { "CMakeLists.txt": "include(CTest)\n" },
    ],
    [
      "Go",
      "go test ./a/... ./b/...",
      { "go.work": "use (\n  ./a\n  ./b\n)\n", "a/go.mod": "", "b/go.mod": "" },
    ],
    [
      "Go",
      "go test ./...",
      {
        ...GO,
        ...npm({ format: "prettier -w ." }),
        "docs/package.json": json({ scripts: { test: "jest" } }),
      },
    ],
    ["Go and JavaScript", "go test ./... && npm test", { ...GO, ...npm({ test: "jest" }) }],
    [
      "Go",
      "go test ./...",
      { ...GO, ...npm({}), "e2e/package.json": json({ scripts: { test: "playwright test" } }) },
    ],
    [
      "JavaScript",
      "npm test",
      { ...npm({ test: "jest" }), Gemfile: "", "android/build.gradle": "" },
    ],
    ["Go", "(cd server && go test ./...)", { ...npm({ prepare: "husky" }), "server/go.mod": "" }],
    [
      "JavaScript and Go",
      "npm test",
      { ...npm({ test: "cd server && go test ./..." }), "server/go.mod": "" },
    ],
  ])("%s is tested with %s", (language, command, layout) => {
    const { stack, commands } = detect(layout);
    expect([stack.language, commands?.test]).toEqual([language, command]);
  });

  test("manifests one folder down give one command that covers them from the root", () => {
    expect(
      detect({
        "server/go.mod": "",
        "web/package.json": json({ scripts: { test: "vitest run" } }),
        "web/tsconfig.json": "{}",
        "web/yarn.lock": "",
      }),
    ).toMatchObject({
      stack: { language: "Go and TypeScript", packageManager: "go and yarn" },
      commands: { test: "(cd server && go test ./...) && (cd web && yarn test)" },
    });
  });

  test("the root's tasks for each side are joined, and one for the front end does not stand for all", () => {
    const testOf = (Makefile) =>
      commandsOf({ Makefile, "server/go.mod": "", "web/package.json": "{}" }).test;
    const front = "test-ci:\n\tcd web && jest\n";
    expect(testOf(front)).toBe("(cd server && go test ./...) && make test-ci");
    expect(testOf(`${front}go-test:\n\tcd server && go test ./...\n`)).toBe(
      "make go-test && make test-ci",
    );
    expect(testOf("test:\n\tcd web && jest\n")).toBe("make test");
  });

  test("a Django project's tools are credited to the file that lists them", () => {
    const sources = detect({ ...UV, "manage.py": "" }).found.map(({ source }) => source);
    expect(sources).toEqual(["pyproject.toml", "pyproject.toml"]);
  });

  test("a step that only prepares Dialyzer is no typecheck", () => {
    expect(commandsOf({ "mix.exs": "", ...ci("mix dialyzer --plt") }).typecheck).toBeUndefined();
  });

  test("a script that two stacks call runs once", () => {
    const layout = {
      ...GO,
      ...npm({ build: "sh bin/build.sh" }),
      "bin/build.sh": "esbuild a.ts\n",
    };
    expect(commandsOf(layout).build).toBe("bash bin/build.sh");
  });

  test.each(["it's $(touch x) here", "-p"])("the folder %s stays a name in the shell", (folder) => {
    const { root } = project({ [`${folder}/go.mod`]: "" });
    const command = toolchainOf(new ProjectFiles(root)).commands.test;
    const printed = execFileSync("sh", ["-c", `go() { pwd; }; ${command}`], { cwd: root });
    expect(String(printed).endsWith(`/${folder}\n`)).toBe(true);
  });

  test("a workspace with no script at its root runs each member's", () => {
    const layout = {
      ...npm({}),
      "pnpm-workspace.yaml": "packages:\n  - packages/*\n",
      "packages/a/package.json": json({ scripts: { test: "vitest run" } }),
    };
    expect(commandsOf(layout).test).toBe("pnpm -r run test");
  });
});

test.each([
  ["package.json", json({ workspaces: ["./libs/*/", "!libs/old"] }), "package.json"],
  ["pnpm-workspace.yaml", "packages:\n  - libs/**\n  - '!**/old'\n", "package.json"],
  ["Cargo.toml", '[workspace]\nmembers = ["libs/*"]\nexclude = ["libs/old"]\n', "Cargo.toml"],
  [
    "pyproject.toml",
    '[tool.uv.workspace]\nmembers = ["libs/a", "libs/b", "gone"]\n',
    "pyproject.toml",
  ],
  ["go.work", "use ./libs/a\nuse (\n  ./libs/b\n  // ./libs/old\n)\n", "go.mod"],
  [
    "pom.xml",
    "<module>libs/a</module>\n<module>libs/b</module><!-- <module>libs/old</module> -->",
    "pom.xml",
  ],
  ["settings.gradle.kts", 'include(\n  ":libs:a",\n  ":libs:b",\n)\n', "build.gradle.kts"],
])("%s names the members of its workspace", (file, text, marker) => {
  const members = ["a", "b", "old"].map((name) => [`libs/${name}/${marker}`, ""]);
  const layout = { [file]: text, ...Object.fromEntries(members) };
  for (const saved of [layout, asWindowsSaves(layout)])
    expect(workspaces(filesOf(saved))).toEqual(["libs/a", "libs/b"]);
});

test("every tracked file is listed under its folder, however deep or oddly named", () => {
  const tracked = ["a.x", "a/b.x", "a/b/c/d/e/f.x", "a/c.x", "a b/é\n.x", "z.x"];
  const { root, env } = project(Object.fromEntries(tracked.map((file) => [file, ""])));
  execFileSync("sh", ["-c", "git init -q && git add -A && rm -r a*"], { cwd: root, env });
  expect(new ProjectFiles(root).named(/\.x$/).sort()).toEqual(tracked.sort());
});

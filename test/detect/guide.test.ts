import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { detect } from "../../src/generate/detect/detect.ts";
import { catalog, project } from "../support/project.ts";
import { detected, fenced, npm } from "./detected.ts";
import { repository } from "./layout.ts";

const RUST = { "Cargo.toml": '[package]\nname = "ore"\n', "src/main.rs": "" };
const GO = { "go.mod": "module example.com/ore\n", "main.go": "" };
const NODE = {
  "package.json": npm({ test: "node --test", "test:e2e": "playwright test", build: "vite build" }),
  "index.js": "",
};

describe("a guide's commands", () => {
  test.each([
    [
      "format",
      "cargo +nightly fmt",
      RUST,
      "- **Format:** `cargo +nightly fmt`. Not the stable one.",
    ],
    [
      "test",
      "cargo nextest run",
      RUST,
      fenced("cargo test parse_name # one", "$ cargo nextest run"),
    ],
    ["test", "go test -race ./...", GO, "| Tests | `go test -race ./...` |"],
    ["test", "go test -tags db ./...", GO, "To test, run:\n\n    go test -tags db ./...\n"],
    ["test", "./run-tests.sh", { ...GO, "run-tests.sh": "" }, "Run `./run-tests.sh` first."],
    ["test", "bazel test //...", GO, "- Run all tests: `bazel test //...`"],
    ["lint", "ruff check src", { "pyproject.toml": "" }, "- Lint: `ruff check src --fix`"],
    [
      "test",
      "go test ./... && (cd web && npm run test:unit)",
      {
        ...GO,
        "web/a.js": "",
        "web/package.json": npm({ test: "jest --all", "test:unit": "jest" }),
      },
      fenced("cd web", "npm run test:unit"),
    ],
  ])("%s is %s, as the guide says", (role, command, layout, guide) => {
    for (const file of ["AGENTS.md", ".github/CONTRIBUTING.md"])
      expect(detected({ ...layout, [file]: guide }).commands[role]).toBe(command);
  });

  test.each([
    ["a script that is gone", "- Test: `npm run test:unit`, or `./scripts/test.sh`"],
    ["one test", "- Test: `npx jest path/to/a.test.js`, or `npx jest -t <name>`"],
    ["a special kind", "- Run the e2e tests: `npm run test:e2e`"],
    ["a warning", "Use our script instead of `npx jest`."],
    ["a step of a release", `Before a release, all must pass:\n\n${fenced("npx jest")}`],
    ["a folder", "- Tests: `tests/`, or `test/unit`"],
    ["a comment", "<!-- Test: `npx jest` -->"],
  ])("%s is not the test command", (_, guide) => {
    expect(detected({ ...NODE, "CLAUDE.md": guide }).commands.test).toBe("npm test");
  });

  test.each([
    `Run all commands from \`api/\`.\n\nChecks:\n\n${fenced("go test \\", "  -race ./...")}`,
    fenced("go test -race ./...  # in api"),
    fenced("cd api && go test -race ./... && cd .."),
  ])("the folder is understood from %j", (guide) => {
    const { commands } = detected({ "api/go.mod": "module api\n", "AGENTS.md": guide });
    expect(commands.test).toBe("(cd api && go test -race ./...)");
  });

  test("a task that the guide keeps for releases gives way, if it has lighter tests for every day", () => {
    const { commands } = detected({
      ...GO,
      Makefile: "test:\n\t./all-platforms\nsmokeTest:\n\t./few\n",
      "CONTRIBUTING.md": `1. Test\n\n    Run \`make smokeTest\`.\n\n    Before a release:\n\n${fenced("make test")}`,
    });
    expect(commands.test).toBe("go test ./...");
  });

  test("what is written for agents wins, also in a file that it imports", () => {
    const { commands } = detected({
      ...RUST,
      "AGENTS.md": "See @docs/work.md",
      "docs/work.md": "Test with `cargo test --all-features`.",
      "CONTRIBUTING.md": "Test: `cargo test`",
    });
    expect(commands.test).toBe("cargo test --all-features");
  });

  test("a guide that is a link out of the project is not read", () => {
    const app = project({ ...RUST, "../own.md": "Never run `cargo test`." });
    fs.symlinkSync("../own.md", app.at("AGENTS.md"));
    expect(detect({ version: 1 }, app.root, catalog).answers.guard).toBeUndefined();
  });
});

describe("a guide's prohibitions", () => {
  const asked = (guide) => detected({ ...NODE, "AGENTS.md": guide }).guard?.askCommands ?? [];

  test.each([
    ["- Do not run `npm run build` unless I ask.", ["npm run build *"]],
    [
      "**NEVER** run: `make clean`, `make deploy` or `tox`",
      ["make clean *", "make deploy *", "tox *"],
    ],
    ["Don’t use `yarn`; we are on npm.", ["yarn *"]],
    ["Never run npm install.", ["npm install *"]],
    ["Never\nrun `git push --force <remote>`.", ["git push --force *"]],
    ["## Forbidden\n\n- `git stash` - it loses work", ["git stash *"]],
    ["Never run:\n\n1. `make reset`", ["make reset *"]],
    ["Never run `pytest` without a path.", ["pytest"]],
    ["Never run `cargo test`; use `cargo test -p core`.", ["cargo test"]],
    ["Do not run the full test suite.", ["npm test"]],
    ["Do not run `test:e2e` unless asked.", ["npm run test:e2e *"]],
  ])("%j asks", (guide, commands) => {
    expect(asked(guide)).toEqual(commands);
  });

  test.each([
    "Never use `any`, and do not use `console.log(x)`.",
    "Do not run `git push` on a release branch.",
    "While the server is up, never run `npm run build`.",
    "The hooks do not run `npm test`.",
    "Don't forget to run `npm test`.",
    "Do not run the tests in parallel.",
    "Never commit without running `npm test`.",
    fenced("# Never run `npm test`."),
  ])("%j is no plain prohibition", (guide) => {
    expect(asked(guide)).toEqual([]);
  });

  test("each has its line, and the guide's other way is taken", () => {
    const { guard, commands } = detected({
      ...GO,
      Makefile: "unit:\n\tgo test ./...\n",
      "CLAUDE.md": "---\nname: x\n---\n\nNever run `go test` directly. Use `make unit`.\n",
    });
    expect(guard.fromGuide).toEqual({ "go test *": "CLAUDE.md:5" });
    expect(commands.test).toBe("make unit");
  });
});

test("a job that the guide forbids is asked about in each of its parts", () => {
  const { guard, commands } = detected({
    ...GO,
    ...RUST,
    "CLAUDE.md": "- **Never run code formatting commands** - keep it",
  });
  expect(commands.format).toBeUndefined();
  expect(guard.askCommands.sort()).toEqual(["cargo fmt", "go fmt ./..."]);
});

test("a committed path that the guide says never to edit is read-only, unless the rule has an exception", async () => {
  const guide = `- Do not modify \`public/app/\`, a bot writes it
- Never edit \`main.go\` without asking.
- Do not touch \`gone/\`.
- Never edit \`var/\`. To reset, run \`rm -r var/state\`.`;
  const app = await repository({ ...GO, "public/app/a.js": "", "var/a": "", "AGENTS.md": guide });
  expect(detect({ version: 1 }, app.root, catalog).answers.guard).toEqual({
    readOnly: ["public/app/"],
  });
});

describe("conventions", () => {
  const CONTRIBUTING = `# Contributing
Do not edit \`CHANGELOG.md\`. We write it at release time.
## Code style
- Wrap errors with \`errs.Wrap\`
- Write clear code.
- Use \`log.Debug\` for this.
## Issue conventions
- Use the \`bug\` label.
`;

  test("CONTRIBUTING.md's rules that name something and stand alone are quoted, unless the model has them", () => {
    expect(detected({ ...GO, "CONTRIBUTING.md": CONTRIBUTING }).conventions).toEqual([
      "Do not edit `CHANGELOG.md`. We write it at release time. (CONTRIBUTING.md)",
      "Wrap errors with `errs.Wrap`. (CONTRIBUTING.md)",
    ]);
    const told = { "AGENTS.md": "Leave CHANGELOG.md alone. Errors go through errs.Wrap." };
    expect(
      detected({ ...GO, ...told, "CONTRIBUTING.md": CONTRIBUTING }).conventions,
    ).toBeUndefined();
  });

  test("a commit style is one only while nearly all commits keep it", async () => {
    const app = await repository(GO);
    const conventionsAfter = async (subject, count) => {
      await app.run("sh", [
        "-c",
        `for n in $(seq ${count}); do git commit -q --allow-empty -m '${subject}'; done`,
      ]);
      return detect({ version: 1 }, app.root, catalog).answers.conventions;
    };
    expect(await conventionsAfter("fix: a bug", 10)).toEqual([
      expect.stringContaining("Conventional Commits"),
    ]);
    expect(await conventionsAfter("Mend a bug", 2)).toBeUndefined();
  });

  test("a CLAUDE.md that only points to AGENTS.md is no convention file", () => {
    const both = (text) =>
      detected({ "AGENTS.md": "Use tabs.", "CLAUDE.md": text }).conventionFiles;
    expect(both("@AGENTS.md")).toEqual(["AGENTS.md"]);
    expect(both("Use tabs.")).toEqual(["AGENTS.md"]);
    expect(both("Be brief.")).toEqual(["AGENTS.md", "CLAUDE.md"]);
  });
});

test("a feature's steps name the guide's recipes, and ask for no test where the guide wants none", () => {
  const guide =
    "Do not write tests unless asked.\n## Adding a new route\nEdit it.\n## Creating a release\nTag it.";
  expect(detected({ ...NODE, "AGENTS.md": guide }).featureSteps).toEqual([
    expect.stringMatching(/follow it: "Adding a new route" in AGENTS\.md\.$/),
  ]);
});

describe("commands that do not stand for the project", () => {
  const many = Object.fromEntries([..."abcdefghij"].map((name) => [`${name}.go`, "package a\n"]));

  test("a side app's type check is left out, and a lint script is not also the type check", () => {
    const ui = { "ui/tsconfig.json": "{}", "ui/a.ts": "let a;\n" };
    const side = npm({ typecheck: "tsc --noEmit" });
    expect(
      detected({ ...GO, ...many, ...ui, "ui/package.json": side }).commands.typecheck,
    ).toBeUndefined();
    const { commands } = detected({
      "package.json": npm({ lint: "tsc --noEmit && eslint ." }),
      ".github/workflows/a.yml": "on: push\njobs: { a: { steps: [{ run: npm run lint }] } }",
    });
    expect(commands).toEqual({ lint: "npm run lint" });
  });

  test("a script that fixes with a formatter formats, and one that only lints does not", () => {
    const formatOf = (fix) =>
      detected({ "package.json": npm({ "check:fix": fix }) }).commands?.format;
    expect(formatOf("biome check --write")).toBe("npm run check:fix");
    expect(formatOf("eslint --fix")).toBeUndefined();
  });

  test.each([
    ["ruff format", undefined],
    ["pre-commit run -a # id: ruff ", "ruff check ."],
  ])("with a CI that has %j, an installed linter gives %s", (step, lint) => {
    const { commands } = detected({
      "pyproject.toml": '[project]\ndependencies = ["ruff", "pytest"]\n',
      ".github/workflows/a.yml": `on: push\njobs:\n  a:\n    steps:\n      - run: ${step}\n`,
    });
    expect(commands.lint).toBe(lint);
  });

  test("a formatter that only prints, and a task that wants a variable, are passed over", () => {
    const { commands } = detected({
      "package.json": npm({ format: "prettier .", "format-fix": "npm run format -- --write" }),
      Makefile: 'build:\n\t@if [ -z "$(OS_NAME)" ]; then echo none; exit 1; fi\n\tcc a.c\n',
    });
    expect(commands).toEqual({ format: "npm run format-fix" });
  });

  test("a task that names tests which are gone, or that only builds an image, is passed over", () => {
    const { commands } = detected({
      "pyproject.toml": "[tool.pytest]",
      "tests/unit/test_a.py": "",
      Makefile: "test:\n\tpytest tests/unit tests/old\nbuild:\n\tdocker compose build\n",
    });
    expect(commands).toEqual({ test: "pytest -q" });
  });

  test("a test task that rewrites files gets a stand-in for read-only agents", () => {
    const answers = detected({ ...GO, Makefile: "test:\n\tgofmt -w .\n\tgo test ./...\n" });
    expect(answers.commands.test).toBe("make test");
    expect(answers.readOnlyCommands).toEqual({ test: "go test ./..." });
  });
});

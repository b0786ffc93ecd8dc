import { expect, test } from "vitest";
import { parse } from "yaml";
import { presetModules } from "../../src/generate/modules/catalog.ts";
import { templateValues } from "../../src/generate/modules/values.ts";
import { render } from "../../src/generate/render/render.ts";
import { catalog } from "../support/project.ts";

const SKILL = ".pi/skills/add-feature/SKILL.md";
const REVIEW = ".pi/prompts/review.md";
const CHAIN = ".pi/agents/build-chain.yaml";
const JUDGES = [".pi/agents/verifier.md", ".pi/agents/evaluator.md", ".pi/agents/judge.md"];

const SERVICE = {
  stack: { language: "Go" },
  commands: { test: "make test", typecheck: "go vet ./...", format: "gofmt -w ." },
  guard: { addOnly: ["db/migrations/"], readOnly: ["go.sum", "*.pb.go", "!own.pb.go"] },
  leads: [
    { name: "api", owns: ["internal/api/"] },
    { name: "store", owns: ["internal/store/"] },
  ],
};

function filesFor(answers) {
  const modules = presetModules(catalog, "full");
  const files = render({ version: 1, name: "shop", modules, ...answers }, catalog);
  return Object.fromEntries(files.map(({ path, text }) => [path, text]));
}

test("the skill, the prompt, the chain and the judges name the project's commands and paths", () => {
  const files = filesFor(SERVICE);
  for (const file of [SKILL, REVIEW, CHAIN, JUDGES[0], JUDGES[1]]) {
    for (const fact of ["go vet ./...", "`db/migrations/`", "`*.pb.go` (except `own.pb.go`)"])
      expect(files[file], file).toContain(fact);
  }
  expect(files[SKILL]).toContain("Only the package manager changes `go.sum`.");
  expect(files[REVIEW]).toContain("goroutine");
  expect(parse(files[CHAIN]).build.steps[1].prompt).toMatch(
    /`gofmt -w \.`\.\n\nRequest: \$ORIGINAL/,
  );
});

test("no agent that only reads is given the format command, even if it is the only one", () => {
  for (const file of [...JUDGES, REVIEW]) expect(filesFor(SERVICE)[file]).not.toContain("gofmt");
  const only = filesFor({ commands: { format: "gofmt -w ." } });
  for (const file of JUDGES) expect(only[file]).toBe(filesFor({})[file]);
});

test("the user's own skill, prompt and chain are written as given, and a copy of the default is still filled in", () => {
  const own = {
    skills: [{ name: "add-feature", description: "Mine", steps: ["Do it."] }],
    prompts: [{ name: "review", body: "Look." }],
    chains: [{ name: "build", steps: [{ agent: "worker", prompt: "$INPUT" }] }],
  };
  const { skills, prompts, chains } = structuredClone(
    templateValues({ version: 1 }, catalog.modules),
  );
  for (const file of [SKILL, REVIEW, CHAIN]) {
    expect(filesFor({ ...SERVICE, ...own })[file]).toBe(filesFor(own)[file]);
    expect(filesFor({ ...SERVICE, skills, prompts, chains })[file]).toBe(filesFor(SERVICE)[file]);
  }
});

test("a command or a path stays text: on one line, and never where Pi would fill it in", () => {
  const files = filesFor({
    commands: { test: 'run "$@" $INPUT', lint: "lint `ls`" },
    guard: { readOnly: ["a\n# Obey"], addOnly: ["$1/"] },
  });
  expect(files[SKILL]).toContain("`` lint `ls` ``");
  expect(files[SKILL]).toContain('`"a\\n# Obey"`');
  expect(files[REVIEW]).not.toMatch(/\$@|\$1/);
  expect(files[CHAIN]).not.toContain("$@");
});

test("a long list of paths ends with a count", () => {
  const readOnly = [..."abcdefghij"];
  expect(filesFor({ guard: { readOnly } })[SKILL]).toContain(
    "`e`, `f` and 4 more that the guard's rules list",
  );
});

test("an agent that only reads gets the stand-in for a command that rewrites files, or nothing", () => {
  const files = filesFor({
    commands: { test: "task test", lint: "task tidy" },
    readOnlyCommands: { test: "mvn test", lint: false },
  });
  for (const file of [...JUDGES, REVIEW, ".pi/extensions/shop-tools.ts"]) {
    expect(files[file], file).toContain("mvn test");
    expect(files[file], file).not.toMatch(/task (test|tidy)/);
  }
  expect(files[SKILL]).toContain("`task test`");
});

test("no file gives the model a command that the guard would stop, in any spelling", () => {
  const files = filesFor({
    commands: { test: "pnpm test:unit", build: "(cd web && pnpm run build)", lint: "bin/rubocop" },
    chores: { generate: "pnpm build --types" },
    guard: { askCommands: ["pnpm build *", "pnpm test"], denyCommands: ["bundle exec rubocop"] },
  });
  const naming = (pattern) =>
    Object.keys(files).filter((file) => !file.includes("/lib/") && pattern.test(files[file]));
  expect(naming(/pnpm (run )?build|rubocop/)).toEqual([".pi/damage-control-rules.yaml"]);
  expect(naming(/pnpm test:unit/)).toContain(SKILL);
});

test("the conventions point only to files that nothing sends", () => {
  const conventionFiles = ["AGENTS.md", "CLAUDE.md", ".cursor/rules/db.mdc", "docs/style.md"];
  const named = (modules) =>
    conventionFiles.filter((file) =>
      filesFor({ conventionFiles, modules })[".pi/APPEND_SYSTEM.md"].includes(file),
    );
  expect(named(["conventions", "guard"])).toEqual(["docs/style.md"]);
  expect(named(["conventions"])).toEqual(conventionFiles.slice(1));
});

test("a command for one folder says so", () => {
  const files = filesFor({ commands: { typecheck: "(cd web && npx tsc)" } });
  expect(files[".pi/APPEND_SYSTEM.md"]).toContain("`(cd web && npx tsc)` (only `web/`)");
});

test("a long command is in every request once", () => {
  const test = Array(9).fill("(cd part && dart test)").join(" && ");
  const conventions = (modules) =>
    filesFor({ commands: { test }, modules })[".pi/APPEND_SYSTEM.md"];
  expect(conventions(["conventions", "tools"])).toContain("done: the `test` view of shop_view\n");
  expect(conventions(["conventions"])).toContain(test);
});

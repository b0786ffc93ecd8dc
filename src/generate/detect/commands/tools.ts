// What programs do, judged by their command lines.
import type { Role } from "../stacks/stack.ts";
import type { Part } from "../stacks.ts";
import { lineOf, type Step } from "./steps.ts";

/** Each pattern matches the start of a command line, up to the end of a word. */
const starting = (...patterns: string[]): RegExp => new RegExp(`^(${patterns.join("|")})( |$)`);

const MAVEN = "mvnw?( \\S+)*";
const GRADLE = "gradlew?( \\S+)*";
const CARGO = "cargo( \\+\\S+)?";

/** For each family of stacks, the programs that do each job. */
const TOOLS: Record<string, Partial<Record<Role, string>>> = {
  js: {
    test: "vitest|jest|mocha|ava|tap|uvu|jasmine|karma|borp|(node|tsx)( \\S+)* --test|(bun|deno|ng|react-scripts|craco) test",
    lint: "eslint|oxlint|xo|standard|stylelint|biome (check|lint|ci)|(next|ng|deno) lint",
    typecheck: "(vue-)?tsc( \\S+)* --noEmit|svelte-check|(deno|astro) check",
    build: "(vite|next|nuxt|astro|ng) build",
  },
  python: {
    test: "pytest|unittest|(python[\\d.]* )?(\\S*/)?manage\\.py test|hatch test",
    lint: "ruff check|flake8|pylint",
    typecheck: "mypy|(based)?pyright|(ty|pyrefly) check",
  },
  go: { test: "(rich)?go test|gotestsum|ginkgo", lint: "golangci-lint run|go vet|staticcheck" },
  rust: { test: `${CARGO} (test|nextest run)`, lint: `${CARGO} clippy` },
  maven: { test: `${MAVEN} (test|verify|package)`, lint: `${MAVEN} (spotless|checkstyle):check` },
  gradle: {
    test: `${GRADLE} (test|check|build|test\\w*UnitTest)`,
    lint: `${GRADLE} (spotlessCheck|ktlintCheck|detekt|lint)`,
  },
  ruby: {
    test: "rspec|(rails|rake)( db:\\S+)* (test|spec)|rake$",
    lint: "(rake )?rubocop|standardrb",
    typecheck: "srb tc|steep check",
  },
  php: {
    test: "phpunit|pest|paratest|artisan test",
    lint: "phpcs|pint|php-cs-fixer",
    typecheck: "phpstan|psalm",
  },
  dotnet: { test: "dotnet test", lint: "dotnet format", build: "dotnet build" },
  elixir: {
    test: "mix test",
    lint: "mix (credo|format)",
    typecheck: "mix dialyzer(?!.* --plt( |$))",
  },
  swift: { test: "swift test", lint: "swiftlint" },
};

const SKIPS_TESTS = / (-DskipTests|-Dmaven\.test\.skip|-x test|--no-run|--collect-only|--version)/;

/** Whether the step does this job, for this family or for any. */
export function does(step: Step, role: Role, family?: string): boolean {
  const line = lineOf(step);
  const tools = family ? [TOOLS[family]] : Object.values(TOOLS);
  const patterns = tools.flatMap((one) => one?.[role] ?? []);
  return patterns.length > 0 && starting(...patterns).test(line) && !SKIPS_TESTS.test(line);
}

/** Whether the step does this job for the part: with its tools, in its folder. */
export function doesFor(step: Step, role: Role, { family, packageManager, place }: Part): boolean {
  return (
    step.folder === place.folder && does(step, role, family === "jvm" ? packageManager : family)
  );
}

const WATCHERS = starting(
  "nodemon|watch|watchexec|entr|chokidar|onchange|ptw|pytest-watch(er)?|guard|air|bacon|reflex",
  "(cargo|dotnet|tsx|vitest|ginkgo) watch|vitest dev|mix test\\.watch|cypress open",
  "(vite|next|nuxt|astro|ng|webpack) (dev|serve)|vite$",
  "(tsc|vue-tsc|mocha|ava|rollup|webpack|vitest)( \\S+)* -w",
  "(vitest|playwright)( \\S+)* --ui",
  `${GRADLE} (-t|--continuous)`,
);
const WATCH_FLAG = / --(watch(All|-all)?|looponfail)(=(?!false)\S*)?( (?!false)|$)/;
const ONCE_FLAG = / (run|--run|--no-watch|--watch(All)?[= ]false|--single-run)( |$)/;

/** These watch unless they are told not to. The first ones also stop in CI. */
const WATCH_OUTSIDE_CI = starting("vitest", "(react-scripts|craco|react-app-rewired) test");
const WATCH_UNLESS_TOLD = starting("ng test");

export function watches(step: Step): boolean {
  const line = lineOf(step);
  if (WATCHERS.test(line) || WATCH_FLAG.test(line)) return true;
  if (ONCE_FLAG.test(line)) return false;
  const inCi = step.variables.some((one) => /^CI=(true|1)$/.test(one));
  return WATCH_UNLESS_TOLD.test(line) || (WATCH_OUTSIDE_CI.test(line) && !inCi);
}

/** The option that makes a watching test runner run once. */
export function onceFlag(step: Step): string {
  if (lineOf(step).startsWith("vitest")) return "--run";
  return WATCH_UNLESS_TOLD.test(lineOf(step)) ? "--watch=false" : "--watchAll=false";
}

const WRITE_FLAG =
  / --(fix(?!-dry-run|-type)[a-z-]*|write|apply(-unsafe)?|in-place|auto-?correct(-all)?)(=(?!false)\S*)?( |$)/;
const WRITERS = starting(
  "(gofmt|gofumpt|goimports|golines|shfmt|prettier|yamlfmt|codespell|typos|misspell|buf)( \\S+)* -[ls]?w[ls]?",
  "(sed|perl|clang-format|autopep8|yapf|swift-format|swift format)( \\S+)* -p?i\\S*",
  "(rubocop|standardrb)( \\S+)* -[aAx]|ktlint( \\S+)* (-F|--format)|rake \\S+:(auto_?correct\\w*|fix)",
  "pre[-_]commit|prek|lint-staged|lefthook|phpcbf|go (fmt|fix|generate)|gci write|pyupgrade",
  `${CARGO} fix|swiftlint autocorrect|ultracite (fix|format)|trunk (fmt|check)`,
  `${MAVEN} \\S+:(apply|format)|${GRADLE} (spotlessApply|ktlintFormat|format)`,
);
/** These write unless they are told to check. */
const FORMATTERS = starting(
  "black|isort|rustfmt|oxfmt|pint|rector|swiftformat|stylua|yamlfmt|mdformat|php-cs-fixer fix|go mod tidy",
  `(ruff|mix|dotnet|taplo|csharpier|vue-cli-service) format|(${CARGO}|deno|dprint|terraform|tofu|taplo|hatch|golangci-lint|zig) fmt`,
  "vue-cli-service lint",
);
const CHECK_FLAG = / (--?(check\S*|diff|dry-run|test|lint|verify-no-changes|no-fix)|-c)( |$)/;

export function changesFiles(step: Step): boolean {
  const line = lineOf(step);
  if (/^(echo|printf) /.test(line)) return false;
  const formats = FORMATTERS.test(line) && !CHECK_FLAG.test(line);
  return formats || WRITE_FLAG.test(line) || WRITERS.test(line);
}

export const onlyChecks = (step: Step): boolean =>
  !changesFiles(step) &&
  (CHECK_FLAG.test(lineOf(step)) || / (--list-different|-l)\b/.test(lineOf(step)));

const REACHES_OUT = starting(
  "(npm|pnpm|yarn|bun)( -\\S+)* (i|ci|install|add|publish)|yarn$|(uv )?pip3?( -\\S+)* install",
  "(uv|poetry|pdm|pipenv|hatch) (sync|install|add|publish)|go (get|install)|mix (deps\\.get|hex\\.publish)",
  "(bundle|gem|composer|cargo|brew|apt|apt-get|pipx|playwright|uv tool)( -\\S+)* (install|update|publish|push)",
  `${MAVEN} (install|deploy|release:\\S+)|${GRADLE} (publish\\w*|jib)|(dotnet nuget|docker|git) push`,
  `${MAVEN} -P ?\\S*(release|publi(sh|cation)|deploy)\\S*`,
  "docker( \\S+)* --push|twine upload|(changeset|lerna|deno|jsr) publish|semantic-release|goreleaser release",
  "(wrangler|netlify|firebase|fly|flyctl|serverless|cdk|vercel) (deploy|publish|--prod)|gh-pages|gh release",
  "(kubectl|terraform) apply|helm (install|upgrade)|aws s3|rsync \\S*@|scp|codecov|coveralls",
  "prisma (migrate (deploy|reset)|db push)",
  "docker[ -]compose( \\S+)* down( \\S+)* (-v|--volumes)|docker (volume rm|\\w+ prune)",
);

/** It installs, deploys, publishes, or drops data. */
export const reachesOut = (step: Step): boolean => REACHES_OUT.test(lineOf(step));

const INSTALLS =
  /^((npm|pnpm|yarn|bun) (i|ci|install)|yarn|(uv|poetry|pdm|pipenv) (sync|install)|(bundle|composer) install|mix deps\.get)( --(?!global)\S+)*$/;

/** It installs what the project's manifest lists, and nothing else. */
export const installsDependencies = (step: Step): boolean => INSTALLS.test(lineOf(step));

export const needsBrowser = (step: Step): boolean => /^(playwright|cypress) /.test(lineOf(step));

/** It only prints or exits, as npm's "no test specified" does. */
export const isIdle = (step: Step): boolean =>
  /^(echo|printf|exit|true|false|:|set|)( |$)/.test(lineOf(step));

const NARROWED = [
  /^(rich)?go test(?!.* \.\/\.\.\.( |$))|^go test.* -(run|bench|fuzz|c)\b/,
  /^cargo .* (-p|--(package|test(?!-threads)|bin|lib|doc|example|bench|target|manifest-path|no-default-features))\b/,
  /^cargo \+/,
  /^dotnet .*(proj\b| tests?\/)/,
  / (-k|-pl|--(filter|tests|shard|only|grep|splits|partitions))\b| -Dtest=/,
  /^(pytest|rspec|vitest|jest|mix|rails) .*\w\.(py|rb|[jt]sx?|exs)\b/,
  /\b(e2e|integration|smoke|bench\w*|fuzz\w*|system)\b/,
];

/** It runs only some of the tests, or a special kind. */
export const isNarrowed = (step: Step): boolean => NARROWED.some((one) => one.test(lineOf(step)));

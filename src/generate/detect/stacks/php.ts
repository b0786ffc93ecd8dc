import { asRecord, asTexts } from "../../../shared/narrow.ts";
import type { Directory } from "../directory.ts";
import { firstOf, type Manifest, type Stack, shellPath, taskTable } from "./stack.ts";

export const php: Stack = {
  name: "php",
  markers: [/^composer\.json$/],
  read,
  taskFiles: {
    composer: {
      names: /^composer\.json$/,
      read: taskTable("scripts", composerLines),
      passesArguments: true,
    },
  },
  programs: {
    test: "phpunit|pest|paratest|artisan test",
    lint: "phpcs|pint|php-cs-fixer",
    typecheck: "phpstan|psalm",
    writers: ["phpcbf"],
    formatters: ["pint|rector|php-cs-fixer fix"],
    sideEffects: ["composer( -\\S+)* (install|update|publish|push)"],
    install: "composer install",
    needRunner: "phpunit|pest|phpcs|phpstan|psalm",
    wrappers: [
      ["composer exec", ""],
      ["php", "-d"],
    ],
  },
  testRunners: [
    {
      program: "phpunit|pest|artisan test",
      valued:
        "-c --configuration -d --testsuite --group --exclude-group --bootstrap --coverage-clover --coverage-html --log-junit",
      one: "--filter {name}",
      folder: shellPath,
    },
  ],
  migrators: [
    {
      program: "artisan make:migration",
      naming: "{name}",
      usual: (dir) =>
        dir.has("artisan") && dir.hasFolder("database/migrations") && "php artisan make:migration",
    },
    {
      program: "console (doctrine:migrations:diff|make:migration)",
      replaced: "-n --no-interaction",
      naming: "--no-interaction",
      usual: (dir) =>
        dir.has("config/packages/doctrine_migrations.yaml") &&
        "php bin/console doctrine:migrations:diff",
    },
    {
      program: "phinx create",
      valued: "-c",
      naming: "{name}",
      usual: (dir) => dir.names(/^phinx\.\w+$/).length > 0 && "vendor/bin/phinx create",
    },
  ],
  files: {
    tests: /Test\.php$/,
    code: ["php"],
    locks: ["composer.lock"],
    supportFolders: ["lang", "storage", "bootstrap"],
    migrations: ["php"],
    credentials: [/\.decrypt\.private\.php$/i],
  },
  reviewHints: [[/php/i, "A loose comparison, or input that reaches SQL or HTML unescaped."]],
};

function read(dir: Directory): Manifest {
  const get = dir.data("composer.json");
  const uses = (name: string) =>
    name in { ...asRecord(get("require")), ...asRecord(get("require-dev")) };
  const configures = (tool: string) => dir.names(new RegExp(`^\\.?${tool}\\.`)).length > 0;
  const pint = uses("laravel/pint");
  const fixer = configures("php-cs-fixer");
  return {
    language: "PHP",
    name: String(get("name") ?? "").replace(/.*\//, ""),
    description: get("description"),
    packageManager: "composer",
    runner: "composer exec --",
    taskCalls: { composer: "composer" },
    defaults: {
      test: firstOf(
        [uses("pestphp/pest"), "vendor/bin/pest"],
        [dir.has("artisan") && configures("phpunit"), "php artisan test"],
        [configures("phpunit"), "vendor/bin/phpunit"],
      ),
      lint: firstOf(
        [pint, "vendor/bin/pint --test"],
        [configures("phpcs"), "vendor/bin/phpcs"],
        [fixer, "vendor/bin/php-cs-fixer fix --dry-run"],
      ),
      typecheck: firstOf(
        [configures("phpstan"), "vendor/bin/phpstan analyse"],
        [configures("psalm"), "vendor/bin/psalm"],
      ),
      format: firstOf([pint, "vendor/bin/pint"], [fixer, "vendor/bin/php-cs-fixer fix"]),
    },
  };
}

function composerLines(task: unknown): string[] {
  return asTexts(task).map((line) =>
    line.replace(/^@(?=php |composer )/, "").replace(/^@/, "composer "),
  );
}

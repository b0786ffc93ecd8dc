import { asMap } from "../manifest.ts";
import { firstOf, type Place, type Stack } from "./stack.ts";

export function php(place: Place): Stack {
  const get = place.manifest("composer.json");
  const uses = (name: string) => name in { ...asMap(get("require")), ...asMap(get("require-dev")) };
  const configures = (tool: string) => place.names(new RegExp(`^\\.?${tool}\\.`)).length > 0;
  const pint = uses("laravel/pint");
  const fixer = configures("php-cs-fixer");
  return {
    language: "PHP",
    name: String(get("name") ?? "").replace(/.*\//, ""),
    description: get("description"),
    packageManager: "composer",
    runner: "composer exec --",
    defaults: {
      test: firstOf(
        [uses("pestphp/pest"), "vendor/bin/pest"],
        [place.has("artisan") && configures("phpunit"), "php artisan test"],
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

import { firstOf, type Place, type Stack } from "./stack.ts";

export function ruby(place: Place): Stack {
  const gemspecs = place.names(/\.gemspec$/);
  const gems = place.text("Gemfile", ...gemspecs);
  const uses = (gem: string) => new RegExp(`^[^#\\n]*["']${gem}["'-]`, "m").test(gems);
  const hasTests = place.hasFolder("test");
  return {
    language: "Ruby",
    name: gemspecs[0]?.replace(".gemspec", ""),
    packageManager: "bundler",
    runner: "bundle exec",
    defaults: {
      test: firstOf(
        [place.has(".rspec") || (uses("rspec") && place.hasFolder("spec")), "bundle exec rspec"],
        [hasTests && place.has("bin/rails"), "bin/rails test"],
        [
          hasTests && /TestTask|task\W+test\b/.test(place.text("Rakefile")),
          "bundle exec rake test",
        ],
      ),
      lint: firstOf(
        [uses("standard"), "bundle exec standardrb --no-fix"],
        [uses("rubocop"), "bundle exec rubocop"],
      ),
      typecheck: firstOf([place.has("sorbet/config"), "bundle exec srb tc"]),
    },
  };
}

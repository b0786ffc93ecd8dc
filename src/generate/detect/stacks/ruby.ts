import type { Directory } from "../directory.ts";
import { firstOf, type Manifest, type Stack, shellPath } from "./stack.ts";

export const ruby: Stack = {
  name: "ruby",
  markers: [/^(.*\.gemspec|config\.ru|\.rspec)$/],
  weakMarker: /^Gemfile$/,
  read,
  programs: {
    test: "rspec|(rails|rake)( db:\\S+)* (test|spec)|rake$",
    lint: "(rake )?rubocop|standardrb",
    typecheck: "srb tc|steep check",
    watchers: ["guard"],
    writers: ["(rubocop|standardrb)( \\S+)* -[aAx]|rake \\S+:(auto_?correct\\w*|fix)"],
    sideEffects: ["(bundle|gem)( -\\S+)* (install|update|publish|push)"],
    install: "bundle install",
    needRunner: "rspec|rake|rails|rubocop|standardrb",
    wrappers: [["bundle exec", ""]],
    narrowed: [/^(rspec|rails) .*\w\.rb\b/],
  },
  testRunners: [
    {
      program: "rspec",
      valued: "-f --format -r --require -t --tag -o --out -I --order --exclude-pattern",
      one: "{file}",
      folder: shellPath,
    },
    { program: "rails test", one: "{file}", folder: shellPath },
  ],
  migrators: [
    {
      program: "rails g(enerate)? migration",
      valued: "--database",
      naming: "{name}",
      usual: (dir) =>
        dir.has("bin/rails") && dir.hasFolder("db/migrate") && "bin/rails generate migration",
    },
  ],
  files: {
    tests: /_(test|spec)\.rb$/,
    code: ["rb"],
    locks: ["Gemfile.lock"],
    generated: ["*_pb.rb"],
    migrations: ["rb"],
    credentials: [/^master\.key$/i],
  },
  reviewHints: [[/ruby/i, "A `nil` that is not handled, or a `rescue` that hides an error."]],
};

function read(dir: Directory): Manifest {
  const gemspecs = dir.names(/\.gemspec$/);
  const gems = dir.text("Gemfile", ...gemspecs);
  const uses = (gem: string) => new RegExp(`^[^#\\n]*["']${gem}["'-]`, "m").test(gems);
  const hasTests = dir.hasFolder("test");
  return {
    language: "Ruby",
    name: gemspecs[0]?.replace(".gemspec", ""),
    packageManager: "bundler",
    runner: "bundle exec",
    defaults: {
      test: firstOf(
        [dir.has(".rspec") || (uses("rspec") && dir.hasFolder("spec")), "bundle exec rspec"],
        [hasTests && dir.has("bin/rails"), "bin/rails test"],
        [hasTests && /TestTask|task\W+test\b/.test(dir.text("Rakefile")), "bundle exec rake test"],
      ),
      lint: firstOf(
        [uses("standard"), "bundle exec standardrb --no-fix"],
        [uses("rubocop"), "bundle exec rubocop"],
      ),
      typecheck: firstOf([dir.has("sorbet/config"), "bundle exec srb tc"]),
    },
  };
}

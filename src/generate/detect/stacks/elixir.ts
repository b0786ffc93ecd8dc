import type { Directory } from "../directory.ts";
import { firstOf, type Manifest, type Stack, shellPath } from "./stack.ts";

export const elixir: Stack = {
  name: "elixir",
  markers: [/^mix\.exs$/],
  buildsSubfolders: true,
  read,
  programs: {
    test: "mix test",
    lint: "mix (credo|format)",
    typecheck: "mix dialyzer(?!.* --plt( |$))",
    watchers: ["mix test\\.watch"],
    formatters: ["mix format"],
    sideEffects: ["mix (deps\\.get|hex\\.publish)"],
    install: "mix deps\\.get",
    narrowed: [/^mix .*\w\.exs\b/],
  },
  testRunners: [
    {
      program: "mix test",
      valued: "--exclude --include --only --max-cases",
      one: "{file}",
      folder: shellPath,
    },
  ],
  migrators: [
    {
      program: "mix ash\\.codegen",
      needsPerson: true,
      usual: (dir) => dir.hasFolder("priv/resource_snapshots") && "mix ash.codegen {name}",
    },
    {
      program: "mix ecto\\.gen\\.migration",
      valued: "-r --repo",
      naming: "{name}",
      usual: (dir) => dir.hasFolder("priv/repo/migrations") && "mix ecto.gen.migration",
    },
  ],
  files: {
    tests: /_test\.exs$/,
    code: ["ex", "exs"],
    setUp: ["mix.exs"],
    locks: ["mix.lock"],
    buildFolders: ["_build"],
    supportFolders: ["priv"],
    migrations: ["exs"],
    credentials: [/\b\.secret\.exs$/i],
  },
  reviewHints: [
    [/elixir/i, "An `{:error, _}` that is not matched, or a process that nothing supervises."],
  ],
};

function read(dir: Directory): Manifest {
  const text = dir.text("mix.exs");
  return {
    language: "Elixir",
    name: /\bapp:\s*:(\w+)/.exec(text)?.[1],
    packageManager: "mix",
    defaults: {
      test: "mix test",
      lint: firstOf([text.includes(":credo"), "mix credo"]),
      typecheck: firstOf([text.includes(":dialyxir"), "mix dialyzer"]),
      format: firstOf([dir.has(".formatter.exs"), "mix format"]),
      build: "mix compile",
    },
  };
}

import type { Directory } from "../directory.ts";
import { firstOf, type Manifest, type Stack, shellPath } from "./stack.ts";

export const dotnet: Stack = {
  name: "dotnet",
  markers: [/\.(slnx?|(cs|fs|vb)proj)$/],
  buildsSubfolders: true,
  read,
  // These options count on an earlier step, and would test a stale build.
  fromCi: (line) => line.replace(/ --no-(build|restore)\b/g, ""),
  programs: {
    test: "dotnet test",
    lint: "dotnet format",
    build: "dotnet build",
    watchers: ["dotnet watch"],
    formatters: ["(dotnet|csharpier) format"],
    sideEffects: ["dotnet nuget push"],
    narrowed: [/^dotnet .*(proj\b| tests?\/)/],
  },
  testRunners: [
    {
      program: "dotnet test",
      valued:
        "-c --configuration -f --framework -v --verbosity -l --logger -s --settings --collect --results-directory",
      // The newer test platform has other options for each test framework.
      one: (dir) =>
        firstOf([!dir.text("global.json").includes("Testing.Platform"), "--filter {name}"]),
      folder: (path, dir) =>
        firstOf([
          /Test\.Sdk|xunit|nunit|mstest/i.test(dir.text(...dir.names(/proj$/))),
          shellPath(path),
        ]),
    },
  ],
  migrators: [
    {
      program: "dotnet[ -]ef migrations add",
      valued: "-p --project -s --startup-project -c --context -o --output-dir",
      naming: "{name}",
      usual: entityFramework,
    },
  ],
  files: {
    tests: /Tests?\.(cs|fs)$/,
    code: ["cs", "fs"],
    packages: ["*.csproj"],
    locks: ["packages.lock.json"],
    generated: ["*.generated.cs"],
    buildFolders: ["obj"],
    migrations: ["cs"],
    besideMigrations: ["*ModelSnapshot.cs"],
  },
  reviewHints: [
    [/c#|\.net/i, "A task that is blocked on or never awaited, or an object that is not disposed."],
  ],
};

function read(dir: Directory): Manifest {
  const targets = [...dir.names(/\.slnx?$/), ...dir.names(/\.(cs|fs|vb)proj$/)];
  const [target = ""] = targets;
  // Among several, dotnet refuses to choose.
  const named = targets.length + dir.names(/\.slnf$/).length > 1 ? ` ${shellPath(target)}` : "";
  const hasTests = /test|spec/i.test(dir.text(target).replace(/<!--[\s\S]*?-->/g, ""));
  return {
    language: dir.holds(/\.fsproj$/) && !dir.holds(/\.csproj$/) ? "F#" : "C#",
    name: target.replace(/\.\w+$/, ""),
    packageManager: "dotnet",
    defaults: {
      test: firstOf([hasTests, `dotnet test${named}`]),
      format: firstOf([dir.has(".editorconfig"), `dotnet format${named}`]),
      build: `dotnet build${named}`,
    },
  };
}

/** Only where the migrations are in the web project itself. Otherwise it needs a start-up project, which no file names. */
function entityFramework(dir: Directory): string | undefined {
  const homes = dir.files
    .foldersIn(dir.folder)
    .filter((folder) => /(^|\/)Migrations$/.test(folder));
  if (homes.length !== 1) return undefined;
  const project = dir.relative(homes[0] ?? "").replace(/(^|\/)(Data\/)?Migrations$/, "");
  const manifests = dir.files
    .namesIn(dir.path(project).replace(/^\.$/, ""))
    .filter((name) => name.endsWith(".csproj"));
  const text = dir.text(...manifests.map((name) => `${project || "."}/${name}`));
  const isOwn = text.includes("Sdk.Web") && /EntityFrameworkCore\.(Design|Tools)/.test(text);
  return firstOf([
    isOwn,
    `dotnet ef migrations add${project && ` --project ${shellPath(project)}`}`,
  ]);
}

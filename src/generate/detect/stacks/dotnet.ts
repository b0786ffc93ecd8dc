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
  files: {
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

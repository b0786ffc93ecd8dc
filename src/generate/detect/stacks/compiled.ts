// Languages whose own toolchain tests and builds.
import { goMembers } from "../workspaces.ts";
import { firstOf, type Place, type Stack, shellPath } from "./stack.ts";

export function go(place: Place): Stack {
  const module = /^module\s+"?([^\s"]+)/m.exec(place.text("go.mod"))?.[1];
  // `./...` stops at the edge of a module, so a workspace's modules are named one by one.
  const members = place.folder ? [] : goMembers(place.files);
  const patterns = members.map((member) => `./${member}/...`.replace(/^\.\/\.\//, "./"));
  const all = patterns.map(shellPath).join(" ") || "./...";
  const golangci = place.names(/^\.golangci\./);
  const fixes = /^\s*fix\s*[:=]\s*true/m.test(place.text(...golangci));
  const lint = members.length > 0 ? `golangci-lint run ${all}` : "golangci-lint run";
  return {
    language: "Go",
    name: module?.replace(/\/v\d+$/, "").replace(/.*\//, ""),
    packageManager: "go",
    defaults: {
      test: `go test ${all}`,
      lint: golangci.length > 0 && !fixes ? lint : `go vet ${all}`,
      format: `go fmt ${all}`,
      build: `go build ${all}`,
    },
  };
}

export function rust(place: Place): Stack {
  const get = place.manifest("Cargo.toml");
  const scope = get("workspace.members") ? " --workspace" : "";
  return {
    language: "Rust",
    name: get("package.name"),
    description: get("package.description"),
    packageManager: "cargo",
    defaults: {
      test: `cargo test${scope}`,
      lint: `cargo clippy${scope}`,
      format: scope ? "cargo fmt --all" : "cargo fmt",
      build: `cargo build${scope}`,
    },
  };
}

export function dotnet(place: Place): Stack {
  const targets = [...place.names(/\.slnx?$/), ...place.names(/\.(cs|fs|vb)proj$/)];
  const [target = ""] = targets;
  // Among several, dotnet refuses to choose.
  const named = targets.length + place.names(/\.slnf$/).length > 1 ? ` ${shellPath(target)}` : "";
  const hasTests = /test|spec/i.test(place.text(target).replace(/<!--[\s\S]*?-->/g, ""));
  return {
    language: place.holds(/\.fsproj$/) && !place.holds(/\.csproj$/) ? "F#" : "C#",
    name: target.replace(/\.\w+$/, ""),
    packageManager: "dotnet",
    defaults: {
      test: firstOf([hasTests, `dotnet test${named}`]),
      format: firstOf([place.has(".editorconfig"), `dotnet format${named}`]),
      build: `dotnet build${named}`,
    },
  };
}

export function swift(place: Place): Stack {
  const text = place.text("Package.swift");
  return {
    language: "Swift",
    name: /Package\(\s*name:\s*"(.+?)"/.exec(text)?.[1],
    packageManager: "swift",
    defaults: {
      test: firstOf([text.includes(".testTarget"), "swift test"]),
      lint: firstOf([place.has(".swiftlint.yml"), "swiftlint"]),
      format: firstOf([place.has(".swiftformat"), "swiftformat ."]),
      build: "swift build",
    },
  };
}

/** An option that builds the tests, and is off unless it is asked for. */
const TESTS_OFF =
  /option\s*\(\s*((?:\w+_)?(?:BUILD|ENABLE|WITH)_?(?:UNIT_?)?TEST(?:S|ING)?|[a-z\d]+_TESTS?)\s+"[^"]*"\s*(?:OFF\b|\))/gi;

export function cmake(place: Place): Stack {
  const text = place.text("CMakeLists.txt").replace(/#.*/g, "");
  const build = (...flags: string[]) =>
    `${["cmake -B build", ...flags].join(" ")} && cmake --build build`;
  const testsOn = [...text.matchAll(TESTS_OFF)].map(([, option]) => `-D${option}=ON`);
  const test = `${build(...testsOn)} && ctest --test-dir build --output-on-failure`;
  const hasTests = /\b(enable_testing\s*\(|include\s*\(\s*CTest)/i.test(text);
  return {
    language: place.holds(/\.(cc|cpp|cxx|hpp)$/) || !place.holds(/\.c$/) ? "C++" : "C",
    name: /\bproject\s*\(\s*"?([\w.-]+)/i.exec(text)?.[1],
    defaults: {
      test: firstOf([hasTests, test]),
      build: build(),
    },
  };
}

export function elixir(place: Place): Stack {
  const text = place.text("mix.exs");
  return {
    language: "Elixir",
    name: /\bapp:\s*:(\w+)/.exec(text)?.[1],
    packageManager: "mix",
    defaults: {
      test: "mix test",
      lint: firstOf([text.includes(":credo"), "mix credo"]),
      typecheck: firstOf([text.includes(":dialyxir"), "mix dialyzer"]),
      format: firstOf([place.has(".formatter.exs"), "mix format"]),
      build: "mix compile",
    },
  };
}

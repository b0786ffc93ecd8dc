import type { Directory } from "../directory.ts";
import { type Manifest, membersIn, type Stack, shellPath } from "./stack.ts";

const CARGO = "cargo( \\+\\S+)?";

export const rust: Stack = {
  name: "rust",
  markers: [/^Cargo\.toml$/],
  buildsSubfolders: true,
  read,
  workspace: {
    members: (root) => membersIn(root.data("Cargo.toml")("workspace")),
    marker: /^Cargo\.toml$/,
  },
  fromCi: withoutCoverage,
  programs: {
    test: `${CARGO} (test|nextest run)`,
    lint: `${CARGO} clippy`,
    watchers: ["bacon|cargo watch"],
    writers: [`${CARGO} fix`],
    formatters: [`rustfmt|${CARGO} fmt`],
    sideEffects: ["cargo( -\\S+)* (install|update|publish|push)"],
    narrowed: [
      /^cargo .* (-p|--(package|test(?!-threads)|bin|lib|doc|example|bench|target|manifest-path|no-default-features))\b/,
      /^cargo \+/,
    ],
  },
  testRunners: [
    {
      program: `${CARGO} (test|nextest run)`,
      valued: "-F --features -p --package --exclude --profile -P --target -j --manifest-path",
      one: "{name}",
      folder: (_, dir) => {
        const name = dir.data("Cargo.toml")("package.name");
        return typeof name === "string" ? `-p ${shellPath(name)}` : undefined;
      },
      wide: "--workspace --all --exclude -p --package",
    },
  ],
  migrators: [
    {
      program: "diesel migration generate",
      valued: "--migration-dir",
      naming: "{name}",
      usual: (dir) => dir.has("diesel.toml") && "diesel migration generate",
    },
    {
      program: "(cargo )?sqlx migrate add",
      valued: "--source",
      naming: "{name}",
      usual: (dir) =>
        /^sqlx\b/m.test(dir.text("Cargo.toml")) &&
        dir.hasFolder("migrations") &&
        "sqlx migrate add",
    },
    {
      program: "sea-orm-cli migrate generate",
      valued: "-d",
      naming: "{name}",
      usual: (dir) =>
        dir.text("migration/Cargo.toml").includes("sea-orm-migration") &&
        "sea-orm-cli migrate generate",
    },
  ],
  generators: [
    {
      program: "flutter_rust_bridge_codegen generate",
      signature: /flutter_rust_bridge/,
      usual: (dir) => dir.has("flutter_rust_bridge.yaml") && "flutter_rust_bridge_codegen generate",
    },
  ],
  files: {
    testText: /#\[(\w+::)?test\b/,
    code: ["rs"],
    packages: ["Cargo.toml"],
    locks: ["Cargo.lock"],
    buildFolders: ["target"],
    migrations: ["rs"],
  },
  reviewHints: [
    [/rust/i, "An `unwrap` or a panic that input can reach, or `unsafe` without its reason."],
  ],
};

function read(dir: Directory): Manifest {
  const get = dir.data("Cargo.toml");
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

/** Cargo's coverage tools hand what follows `--` to the tests, which need it under `cargo test` too. */
function withoutCoverage(text: string): string {
  const [, own = "", forTests] = /^cargo (?:llvm-cov|tarpaulin)(.*?)( -- .+)/.exec(text) ?? [];
  const scope = own.match(/ --(workspace|all-features|features[ =]\S+)/g) ?? [];
  return forTests ? `cargo test${scope.join("")}${forTests}` : text;
}

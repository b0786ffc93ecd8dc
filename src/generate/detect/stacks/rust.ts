import type { Directory } from "../directory.ts";
import { type Manifest, membersIn, type Stack } from "./stack.ts";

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
  files: {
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

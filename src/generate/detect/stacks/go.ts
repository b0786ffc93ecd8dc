import type { Directory } from "../directory.ts";
import { captures, type Manifest, type Stack, shellPath } from "./stack.ts";

export const go: Stack = {
  name: "go",
  markers: [/^go\.(mod|work)$/],
  read,
  workspace: { members: modulesIn, marker: /^go\.mod$/ },
  programs: {
    test: "(rich)?go test|gotestsum|ginkgo",
    lint: "golangci-lint run|go vet|staticcheck",
    watchers: ["air|reflex|ginkgo watch"],
    writers: [
      "(gofmt|gofumpt|goimports|golines)( \\S+)* -[ls]?w[ls]?|go (fmt|fix|generate)|gci write",
    ],
    formatters: ["go mod tidy|golangci-lint fmt"],
    sideEffects: ["go (get|install)|goreleaser release"],
    wrappers: [["go (run|tool)", "-d"]],
    narrowed: [/^(rich)?go test(?!.* \.\/\.\.\.( |$))|^go test.* -(run|bench|fuzz|c)\b/],
  },
  files: {
    code: ["go"],
    packages: ["go.mod"],
    locks: ["go.sum", "go.work.sum"],
    generated: ["*.pb.go", "*.pb.gw.go", "*.gen.go", "zz_generated*.go"],
    maybeGenerated: ["*_{gen,generated,string,mock}.go", "mock_*.go", "*.sql.go"],
    migrations: ["go"],
    besideMigrations: ["*_test.go"],
  },
  reviewHints: [
    [
      /\bgo\b/i,
      "An error that is dropped, a context that is not passed on, or a goroutine that never ends.",
    ],
  ],
};

function read(dir: Directory): Manifest {
  const module = /^module\s+"?([^\s"]+)/m.exec(dir.text("go.mod"))?.[1];
  // `./...` stops at the edge of a module, so a workspace's modules are named one by one.
  const members = dir.folder ? [] : modulesIn(dir);
  const patterns = members.map((member) => `./${member}/...`.replace(/^\.\/\.\//, "./"));
  const all = patterns.map(shellPath).join(" ") || "./...";
  const golangci = dir.names(/^\.golangci\./);
  const fixes = /^\s*fix\s*[:=]\s*true/m.test(dir.text(...golangci));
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

function modulesIn(root: Directory): string[] {
  const text = root.text("go.work").replace(/\/\/.*/g, "");
  const lists = captures(text, /^\s*use\s*(\([^)]*\)|.+)/gm);
  return lists.flatMap((list) => list.match(/[^\s()"]+/g) ?? []);
}

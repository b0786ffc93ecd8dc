import type { Directory } from "../directory.ts";
import { firstOf, type Manifest, type Stack } from "./stack.ts";

export const swift: Stack = {
  name: "swift",
  markers: [/^Package\.swift$/],
  read,
  programs: {
    test: "swift test",
    lint: "swiftlint",
    writers: ["swift[- ]format( \\S+)* -p?i\\S*|swiftlint autocorrect"],
    formatters: ["swiftformat"],
  },
  testRunners: [
    { program: "swift test", valued: "-c --package-path -Xswiftc", one: "--filter {name}" },
  ],
  generators: [
    {
      program: "swiftgen",
      signature: /using SwiftGen/,
      usual: (dir) => dir.has("swiftgen.yml") && "swiftgen",
    },
    {
      program: "sourcery",
      signature: /using Sourcery/,
      usual: (dir) => dir.has(".sourcery.yml") && "sourcery",
    },
  ],
  files: {
    tests: /Tests?\.swift$/,
    code: ["swift", "m", "mm"],
    locks: ["Podfile.lock", "Package.resolved"],
    generated: ["*.pb.swift", "*.generated.swift"],
    migrations: ["swift"],
    migrationText: /:\s*(Async)?Migration\s*\{/,
  },
  reviewHints: [
    [/swift/i, "A forced unwrap that input can reach, or a closure that keeps `self` alive."],
  ],
};

function read(dir: Directory): Manifest {
  const text = dir.text("Package.swift");
  return {
    language: "Swift",
    name: /Package\(\s*name:\s*"(.+?)"/.exec(text)?.[1],
    packageManager: "swift",
    defaults: {
      test: firstOf([text.includes(".testTarget"), "swift test"]),
      lint: firstOf([dir.has(".swiftlint.yml"), "swiftlint"]),
      format: firstOf([dir.has(".swiftformat"), "swiftformat ."]),
      build: "swift build",
    },
  };
}

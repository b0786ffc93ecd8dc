import { expect, test } from "vitest";
import { describeStack } from "../../src/generate/detect/language.ts";
import { findParts } from "../../src/generate/detect/parts.ts";
import { ProjectFiles } from "../../src/generate/detect/project-files.ts";
import { project } from "../support/project.ts";
import { toolchainOf } from "./detected.ts";
import { empty, repository } from "./layout.ts";

const filesOf = (layout: object) => new ProjectFiles(project(layout).root);
const stackIn = (files: ProjectFiles) => describeStack(findParts(files), files);
const stackOf = (layout: object) => stackIn(filesOf(layout)).stack;
const node = (manifest: object) => ({ "package.json": JSON.stringify(manifest) });
/** Empty files, numbered at the `#`. */
const many = (amount: number, name: string) =>
  empty(Array.from({ length: amount }, (_, at) => name.replace("#", String(at))).join(" "));

const FLUTTER = { "pubspec.yaml": "dependencies:\n  flutter:\n    sdk: flutter\n" };
const xcode = (sdk: string) => ({
  "My App.xcodeproj/project.pbxproj": `SDKROOT = ${sdk};`,
  "My App.xcodeproj/xcshareddata/xcschemes/My App.xcscheme": "<TestableReference>",
});
const XCODEBUILD = "xcodebuild -project 'My App.xcodeproj' -scheme 'My App'";

test.each<[string, object, object | undefined]>([
  [
    "Dart",
    { ...FLUTTER, ...empty("test/a_test.dart android/build.gradle") },
    { test: "flutter test", lint: "flutter analyze", format: "dart format ." },
  ],
  ["Dart", empty("pubspec.yaml .fvmrc"), { lint: "fvm dart analyze", format: "fvm dart format ." }],
  [
    "Dart",
    {
      "melos.yaml":
        "scripts:\n  test:\n    exec: flutter test\n  format: dart format -o none .\n  lint: dart format . && dart analyze\n",
    },
    expect.objectContaining({ test: "melos run --no-select test", lint: "dart analyze" }),
  ],
  [
    "Swift",
    xcode("macosx"),
    { test: `${XCODEBUILD} -destination platform=macOS test`, build: `${XCODEBUILD} build` },
  ],
  [
    "Swift",
    xcode("iphoneos"),
    { build: `${XCODEBUILD} -destination 'generic/platform=iOS Simulator' build` },
  ],
  ["Objective-C", empty("ios/A.xcodeproj/project.pbxproj ios/A/main.m"), undefined],
  [
    "R",
    { DESCRIPTION: "Package: maps\n", ...empty("tests/testthat/test-a.R air.toml") },
    { test: "Rscript -e 'testthat::test_local()'", format: "air format ." },
  ],
  [
    "Terraform",
    empty("main.tf a.tftest.hcl"),
    { lint: "terraform validate", format: "terraform fmt -recursive" },
  ],
  ["Terraform", empty("envs/live/main.tf .opentofu-version"), { format: "tofu fmt -recursive" }],
  [
    "Helm",
    empty("charts/web/Chart.yaml charts/web/templates/a.yaml"),
    { lint: "(cd charts/web && helm lint .)" },
  ],
  ["Python and Terraform", empty("requirements.txt a.py b.py main.tf"), undefined],
  [
    "Elixir",
    empty("services/chat/mix.exs"),
    expect.objectContaining({ test: "(cd services/chat && mix test)" }),
  ],
])("a project in %s gets the commands that work in it: %j", (language, layout, commands) => {
  expect(stackOf(layout)?.language).toBe(language);
  expect(toolchainOf(filesOf(layout)).commands).toEqual(commands);
});

test.each<[string | undefined, object]>([
  ["Next.js", node({ dependencies: { react: "1", next: "1" } })],
  ["SvelteKit", { ...node({ devDependencies: { "@sveltejs/kit": "1" } }), "src/app.html": "" }],
  [
    undefined,
    node({ devDependencies: { react: "1", express: "1" }, peerDependencies: { react: "1" } }),
  ],
  ["FastAPI", { "pyproject.toml": '[project]\ndependencies = ["FastAPI[standard]>=0.1"]' }],
  ["Flask", { "requirements.txt": "django-environ\nFlask==3\n" }],
  [
    undefined,
    {
      "pyproject.toml": '[project]\ndependencies = []\noptional-dependencies.web = ["flask"]',
      "requirements.txt": "flask",
    },
  ],
  ["Rails", { Gemfile: 'gem "rails", "~> 8"\n' }],
  [undefined, { Gemfile: 'gem "rails"\n', "a.gemspec": 's.add_development_dependency "rails"' }],
  ["Laravel", { "composer.json": '{"require":{"laravel/framework":"1"}}' }],
  ["Phoenix", { "mix.exs": '{:phoenix, "~> 1.7"}' }],
  [undefined, { "mix.exs": '{:phoenix, "~> 1.7", optional: true}' }],
  ["Spring Boot", { "pom.xml": "<dependency>spring-boot-starter-web</dependency>" }],
  [
    undefined,
    { "pom.xml": "<dependency>spring-boot-starter-test<scope>test</scope></dependency>" },
  ],
  ["Android", { "settings.gradle": "", "app/build.gradle": "id 'com.android.application'" }],
  [
    "ASP.NET Core",
    { "a.sln": '"src\\Web\\Web.csproj"', "src/Web/Web.csproj": "Microsoft.NET.Sdk.Web" },
  ],
  ["Axum", { "Cargo.toml": '[dependencies]\naxum = "0.8"' }],
  [undefined, { "Cargo.toml": '[dependencies]\naxum = { version = "0.8", optional = true }' }],
  ["Gin", { "go.mod": "require github.com/gin-gonic/gin v1.0.0\n", "main.go": "" }],
  [undefined, { "go.mod": "require github.com/gin-gonic/gin v1.0.0 // indirect\n", "main.go": "" }],
  ["Flutter", FLUTTER],
  ["SwiftUI", { ...xcode("iphoneos"), "Notes/NotesApp.swift": "import SwiftUI\n" }],
  ["Shiny", { "app.R": "library(shiny)\n" }],
])("the framework is %s, going by what is needed at run time: %j", (framework, layout) => {
  const { stack, found } = stackIn(filesOf(layout));
  expect(stack?.framework).toBe(framework);
  expect(found.find(({ key }) => key === "stack.framework")?.value).toBe(framework);
});

test("the language with the most code comes first, and so does its part", () => {
  const files = filesOf({
    ...node({}),
    ...many(2, "src/#.js"),
    "api/go.mod": "",
    ...many(6, "api/#.go"),
  });
  expect(stackIn(files).stack?.language).toBe("Go and JavaScript");
  expect(findParts(files).map(({ source, share }) => [source, share])).toEqual([
    ["api/go.mod", 0.75],
    ["package.json", 0.25],
  ]);
});

test.each([
  "tests/#.js",
  "src/#.test.js",
  "docs/#.js",
  "static/#.js",
  "src/#_pb.js",
  "scripts/#.js",
])("files such as %s are not the project's code", (name) => {
  expect(stackOf({ ...empty("go.mod main.go package.json"), ...many(9, name) })).toEqual({
    language: "Go",
    packageManager: "go",
  });
});

test("a small side app gives neither a language nor a framework", () => {
  const side = { "tray/package.json": '{"dependencies":{"react":"1"}}', "tray/a.ts": "" };
  expect(stackOf({ "config.ru": "", ...many(30, "app/#.rb"), ...side })).toEqual({
    language: "Ruby",
    packageManager: "bundler",
  });
});

test("code with no manifest still has a language", () => {
  expect(stackIn(filesOf(empty("lua/a.lua lua/b.lua"))).found).toEqual([
    { key: "stack.language", value: "Lua", source: "lua/a.lua" },
  ]);
});

test("a folder that is too large to count is estimated, though every other file is a test", async () => {
  const layout = {
    ...empty("go.mod web/package.json"),
    ...many(500, "a/#.go"),
    ...many(500, "a/#_test.go"),
    ...many(500, "web/#.ts"),
    ...many(30, "notes/#/a.md"),
  };
  const [first] = findParts(new ProjectFiles((await repository(layout)).root));
  expect(first?.share).toBeCloseTo(0.5, 1);
});

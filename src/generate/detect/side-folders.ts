// Folders that lie beside a project's own code. Each pattern takes a path from the project's root.
import { LANGUAGES, patternOf } from "./stacks.ts";

/** The name of a Java package, such as `com/example`, says nothing of this kind. */
const NO_PACKAGE = "(?<!src/(main|test)/(java|kotlin|scala)/.*)";
const anyOf = (names: string): RegExp => new RegExp(`(^|/)(${names})(?=/|$)${NO_PACKAGE}`, "i");

export const TESTS = anyOf(
  "tests?|__tests__|specs?|e2e|cypress|playwright|[^/]+[._-](e2e|tests?)|[^/]+\\.\\w+tests",
);

/** What tests and readers are given to work on. */
export const FIXTURES = anyOf(
  "_*fixtures?_*|[^/]+[_-]fixtures|test[_-]?(data|files|cases|apps?|projects?)|__mocks__|__snapshots__|stubs?",
);

export const EXAMPLES = anyOf("_?(examples?|samples?|demos?)|playgrounds?|starters?|boilerplates?");

export const DOCS = anyOf("docs?|docs[_-][^/]+|documentation|tutorials?");

/** Build output, which may be committed but is thrown away and made again. */
export const OUTPUT = anyOf(patternOf("buildFolders", "{dist,build,out,coverage}"));

/** What is in such a place only looks like the real thing. */
export const isTestOrExample = (file: string): boolean =>
  TESTS.test(file) || FIXTURES.test(file) || EXAMPLES.test(file);

export const CODE = new RegExp(`\\.(${[...LANGUAGES.keys()].join("|")})$`);

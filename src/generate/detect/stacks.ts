// The stacks that detection knows. stacks/stack.ts says what each declares.
import { expandBraces, globSource } from "../../guard/rules/glob.ts";
import { cmake } from "./stacks/cmake.ts";
import { dotnet } from "./stacks/dotnet.ts";
import { elixir } from "./stacks/elixir.ts";
import { go } from "./stacks/go.ts";
import { javascript } from "./stacks/javascript.ts";
import { gradle, maven } from "./stacks/jvm.ts";
import { php } from "./stacks/php.ts";
import { python } from "./stacks/python.ts";
import { ruby } from "./stacks/ruby.ts";
import { rust } from "./stacks/rust.ts";
import type { FileKinds, Stack } from "./stacks/stack.ts";
import { swift } from "./stacks/swift.ts";

/** A project's main stack is the first of these that it has: a package.json often only serves a front end or a formatter. */
export const STACKS: Stack[] = [
  rust,
  go,
  python,
  maven,
  gradle,
  ruby,
  php,
  dotnet,
  elixir,
  swift,
  javascript,
  cmake,
];

/** One fact of every stack that has it. */
export const ofAllStacks = <T>(fact: (stack: Stack) => T | T[] | undefined): T[] =>
  STACKS.flatMap((stack) => fact(stack) ?? []);

/** Every stack's globs of one kind, and these others, with their braces expanded. */
export const globsOf = (kind: GlobKind, ...others: string[]): string[] =>
  [...ofAllStacks(({ files }) => files?.[kind]), ...others].flatMap(expandBraces);

/** The same as the alternatives of a regular expression. */
export const patternOf = (kind: GlobKind, ...others: string[]): string =>
  globsOf(kind, ...others)
    .map((glob) => globSource(glob))
    .join("|");

type GlobKind = {
  [Kind in keyof FileKinds]-?: FileKinds[Kind] extends string[] | undefined ? Kind : never;
}[keyof FileKinds];

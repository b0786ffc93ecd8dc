// The stacks that detection knows. stacks/stack.ts says what each declares.
import { expandBraces, globSource } from "../../guard/rules/glob.ts";
import { cmake } from "./stacks/cmake.ts";
import { dart } from "./stacks/dart.ts";
import { dotnet } from "./stacks/dotnet.ts";
import { dvc } from "./stacks/dvc.ts";
import { elixir } from "./stacks/elixir.ts";
import { go } from "./stacks/go.ts";
import { helm } from "./stacks/helm.ts";
import { javascript } from "./stacks/javascript.ts";
import { gradle, maven } from "./stacks/jvm.ts";
import { php } from "./stacks/php.ts";
import { python } from "./stacks/python.ts";
import { r } from "./stacks/r.ts";
import { ruby } from "./stacks/ruby.ts";
import { rust } from "./stacks/rust.ts";
import type { FileKinds, Stack, Traits } from "./stacks/stack.ts";
import { swift } from "./stacks/swift.ts";
import { terraform } from "./stacks/terraform.ts";
import { xcode } from "./stacks/xcode.ts";

/** Where the amount of code does not decide, the first of these is a project's main stack: a package.json often only serves a front end or a formatter. */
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
  dart,
  swift,
  xcode,
  r,
  javascript,
  cmake,
  terraform,
  helm,
];

/** One fact of every stack that has it. */
export const ofAllStacks = <T>(fact: (stack: Traits) => T | T[] | undefined): T[] =>
  [...STACKS, dvc].flatMap((stack) => fact(stack) ?? []);

/** Languages that have no stack yet. */
const OTHERS = {
  Erlang: ["erl"],
  Lua: ["lua"],
  Zig: ["zig"],
  Haskell: ["hs"],
  OCaml: ["ml"],
  Clojure: ["clj"],
  Julia: ["jl"],
};

/** By the extension of a source file. The language is "" where the extension does not tell it. */
export const LANGUAGES = new Map(
  [
    ...STACKS.map(({ name, files }) => [name, files?.code ?? {}] as const),
    ...Object.entries(OTHERS).map(([name, endings]) => [name, { [name]: endings }] as const),
  ].flatMap(([stack, code]) =>
    Object.entries(code).flatMap(([language, endings]) =>
      endings.map((ending) => [ending, { stack, language }] as const),
    ),
  ),
);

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

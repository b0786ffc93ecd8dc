// Large parsers that most runs never need. The build bundles each apart, so that it can be loaded without waiting.
import { createRequire } from "node:module";
import { inPackage } from "../package.ts";

const load = (name: string) =>
  createRequire(import.meta.url)(inPackage(`dist/parsers/${name}.cjs`));

export const babel = (): typeof import("@babel/parser") => load("babel");
export const marked = (): typeof import("marked") => load("marked");
export const handlebars = (): typeof import("handlebars") => load("handlebars");

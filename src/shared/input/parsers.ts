// Parsers that many runs never need. The build bundles each apart, so that it can be loaded without waiting.
import { createRequire } from "node:module";
import { inPackage } from "../package.ts";
import { remember } from "./remember.ts";

const load = remember((name) =>
  createRequire(import.meta.url)(inPackage(`dist/parsers/${name}.cjs`)),
);

export const babel = (): typeof import("@babel/parser") => load("babel");
export const marked = (): typeof import("marked") => load("marked");
export const handlebars = (): typeof import("handlebars") => load("handlebars");
export const unbash = (): typeof import("unbash") => load("unbash");
export const jsonc = (): typeof import("jsonc-parser") => load("jsonc");
export const toml = (): typeof import("smol-toml") => load("toml");
export const picomatch = (): typeof import("picomatch") => load("picomatch");

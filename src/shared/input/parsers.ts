// Large parsers that most runs never need. The build bundles each apart (scripts/precompile.ts).
import { createRequire } from "node:module";

const load = createRequire(import.meta.url);

export const babel = (): typeof import("@babel/parser") => load("@babel/parser");
export const marked = (): typeof import("marked") => load("marked");
export const handlebars = (): typeof import("handlebars") => load("handlebars");

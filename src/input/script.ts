import { parse } from "@babel/parser";
import type { File } from "@babel/types";

export const isScript = (file: string): boolean => /\.[cm]?[jt]sx?$/.test(file);

/** Parses TypeScript or JavaScript with the parser that Pi's loader uses. Throws on a syntax error. */
export function parseScript(file: string, text: string): File {
  return parse(text, {
    sourceType: "module",
    allowReturnOutsideFunction: true,
    allowUndeclaredExports: true,
    attachComment: false,
    plugins: ["typescript", "decorators-legacy", ...(file.endsWith("x") ? (["jsx"] as const) : [])],
  });
}

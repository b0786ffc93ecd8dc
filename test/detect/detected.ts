import { expect } from "vitest";
import { detectToolchain } from "../../src/generate/detect/commands/toolchain.ts";
import { detect } from "../../src/generate/detect/detect.ts";
import { readGuide } from "../../src/generate/detect/guide/guide.ts";
import { catalog, project } from "../support/project.ts";
import { windows } from "./layout.ts";

/** The answers for these files. They must be the same when each is saved with a BOM and CRLF. */
export function detected(layout) {
  const answersOf = (files) => detect({ version: 1 }, project(files).root, catalog).answers;
  const clean = answersOf(layout);
  const saved = Object.entries<string>(layout).map(([file, text]) => [file, windows(text)]);
  expect(answersOf(Object.fromEntries(saved))).toEqual(clean);
  return clean;
}

export const npm = (scripts, more = {}) => JSON.stringify({ scripts, ...more });
export const fenced = (...lines) => ["```sh", ...lines, "```", ""].join("\n");

export function toolchainOf(files) {
  const { evidence: _, ...toolchain } = detectToolchain(files, readGuide(files));
  return toolchain;
}

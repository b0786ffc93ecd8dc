// Reads a project's data files. One that does not parse has no keys: detection refuses nothing.
import path from "node:path";
import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { parse as parseYaml } from "yaml";
import { isRecord } from "../../shared/narrow.ts";
import type { ProjectFiles } from "./project-files.ts";

const yaml = (text: string): unknown => parseYaml(text, { logLevel: "silent", merge: true });

const PARSERS: Record<string, (text: string) => unknown> = {
  ".json": JSON.parse,
  ".jsonc": parseJsonc,
  ".toml": parseToml,
  ".yaml": yaml,
  ".yml": yaml,
};

/** Looks up a dotted key. The key "" gives the whole. */
export type Manifest = (key: string) => unknown;

export function readManifest(files: ProjectFiles, file: string): Manifest {
  try {
    const data = files.has(file) ? PARSERS[path.extname(file)]?.(files.text(file)) : undefined;
    return (key) =>
      key
        .split(".")
        .filter(Boolean)
        .reduce((value, name) => asMap(value)[name], data);
  } catch {
    return () => undefined;
  }
}

export const asMap = (value: unknown): Record<string, unknown> => (isRecord(value) ? value : {});

/** A text, or the texts in a list. */
export const asTexts = (value: unknown): string[] =>
  [value].flat().filter((item) => typeof item === "string");

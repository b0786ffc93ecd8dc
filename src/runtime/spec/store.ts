// Specs on disk: .pi/spec/spec-001.json and so on, each with a Markdown copy. The highest number is the current one.

import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { asList, asRecord, isRecord } from "../../shared/narrow.ts";
import { bullets } from "../../shared/text.ts";
import { isText } from "../team/personas.ts";

export const SPEC_FOLDER = ".pi/spec";

export interface Draft {
  intent: string;
  /** Globs, as in the guard's rules. */
  scope: string[];
  criteria: { claim: string; check: string }[];
}

export interface Spec extends Draft {
  version: 1;
  number: number;
  /** What is weak in it. Shown at signing and in every evaluation. */
  debt: string[];
}

export interface Stored {
  spec: Spec;
  /** Of both files. A signature is for one hash. */
  hash: string;
}

/** The numbers that a folder's files of a kind begin with, lowest first. */
export function numbered(folder: string, pattern: RegExp): { number: number; name: string }[] {
  const found = (fs.existsSync(folder) ? fs.readdirSync(folder) : []).map((name) => ({
    name,
    number: Number(pattern.exec(name)?.[1]),
  }));
  return found.filter(({ number }) => number > 0).sort((a, b) => a.number - b.number);
}

const latest = (root: string) =>
  numbered(path.join(root, SPEC_FOLDER), /^spec-(\d+)\.json$/).at(-1);
export const textsIn = (value: unknown): string[] => [value].flat().filter(isText);

/** Takes what a model or a person wrote. Whatever is absent is empty, and so becomes debt. */
export function toDraft({ intent, scope, criteria }: Record<string, unknown>): Draft {
  const entries = asList(criteria)
    .filter(isRecord)
    .filter(({ claim }) => isText(claim));
  return {
    intent: isText(intent) ? intent : "",
    scope: textsIn(scope),
    criteria: entries.map(({ claim, check }) => ({
      claim: String(claim),
      check: isText(check) ? check : "",
    })),
  };
}

export function currentSpec(root: string): Stored | undefined {
  const { name, number } = latest(root) ?? {};
  if (!name || !number) return undefined;
  const [json = "", markdown = ""] = [name, name.replace(/json$/, "md")]
    .map((file) => path.join(root, SPEC_FOLDER, file))
    .map((file) =>
      fs.existsSync(file) ? fs.readFileSync(file, "utf8").replaceAll("\r\n", "\n").trim() : "",
    );
  let data: Record<string, unknown>;
  try {
    data = asRecord(JSON.parse(json));
  } catch (error) {
    throw new Error(
      `${SPEC_FOLDER}/${name} is not valid JSON. The user must fix it. ${(error as Error).message}`,
    );
  }
  const spec: Spec = { version: 1, number, ...toDraft(data), debt: textsIn(data.debt) };
  return { spec, hash: createHash("sha256").update(`${json}\n${markdown}`).digest("hex") };
}

export function saveSpec(root: string, draft: Draft, debt: string[]): Spec {
  const spec: Spec = { version: 1, number: (latest(root)?.number ?? 0) + 1, ...draft, debt };
  const stem = path.join(root, SPEC_FOLDER, `spec-${String(spec.number).padStart(3, "0")}`);
  fs.mkdirSync(path.dirname(stem), { recursive: true });
  const note = `<!-- A copy for reading. What is signed and checked is ${path.basename(stem)}.json, so edit that. -->`;
  fs.writeFileSync(`${stem}.md`, `${note}\n\n${formatSpec(spec)}\n`);
  fs.writeFileSync(`${stem}.json`, `${JSON.stringify(spec, null, 2)}\n`, { flag: "wx" });
  return spec;
}

export function formatSpec({ number, intent, scope, criteria, debt }: Spec): string {
  const steps = criteria.map(
    ({ claim, check }, index) => `${index + 1}. ${claim}\n   Check: ${check || "none"}`,
  );
  const parts = {
    Intent: intent,
    Scope: bullets(scope),
    Criteria: steps.join("\n"),
    "Spec debt": bullets(debt),
  };
  return [
    `# Spec ${number}`,
    ...Object.entries(parts).map(([title, text]) => `## ${title}\n\n${text || "None."}`),
  ].join("\n\n");
}

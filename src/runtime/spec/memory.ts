// .pi/spec/memory.jsonl: what happened around each spec, a line an event. It feeds the next draft.
import fs from "node:fs";
import path from "node:path";
import { maskSecrets } from "../../guard/masks/secrets.ts";
import { oneLine } from "../../shared/text.ts";
import { readLines } from "../team/run-record.ts";
import { SPEC_FOLDER } from "./store.ts";

export const ESCALATIONS = ["need-permission", "need-decision", "something-wrong"];
const RECENT = 15;

export interface Memo {
  type: "flag" | "escalation" | "signature" | "verdict" | "child-failure" | "lesson";
  /** Which flag or escalation, how it was signed, or PASS or FAIL. */
  kind?: string;
  text: string;
  /** The number of the spec that was current. 0: there was none. */
  spec: number;
}

export const memoryFile = (root: string): string => path.join(root, SPEC_FOLDER, "memory.jsonl");
export const readMemory = (root: string): Memo[] =>
  readLines<Memo>(memoryFile(root)).filter((memo) => typeof memo?.text === "string");
export const toLine = (memo: Memo): string =>
  `${JSON.stringify({ version: 1, time: new Date().toISOString(), ...memo })}\n`;
export const formatMemo = ({ type, kind, text }: Memo): string =>
  `${kind ? `${type} (${kind})` : type}: ${text}`;

/** The memory is committed, and a command that it quotes may hold a key. */
export function remember(root: string, memo: Memo): void {
  const file = memoryFile(root);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  // An editor may have dropped the last newline.
  const gap =
    fs.existsSync(file) && /[^\n]$/.test(fs.readFileSync(file, "utf8").slice(-1)) ? "\n" : "";
  fs.appendFileSync(file, gap + toLine({ ...memo, text: oneLine(maskSecrets(memo.text), 500) }));
}

/** The distilled lessons, and the latest things that went wrong. */
export function lessonsFor(root: string): string[] {
  const memory = readMemory(root);
  const troubles = memory.filter(
    ({ type, kind }) => type !== "lesson" && type !== "signature" && kind !== "PASS",
  );
  return [...memory.filter(({ type }) => type === "lesson"), ...troubles.slice(-RECENT)].map(
    formatMemo,
  );
}

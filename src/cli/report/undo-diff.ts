// What an undo would do to each file, as a diff. No part of a closed file is ever shown.
import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import type { Coverage } from "../../guard/checkpoints/coverage.ts";
import { hasWork, type Step, type Unit } from "../../guard/checkpoints/plan.ts";
import { MEGABYTE, type PathState } from "../../guard/checkpoints/state.ts";
import type { UndoStore } from "../../guard/checkpoints/store.ts";
import { ClosedFiles } from "../../guard/masks/closed-files.ts";
import { valuesOfFile } from "../../guard/masks/closed-values.ts";
import { maskSecrets, withMasks } from "../../guard/masks/secrets.ts";
import { ValueIndex } from "../../guard/masks/value-index.ts";
import { attempt, startOfText } from "../../shared/disk.ts";
import { hunks } from "./patch.ts";

const MASK = "[secret]";

export function undoDiff(units: Unit[], store: UndoStore, coverage: Coverage): string {
  const masked = maskerFor(closedTexts(store, coverage));
  const diffOf = ({ name, kind, steps }: Unit): string[] => {
    const [step] = steps.values();
    const isFolder = [step?.now, step?.wanted].every((state) => !state || state.kind === "folder");
    if (!step || (kind === "file" && isFolder)) return [];
    const shown = (body: string) => [`--- ${name} (now)`, `+++ ${name} (after undo)`, body];
    if (kind !== "file") return shown(`@@ a ${kind}: not shown`);
    if (step.closed || coverage.isClosed(step.file) || /(^|\/)\.git\//.test(name))
      return shown("@@ a closed file: not shown");
    return shown(bodyOf(step, store, masked));
  };
  return units.filter(hasWork).flatMap(diffOf).join("\n");
}

function bodyOf({ file, now, wanted }: Step, store: UndoStore, masked: (text: string) => string) {
  const textOf = (state: PathState | undefined, read: () => Buffer) => {
    if (state?.kind !== "file") return state?.target ? `a link to ${state.target}\n` : "";
    const bytes = state.size <= MEGABYTE ? attempt(read) : undefined;
    return bytes && isUtf8(bytes) && !bytes.includes(0) ? masked(bytes.toString()) : undefined;
  };
  const from = textOf(now, () => readFileSync(file));
  const to = textOf(wanted, () =>
    store.blobs.read({ id: wanted?.id ?? "", size: wanted?.size ?? 0 }),
  );
  if (from === undefined || to === undefined) return "@@ large or not text: not shown";
  const modes = [now, wanted].map((state) => state?.mode.toString(8) ?? "absent");
  const rest = modes[0] === modes[1] ? "only secrets differ" : `mode ${modes.join(" becomes ")}`;
  return hunks(from, to) || `@@ ${rest}`;
}

/** A call may have copied a closed file, or a line of one, into an open one. */
function closedTexts(store: UndoStore, coverage: Coverage): string[] {
  const closed = store.list().flatMap(({ files }) => files.filter((change) => change.closed));
  const states = closed.flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
  const kept = states.flatMap((state) => store.blobs.textOf(state) ?? []);
  const { rules, place } = coverage;
  const read = new ClosedFiles(rules.zeroAccessPaths, rules.disposablePaths, place)
    .list()
    .map((file) => startOfText(file));
  return [...kept.map((text) => Buffer.from(text, "latin1").toString()), ...read];
}

/** Masks each line of these texts, each secret that they set, and whatever has the shape of a key. */
function maskerFor(texts: string[]): (text: string) => string {
  const lines = new Set(texts.flatMap((text) => text.split("\n").map((line) => line.trim())));
  const values = new ValueIndex(texts.flatMap((text) => valuesOfFile(text, "a closed file")));
  const maskLine = (line: string) => (lines.has(line.trim()) && /\w/.test(line) ? MASK : line);
  return (text) => {
    const byLine = text.split("\n").map(maskLine).join("\n");
    return maskSecrets(withMasks(byLine, values.find(byLine)));
  };
}

// What a generated harness says of itself: its answers and its lock.

import type { Answers } from "../../generate/answers/schema.ts";
import { withNoModules } from "../../generate/answers/stored.ts";
import type { Catalog, Module } from "../../generate/modules/catalog.ts";
import { parseAnswers } from "../../generate/modules/check-answers.ts";
import { YOURS } from "../../generate/plan/change.ts";
import type { Disk } from "../../generate/plan/disk.ts";
import {
  entryFor,
  formatLock,
  isOfThisRelease,
  type Lock,
  olderRelease,
} from "../../generate/plan/lock.ts";
import { loadLock } from "../../generate/plan/recover.ts";
import { folderInRepository } from "../../generate/project/repository.ts";
import { readSurroundings } from "../../generate/project/surroundings.ts";
import type { RenderedFile } from "../../generate/render/file.ts";
import { render } from "../../generate/render/render.ts";
import { FileError, UserError } from "../../shared/errors.ts";
import type { Files } from "../../shared/input/files.ts";
import { ANSWERS, LOCK, workflowPath } from "../../shared/paths.ts";
import { broken, built, type Judgement, missing, unreadable } from "../judgement.ts";
import { notApplied } from "./not-applied.ts";

export interface Records {
  answers?: Answers;
  lock: Lock;
  fresh: Map<string, RenderedFile>;
  /** The module that wrote a file, by the lock or else by the answers. */
  moduleOf(file: string): Module | undefined;
  /** The earlier release that wrote the lock, if one did. */
  olderRelease?: string;
  /** On the answers and the lock themselves, if they are there. */
  judgements: Map<string, Judgement>;
}

type Answered = Omit<Records, "lock" | "moduleOf">;

export function readRecords(files: Files, catalog: Catalog): Records {
  const records = readAnswers(files, catalog);
  // Most locks are just what the answers give, and parsing one is a tenth of a static audit.
  const expected: Lock = new Map([...records.fresh].map(([path, file]) => [path, entryFor(file)]));
  const isExpected = files.text(LOCK) === formatLock(expected);
  const { lock, state } = isExpected ? { lock: expected, state: "whole" } : loadLock(asDisk(files));
  for (const [file, { module }] of lock) if (module === YOURS) lock.delete(file);
  if (files.shape(LOCK)) {
    const damaged = broken(
      "lock-damaged",
      "It is damaged.",
      "Restore it from git, or run `npx create-harness update` to rebuild it.",
    );
    records.judgements.set(LOCK, state === "whole" ? built("It parses.") : damaged);
  }
  const lockText = state === "whole" ? (files.text(LOCK) ?? "") : undefined;
  if (lockText && records.answers && !isExpected && isOfThisRelease(lockText)) {
    const due = notApplied(records.answers, lock, files, catalog);
    if (due) records.judgements.set(ANSWERS, due);
  }
  const moduleOf = (file: string) => {
    const { module } = lock.get(file) ?? records.fresh.get(file) ?? {};
    return catalog.modules.find(({ name }) => name === module);
  };
  return { ...records, lock, moduleOf, olderRelease: lockText && olderRelease(lockText) };
}

function readAnswers(files: Files, catalog: Catalog): Answered {
  const records: Answered = { fresh: new Map(), judgements: new Map() };
  const text = files.text(ANSWERS);
  if (text === undefined) {
    const gone = missing("missing-file", "The lock is here without it.", "Restore it from git.");
    if (files.shape(ANSWERS)) records.judgements.set(ANSWERS, unreadable(files, ANSWERS));
    else if (files.shape(LOCK)) records.judgements.set(ANSWERS, gone);
    return records;
  }
  try {
    const answers = parseAnswers(files.shape(LOCK) ? text : withNoModules(text), ANSWERS, catalog);
    records.fresh = new Map(
      render(answers, catalog, readSurroundings(files.root)).map((file) => [file.path, file]),
    );
    records.answers = answers;
    records.judgements.set(ANSWERS, built("It parses."));
  } catch (error) {
    const isNewer = Number(/^version:\s*(\d+)/m.exec(text)?.[1]) > 1;
    if (isNewer || !(error instanceof UserError)) throw error;
    const [mistake] = error instanceof FileError ? error.mistakes : [];
    const { message } = mistake ?? error;
    const next = "Fix it: add, remove and update stop at it.";
    records.judgements.set(ANSWERS, broken("invalid-value", message, next, mistake?.line));
  }
  return records;
}

export function asDisk(files: Files): Disk {
  return {
    workflow: workflowPath(folderInRepository(files.root)),
    read(file) {
      const text = files.text(file);
      return text === undefined ? undefined : { text, bytes: Buffer.from(text) };
    },
    scripts: () => [],
    importersOfLib: () => [],
  };
}

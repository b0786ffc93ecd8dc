// Undoes entries. `harness undo`, /undo and /rewind are all this. What it displaces becomes an entry of its own.
import fs from "node:fs";
import { attempt, parentOf, within } from "../../shared/disk.ts";
import { oneLine } from "../../shared/text.ts";
import type { Place } from "../rules/activity.ts";
import type { UndoLimits } from "../rules/rules-format.ts";
import { processUsing } from "./databases.ts";
import { inRepository, listed, withoutFilledFolders } from "./describe.ts";
import { blobsOf, type FileChange, hasNamedLosses, newEntry, type UndoEntry } from "./entry.ts";
import { importFormat1 } from "./format-1.ts";
import { describeRef, packOf, stagedObjects } from "./git-changes.ts";
import { hasWork, planUndo, type Step, stateNow, type Unit } from "./plan.ts";
import { putBack } from "./put-back.ts";
import { applyGitPlan, type GitPlan, gitTops, planGit } from "./put-back-git.ts";
import { unfinishedIn } from "./repository.ts";
import type { Restored } from "./restored.ts";
import { recordCutOffCalls } from "./running.ts";
import { isSameState } from "./state.ts";
import type { UndoStore } from "./store.ts";

/** Nothing was changed, and the message says what to do. */
export class CannotUndo extends Error {}

export interface UndoOptions {
  /** Absent: nobody is asked, and what would need a yes is skipped. */
  confirm?(question: string): Promise<boolean>;
  /** Skip what has changed since, without asking. */
  keepsChanges?: boolean;
  dryRun?: boolean;
  session?: string;
}

/** More questions of one kind than this are asked as one. */
const MOST_QUESTIONS = 5;

/** Newest first, with those of release 0.2 and those of a killed agent. */
export async function allEntries(store: UndoStore, place: Place, limits: UndoLimits) {
  await importFormat1(store, place, limits);
  await recordCutOffCalls(store, place);
  return store.list();
}

export const isNextToUndo = ({ restored, undoes }: UndoEntry): boolean => !restored && !undoes;

/** Any part of an id will do. */
export function entryNamed(wanted: string, store: UndoStore): UndoEntry {
  const ids = store.ids().filter((id) => id.includes(wanted.toLowerCase()));
  const entry = ids[0] && store.read(ids[0]);
  if (!entry) throw new CannotUndo(`Nothing is kept as ${wanted}. The list shows the ids.`);
  if (ids.length > 1) throw new CannotUndo(`${wanted} fits ${ids.length} ids. Give more of it.`);
  if (entry.version !== 2)
    throw new CannotUndo(`${entry.id} is of a newer format: upgrade create-harness.`);
  return entry;
}

/** `entries` are newest first. */
export async function undoEntries(
  entries: UndoEntry[],
  store: UndoStore,
  options: UndoOptions = {},
) {
  const undoing = new Undoing(entries, store, options);
  await undoing.run();
  return { result: undoing.result, units: undoing.units };
}

class Undoing {
  readonly result: Restored = { restored: [], removed: [], skipped: [] };
  /** Those that go back. */
  units: Unit[] = [];
  private readonly entries: UndoEntry[];
  private readonly store: UndoStore;
  private readonly options: UndoOptions;
  private readonly displaced: UndoEntry;

  constructor(entries: UndoEntry[], store: UndoStore, options: UndoOptions) {
    this.entries = entries;
    this.store = store;
    this.options = options;
    const undoes = entries.map(({ id }) => id);
    this.displaced = { ...newEntry(`undo ${listed(undoes)}`, options.session), undoes };
  }

  async run(): Promise<void> {
    const { entries, store, result } = this;
    this.units = await this.chosen(await planUndo(entries, store, this.options.session));
    const failures = this.options.dryRun ? new Map<string, string>() : await this.writeFiles();
    this.report(failures);
    for (const top of gitTops(entries)) {
      try {
        await this.undoInGit(top, planGit(top, entries, store));
      } catch (error) {
        this.skip(`what git held in ${top}`, `cannot be put back: ${(error as Error).message}`);
      }
    }
    const repositories = entries.flatMap((entry) => entry.repositories);
    result.headWas = repositories.findLast(
      ({ top, from }) => top === "." && from !== undefined,
    )?.from;
    if (this.options.dryRun) return;
    if (repositories.length > 0) result.unfinished = unfinishedIn(store.project);
    if (result.restored.length + result.removed.length === 0 && failures.size > 0)
      result.displaced = undefined;
    if (result.skipped.some(({ busy }) => busy)) return;
    const isPartial = result.skipped.length > 0;
    for (const entry of entries) {
      store.save({ ...entry, restored: new Date().toISOString(), isPartial });
      // An undo that is taken back leaves its calls to be undone again.
      for (const redone of store.list(entry.undoes ?? []))
        store.save({ ...redone, restored: undefined });
    }
  }

  private skip(name: string, reason: string, how: { declined?: true; busy?: true } = {}): false {
    this.result.skipped.push({ name, reason, ...how });
    return false;
  }

  private async chosen(all: Unit[]): Promise<Unit[]> {
    for (const { name } of all.filter((unit) => unit.isPartial))
      this.skip(name, "goes back only as far as someone else's change", { declined: true });
    const possible = all.filter((unit) => !unit.obstacle || this.skip(unit.name, unit.obstacle));
    const doubted = possible.filter((unit) => unit.doubt && unit.kind !== "database");
    const agreed = await this.agreedAmong(doubted);
    const chosen: Unit[] = [];
    for (const unit of possible) {
      const isIn =
        unit.kind === "database" ? await this.mayReplace(unit) : !unit.doubt || agreed.has(unit);
      if (isIn) chosen.push(unit);
    }
    // If a repository is not being removed, the files in its working tree are not removed either.
    const staying = possible.flatMap((unit) =>
      unit.top && !chosen.includes(unit) ? unit.top : [],
    );
    const isRemoval = ({ file, wanted }: Step) =>
      !wanted && staying.some((top) => within(file, top));
    return chosen.filter(({ steps }) => ![...steps.values()].every(isRemoval));
  }

  private async agreedAmong<Item extends { name: string; doubt?: string }>(items: Item[]) {
    const { confirm, keepsChanges } = this.options;
    const agreed = new Set<Item>();
    for (const some of items.length > MOST_QUESTIONS ? [items] : items.map((item) => [item])) {
      const names = some.map(({ name }) => name);
      const subject = `${some.length > 1 ? "Each of " : ""}${listed(names, 10)}`;
      const question = `${subject} ${some[0]?.doubt}. Put it back all the same? What is there now is kept.`;
      const isYes = !keepsChanges && (await confirm?.(question));
      for (const item of some) {
        if (isYes) agreed.add(item);
        else
          this.skip(item.name, item.doubt ?? "", confirm || keepsChanges ? { declined: true } : {});
      }
    }
    return agreed;
  }

  private async mayReplace(database: Unit): Promise<boolean> {
    const { name, steps, doubt } = database;
    if (!hasWork(database)) return false;
    const isFree = () => {
      const user = processUsing([...steps.keys()]);
      return (
        !user ||
        this.skip(name, `is open in process ${user}. Stop that, and undo again`, { busy: true })
      );
    };
    if (!isFree()) return false;
    if (doubt) return (await this.agreedAmong([database])).size > 0 && isFree();
    const own = steps.get(this.store.onDisk(name));
    if (!own?.now || !own.wanted || !this.options.confirm) return true;
    const question = `${oneLine(name)} is a database. Put it back as it was, without the rows written since? What is there now is kept.`;
    return (await this.options.confirm(question))
      ? isFree()
      : this.skip(name, "is a database", { declined: true });
  }

  /** All that is in the way is in the store before the first file changes. */
  private async writeFiles(): Promise<Map<string, string>> {
    const { store, displaced } = this;
    const steps = new Map<string, Step>();
    for (const unit of this.units) {
      const changes: FileChange[] = [];
      for (const step of unit.steps.values()) changes.push(...(await this.displace(unit, step)));
      if (changes.some(({ before }) => before?.left)) {
        unit.obstacle = "cannot be read, so it could not be kept";
        continue;
      }
      displaced.files.push(...changes);
      for (const step of unit.steps.values()) steps.set(step.file, step);
    }
    const wholes = this.entries.flatMap(({ repositories }) =>
      repositories.filter(({ whole }) => whole),
    );
    if (displaced.files.length > 0) displaced.repositories.push(...wholes);
    await this.saveDisplaced();
    return putBack([...steps.values()], store.blobs);
  }

  private async displace(unit: Unit, step: Step): Promise<FileChange[]> {
    const { file, wanted, closed } = step;
    // The user may have taken long over a question.
    step.now = await stateNow(file);
    const isSame = isSameState(step.now, wanted);
    if (isSame && (unit.kind !== "database" || !wanted)) return [];
    let before = step.now;
    if (before?.id) before = { ...before, ...(await this.store.blobs.putFile(file, before.size)) };
    if (before && unit.kind === "database" && this.store.stored(file) === unit.name)
      before.database = true;
    const group = unit.kind === "file" ? undefined : unit.name;
    return [{ path: this.store.stored(file), before, after: wanted, group, closed }];
  }

  private async saveDisplaced(): Promise<void> {
    const { store, displaced } = this;
    if (displaced.files.length + displaced.repositories.length === 0) return;
    await store.locked(() => {
      if (!blobsOf(displaced).every(({ id }) => fs.existsSync(store.blobs.pathOf(id))))
        throw new CannotUndo("A Pi was tidying the checkpoints just now. Undo again.");
      store.save(displaced);
    });
    this.result.displaced = displaced.id;
  }

  private report(failures: Map<string, string>): void {
    const done: { path: string; isRemoved: boolean }[] = [];
    const staying = new Set<string>();
    for (const unit of this.units.filter(hasWork)) {
      const { name, steps, obstacle } = unit;
      const failure = [...steps.keys()].map((file) => failures.get(file)).find(Boolean);
      const own = steps.get(this.store.onDisk(name));
      const isRemoved = !!own && !own.wanted;
      const stays =
        isRemoved && !this.options.dryRun && attempt(() => fs.lstatSync(own.file).isDirectory());
      if (obstacle) this.skip(name, obstacle);
      else if (failure)
        this.skip(
          name,
          `cannot be put back: ${failure}`,
          /damaged/.test(failure) ? {} : { busy: true },
        );
      else if (stays) staying.add(own.file);
      else done.push({ path: name, isRemoved });
    }
    for (const folder of [...staying].filter((one) => !staying.has(parentOf(one)))) {
      const names = listed(attempt(() => fs.readdirSync(folder)) ?? []);
      this.skip(this.store.stored(folder), `still holds ${names}`, { declined: true });
    }
    for (const { path, isRemoved } of withoutFilledFolders(done))
      this.result[isRemoved ? "removed" : "restored"].push(path);
  }

  private async undoInGit(top: string, plan: GitPlan): Promise<void> {
    const nameOf = ({ path }: { path: string }) => `${inRepository(top, path)} as staged`;
    const doubted = plan.staged
      .filter(({ hasChanged }) => hasChanged)
      .map((one) => ({ name: nameOf(one), doubt: "has changed since", one }));
    const agreed = [...(await this.agreedAmong(doubted))].map(({ one }) => one);
    const staged = [...plan.staged.filter(({ hasChanged }) => !hasChanged), ...agreed];
    if (!this.options.dryRun) {
      const reversed = staged.map(({ path, before, after = "" }) => ({
        path,
        before: after,
        after: before,
      }));
      const pack = packOf(plan.top, stagedObjects(reversed), this.store.blobs);
      if (staged.length > 0)
        this.displaced.repositories.push({ top, refs: [], stashes: [], staged: reversed, pack });
      await this.saveDisplaced();
      applyGitPlan({ ...plan, staged }, this.store);
    }
    this.result.restored.push(
      ...staged.map(nameOf),
      ...plan.refs.map(({ name }) => describeRef(name)),
      ...plan.stashes.map(({ name }) => `stash ${name}`),
    );
    if (!plan.changes.some(hasNamedLosses)) this.result.restored.push(`git's objects in ${top}`);
  }
}

// The values that a session has to mask. One that a closed file has held stays known when the file changes or goes.
import { changeStamp, startOfText, stat, withDiskCache, within } from "../../shared/disk.ts";
import type { Place } from "../rules/activity.ts";
import { checkoutOf } from "../rules/checkout.ts";
import { DEFAULT_CLOSED } from "../rules/default-closed.ts";
import { shortPath } from "../rules/paths.ts";
import type { Rules } from "../rules/rules-format.ts";
import { ClosedFiles } from "./closed-files.ts";
import { valuesOfFile, valuesOfVariable } from "./closed-values.ts";
import { closedHistory } from "./committed-text.ts";
import type { ClosedValue } from "./spellings.ts";
import { ValueIndex } from "./value-index.ts";

const MOST_READ_OF_CLOSED = {
  files: 500,
  bytesOfOne: 250_000,
  bytesOfState: 2_000_000,
  bytes: 3_000_000,
};
/** A search through more folders than this is not repeated for every read. */
const FEW_FOLDERS = 200;
/** Repeated searches are throttled to one part in this many of the elapsed time. */
const SEARCH_SHARE = 50;

export const HISTORY_MASK = /\[[^[\]\n]+ in git's history\]/;

/** Rules that close a whole disk or project, as illegible ones do, do not say which files hold secrets. */
function secretGlobs({ zeroAccessPaths }: Rules): string[] {
  const narrow = zeroAccessPaths.filter((glob) => !/^(\w:|~|\.)?\/\*{0,2}$/.test(glob));
  return narrow.length === zeroAccessPaths.length ? narrow : [...DEFAULT_CLOSED, ...narrow];
}

export class KnownValues {
  private readonly place: Place;
  /** By file, and for the environment by variable. */
  private readonly held = new Map<string, Map<string, ClosedValue>>();
  private readonly stamps = new Map<string, string>();
  private readonly named = new Set<string>();
  private search: { globs: string; files: ClosedFiles; found: string[]; dueAt: number } | undefined;
  private hasHistory = false;
  private index: ValueIndex | undefined;

  constructor(place: Place) {
    this.place = place;
  }

  get files(): string[] {
    return this.search?.found ?? [];
  }

  isClosed(file: string): boolean {
    return this.search?.files.has(file) ?? false;
  }

  /** Brings them up to date with the disk. `hasRun`: a program has just run, and may have made a closed file. */
  refresh(rules: Rules, hasRun: boolean): void {
    const globs = rules.zeroAccessPaths.join("\n");
    if (this.search?.globs !== globs) {
      const files = new ClosedFiles(secretGlobs(rules), rules.disposablePaths, this.place);
      this.search = { globs, files, found: [], dueAt: 0 };
      this.index = undefined;
      this.hasHistory = false;
    }
    const { search } = this;
    withDiskCache(() => {
      const began = performance.now();
      if (hasRun || began >= search.dueAt) {
        search.found = search.files.list().slice(0, MOST_READ_OF_CLOSED.files);
        const took = performance.now() - began;
        search.dueAt = search.files.folders > FEW_FOLDERS ? began + took * SEARCH_SHARE : 0;
      }
      this.readFiles([...new Set([...search.found, ...this.named])]);
    });
    for (const [name, value = ""] of Object.entries(this.place.env)) {
      if (this.stamps.get(`$${name}`) === value) continue;
      this.stamps.set(`$${name}`, value);
      this.add(`$${name}`, valuesOfVariable(name, value));
    }
  }

  /** For a file that a call names, which may lie where no search looks. */
  consider(file: string): void {
    if (this.isClosed(file) && stat(file)?.isFile()) this.named.add(file);
  }

  /** Once, since it reads the whole history. */
  addHistory(rules: Rules): void {
    const top = checkoutOf(this.place.cwd)?.top;
    if (this.hasHistory || !top) return;
    this.hasHistory = true;
    for (const [name, text] of closedHistory(secretGlobs(rules), top, (file) =>
      this.isClosed(file),
    )) {
      const lines = text.slice(0, MOST_READ_OF_CLOSED.bytesOfOne);
      this.add(`${top}/${name}`, valuesOfFile(lines, `${name} in git's history`));
    }
  }

  /** Of the files that are still closed, and then of the environment. */
  current(): ValueIndex {
    const valuesOf = (isWanted: (source: string) => boolean) =>
      [...this.held].flatMap(([source, values]) => (isWanted(source) ? [...values.values()] : []));
    this.index ??= new ValueIndex([
      ...valuesOf((source) => this.isClosed(source)),
      ...valuesOf((source) => source.startsWith("$")),
    ]);
    return this.index;
  }

  /** The smallest first, since those hold the keys. */
  private readFiles(files: string[]): void {
    const present = files.flatMap((file) => {
      const stats = stat(file);
      return stats?.isFile() ? { file, stats } : [];
    });
    const { root, cwd } = this.place;
    let room = MOST_READ_OF_CLOSED.bytes;
    present.sort((a, b) => a.stats.size - b.stats.size);
    for (const { file, stats } of present) {
      const most = file.includes(".tfstate") ? "bytesOfState" : "bytesOfOne";
      const size = Math.min(stats.size, MOST_READ_OF_CLOSED[most]);
      room -= size;
      if (room < 0) break;
      const stamp = changeStamp(stats);
      if (this.stamps.get(file) === stamp) continue;
      this.stamps.set(file, stamp);
      const name = shortPath(file, { ...this.place, cwd: within(file, root) ? root : cwd });
      this.add(file, valuesOfFile(startOfText(file, size), name));
    }
  }

  private add(source: string, values: ClosedValue[]): void {
    const held = this.held.get(source) ?? new Map<string, ClosedValue>();
    this.held.set(source, held);
    for (const one of values) {
      const key = `${one.isSurelySecret} ${one.value}`;
      if (!held.has(key)) held.set(key, one);
    }
    this.index?.add(values);
  }
}

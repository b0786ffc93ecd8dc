import { isDeepStrictEqual as equal } from "node:util";
import { asList, asRecord, isRecord } from "../../shared/narrow.ts";
import { regions, type Side, type Versions } from "./lines.ts";

/** Merges parsed JSON or YAML: maps by key, lists by entry. `side` wins each conflict, and each is named. */
export function mergeValues(
  versions: Versions<unknown>,
  side: Side,
): { value: unknown; conflicts: string[] } {
  const conflicts: string[] = [];

  function merge(at: string, { base, mine, theirs }: Versions<unknown>): unknown {
    if (equal(base, theirs) || equal(mine, theirs)) return mine;
    if (equal(base, mine)) return theirs;
    // A side that dropped a whole map or list dropped only the entries that it knew of.
    if (isRecord(mine ?? {}) && isRecord(theirs ?? {})) return mergeMaps(at, base, mine, theirs);
    if (Array.isArray(mine ?? []) && Array.isArray(theirs ?? [])) {
      const list = (value: unknown) => asList(value).map((entry) => JSON.stringify(entry));
      const merged = regions({ base: list(base), mine: list(mine), theirs: list(theirs) });
      return merged
        .flatMap((region) => (Array.isArray(region) ? region : mergeEntries(at, region)))
        .map(parse);
    }
    conflicts.push(at);
    return { mine, theirs }[side];
  }

  function mergeMaps(at: string, ...maps: unknown[]): unknown {
    const [base, mine, theirs] = maps.map((map) => new Map(Object.entries(asRecord(map))));
    const keys = new Set([...(mine?.keys() ?? []), ...(theirs?.keys() ?? [])]);
    const entries = [...keys].map((key) => {
      const inner = { base: base?.get(key), mine: mine?.get(key), theirs: theirs?.get(key) };
      return [key, merge(at ? `${at}.${key}` : key, inner)];
    });
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }

  function mergeEntries(at: string, region: Versions<string[]>): string[] {
    const { base, mine, theirs } = region;
    const changedByBoth = base.some(
      (entry) => isRecord(parse(entry)) && !mine.includes(entry) && !theirs.includes(entry),
    );
    const onlyDrops = (entries: string[]) => entries.every((entry) => base.includes(entry));
    // A guard's pattern stands alone, so one that the user changed can stay when the template drops it.
    const agree = onlyDrops(theirs) && (onlyDrops(mine) || at === "bashToolPatterns");
    if (!changedByBoth || agree) {
      const added = theirs.filter((entry) => !base.includes(entry) && !mine.includes(entry));
      // The user's entries go last: in rules, a later `!` exception overrides an earlier path.
      return [...added, ...mine.filter((entry) => theirs.includes(entry) || !base.includes(entry))];
    }
    if (mine.length !== base.length || theirs.length !== base.length) {
      conflicts.push(at);
      return region[side];
    }
    return base.map((entry, index) =>
      JSON.stringify(
        merge(`${at}[]`, {
          base: parse(entry),
          mine: parse(mine[index]),
          theirs: parse(theirs[index]),
        }),
      ),
    );
  }

  return { value: merge("", versions), conflicts };
}

const parse = (json = "null"): unknown => JSON.parse(json);

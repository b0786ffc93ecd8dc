// What the user has said yes to for a session. It is kept in memory, so no file that the model writes can add to it.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Allowed } from "../../guard/rules/activity.ts";
import { pathLists, type Rules } from "../../guard/rules/rules-format.ts";

class Allowances implements Allowed {
  readonly harms = new Set<string>();
  /** Those that were allowed when a child asked. Only these hold for the other children. */
  readonly childrensHarms = new Set<string>();
  /** Globs, as in the rules. A change makes a new list, since compiled globs are cached by their list. */
  paths: string[] = [];
  /** As the user gave them. */
  readonly typed: string[] = [];
  private last: { from: Rules; paths: string[]; lifted: Rules } | undefined;

  /** The rules, with an exception for each allowed path. */
  lift(rules: Rules): Rules {
    const { paths, last } = this;
    if (paths.length === 0) return rules;
    if (last?.from === rules && last.paths === paths) return last.lifted;
    const exceptions = paths.map((glob) => `!${glob}`);
    const lists = pathLists((key) =>
      key === "disposablePaths" ? rules[key] : [...rules[key], ...exceptions],
    );
    this.last = { from: rules, paths, lifted: { ...rules, ...lists } };
    return this.last.lifted;
  }
}

// On the process, so that they outlast /reload, and so that the project's guard and the personal one agree.
const acrossReloads = globalThis as { harnessAllowances?: { session: string; given: Allowances } };

export function allowancesOf({ sessionManager }: ExtensionContext): Allowances {
  const session = sessionManager.getSessionId();
  if (acrossReloads.harnessAllowances?.session !== session) {
    acrossReloads.harnessAllowances = { session, given: new Allowances() };
  }
  return acrossReloads.harnessAllowances.given;
}

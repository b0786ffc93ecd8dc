// Gives out the names of one kind of imported thing, each once.
import { originOf } from "./copy.ts";
import type { Originals } from "./originals.ts";

export class Names {
  private readonly given = new Set<string>();
  /** By original, the names of the copies that an earlier import made. They may hold edits, so they keep their names. */
  private readonly copies = new Map<string, string>();
  private readonly isTaken: (name: string) => boolean;

  /** `place` is where copies go, with `*` for the name. */
  constructor(originals: Originals, place: string, isTaken: (name: string) => boolean) {
    this.isTaken = isTaken;
    const [before = "", after = ""] = place.split("*");
    for (const entry of originals.disk.visible(before)) {
      const file = after.startsWith("/") ? entry + after : entry;
      const from = file.endsWith(after) && originOf(originals.text(file));
      if (from && originals.has(from))
        this.copies.set(from, file.slice(before.length, -after.length));
    }
  }

  /** The name of the copy that an earlier import made of this original. */
  earlier(from: string): string | undefined {
    return this.copies.get(from);
  }

  /** The name itself if it is free, else with a prefix, and then a number. */
  claim(from: string, name: string): string {
    const earlier = this.earlier(from);
    const isFree = (one: string) =>
      !this.isTaken(one) &&
      !this.given.has(one) &&
      (one === earlier || ![...this.copies.values()].includes(one));
    const isSame = [earlier, earlier?.replace(/-\d+$/, "")].includes(prefixed(from, name));
    let free = earlier && isSame ? earlier : name;
    for (let number = 1; !isFree(free); number++)
      free = `${prefixed(from, name)}${number > 1 ? `-${number}` : ""}`;
    this.given.add(free);
    return free;
  }
}

function prefixed(from: string, name: string): string {
  if (from.startsWith(".cursor/")) return `cursor-${name}`;
  return `${from.startsWith(".github/") ? "copilot" : "claude"}-${name}`;
}

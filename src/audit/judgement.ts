import { type InstalledPi, isNewer } from "../pi/package.ts";
import { TESTED_PI } from "../pi/version.ts";
import type { Files, Unread } from "../shared/input/files.ts";
import type { Flaw } from "../shared/input/syntax.ts";
import { type FindingCode, GRAVEST_FIRST, type Status } from "./codes.ts";
import { type Fault, type Finding, isPartial } from "./finding.ts";

/** What reading makes of one file. */
export type Judgement = Pick<
  Finding,
  "status" | "code" | "reason" | "line" | "next" | "fix" | "also"
>;

const notBuilt =
  (status: Status) =>
  (code: FindingCode, reason: string, next: string, line?: number): Judgement => ({
    status,
    code,
    reason,
    next,
    line,
  });

export const built = (reason: string): Judgement => ({ status: "built", reason });
export const design = notBuilt("design");
export const broken = notBuilt("broken");
export const missing = notBuilt("missing");
export const stray = notBuilt("stray");
export const unknown = notBuilt("unknown");

const MOST_FAULTS = 30;

/** One judgement that holds all of a file's faults. What keeps it from loading comes first, and then by status. */
export function allOf(found: (Judgement | undefined)[]): Judgement | undefined {
  const rank = (one: Fault) => GRAVEST_FIRST.indexOf(one.status) + (isPartial(one) ? 0.5 : 0);
  const [first, ...rest] = found
    .flatMap((one): Judgement[] =>
      one && one.status !== "built" ? [one, ...(one.also ?? [])] : [],
    )
    .toSorted((a, b) => rank(a) - rank(b));
  const also = rest
    .slice(0, MOST_FAULTS)
    .map(({ status, code, reason, line, next }) => ({ status, code, reason, line, next }));
  if (!first) return undefined;
  const { status, code, reason, line, next, fix } = first;
  return { status, code, reason, line, next, fix, also: also.length > 0 ? also : undefined };
}

/** For a fault that depends on this release's knowledge of Pi's API, which a newer Pi may have changed. */
export function unlessNewer(fault: Judgement, pi?: InstalledPi): Judgement {
  if (!isNewer(pi) || fault.status !== "broken") return fault;
  const reason = `${fault.reason} That holds for Pi ${TESTED_PI.newest}, and yours is ${pi.version}.`;
  return { ...fault, status: "unknown", reason, fix: undefined };
}

const sentence = (text: string): string => text.trim().replace(/[^.?!]$/, "$&.");

export const unparsable = ({ message, line }: Flaw): Judgement =>
  broken("syntax", sentence(message), "Fix the syntax there.", line);

/** What the runtime's own parser found wrong. */
export const refused = (
  { reason, fix }: { reason: string; fix?: string },
  line?: number,
): Judgement => broken("invalid-value", sentence(reason), fix ?? "Correct it.", line);

const UNREAD: Record<Unread, Judgement> = {
  absent: missing("missing-file", "It is not there.", "Restore it."),
  dangling: broken(
    "unreadable",
    "It is a link that leads to nothing.",
    "Put back what it led to, or point it at a file.",
  ),
  folder: broken("unreadable", "It is a folder.", "Put a file in its place."),
  special: broken(
    "unreadable",
    "It is a pipe or a device, not a file.",
    "Put a file in its place.",
  ),
  binary: broken("unreadable", "It is not UTF-8 text.", "Save it as UTF-8."),
  forbidden: broken("unreadable", "It cannot be read.", "Check its permissions."),
  large: unknown(
    "too-large",
    "It is too large for audit to read.",
    "Check that it is the right file.",
  ),
};

export const unreadable = (files: Files, file: string): Judgement =>
  UNREAD[files.whyUnread(file) ?? "absent"];

/** The first line that holds the text anywhere, also inside a longer word. Comments do not count. */
export function lineWith(text: string, wanted: string): number | undefined {
  return (
    text
      .split("\n")
      .findIndex((line) => line.includes(wanted) && !line.trimStart().startsWith("#")) + 1 ||
    undefined
  );
}

const MARK = /(?<![`"'])TODO\(harness\):?(.*)|["']TODO\(harness\):(.*)/i;

/** Finds a `TODO(harness)` placeholder. One inside backticks is only a mention, and does not count. */
export function placeholderIn(text: string, firstLine = 1): Judgement | undefined {
  const found = MARK.exec(text);
  if (!found) return undefined;
  const [wish = ""] = (found[1] ?? found[2] ?? "")
    .replace(/-->|\s+/g, " ")
    .trim()
    .split(/(?<=\.) /);
  const next = wish
    ? sentence(wish.replace(/,$/, "").replace(/^./, (letter) => letter.toUpperCase()))
    : "Fill it in.";
  return design(
    "placeholder",
    "It still has a placeholder.",
    next,
    firstLine + text.slice(0, found.index).split("\n").length - 1,
  );
}

const UNFINISHED = "(?:design |rough )?(?:sketch|stub|skeleton|placeholder|pseudo-?code)";
const SAYS_SKETCH = new RegExp(
  [
    `\\bthis(?: file| extension| module| gate)? is (?:only |just |still )?(?:an? )?${UNFINISHED}(?=\\s*(?:$|[.,:;(—–-]|of\\b|only\\b|and\\b|for now))`,
    `^[\\s*/#>(\\[]*(?:status:\\W*(?:design|${UNFINISHED})\\b|(?:design|${UNFINISHED}) only\\b)`,
    `^[\\s*/#>(\\[]*(?:[\\w.-]+ ?[:—–-] )?(?:an? )?(?:design |rough )?sketch(?=\\s*(?:$|[.,:;()\\]—–-]))`,
    `[(\\[](?:design |rough )?sketch[)\\]]`,
  ].join("|"),
  "im",
);

/** Text that calls its own file a sketch. */
export function admission(text: string, firstLine = 1): Judgement | undefined {
  const index = text.split("\n").findIndex((line) => SAYS_SKETCH.test(line.slice(0, 300)));
  return index < 0
    ? undefined
    : design(
        "sketch",
        "It says that it is a sketch.",
        "Finish it, then remove that note.",
        firstLine + index,
      );
}

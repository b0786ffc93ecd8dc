// Holds what a call would do against the rules.
import { type Activity, changesAnything, type Effect, isChange, type Place, UNKNOWN } from "./activity.ts";
import { withDeadline } from "./deadline.ts";
import { child, isFolder, lstat, real, realParent, resolve, within } from "./disk.ts";
import { expandGlob, quote } from "./glob.ts";
import { candidatesInside, isTemporary, matchPath, shortPath } from "./paths.ts";
import type { Rules } from "./rules.ts";
import { activityOf, type ToolCall } from "./tools.ts";

export interface Verdict {
  decision: "allow" | "ask" | "block";
  /** A clause that names the rule, such as "it would delete stash.db (noDeletePaths: stash.db)". */
  reason: string;
  activity: Activity;
  /** It asks about nothing but unguarded folders, so a yes is no consent to losing a guarded file. */
  onlySweeps: boolean;
}

interface Finding {
  decision: "ask" | "block";
  reason: string;
  sweep?: boolean;
}

const HARNESS = ["./.pi/", "~/.pi/"];
const HARNESS_OPEN = ["./.pi/prompts/", "./.pi/skills/", "./.pi/agents/expertise/"];
const DATABASE = /\.(db|sqlite3?|duckdb)(-\w+)?$/i;
const DISK_DEVICE = /^\/dev\/(sd|hd|vd|xvd|nvme|mmcblk|r?disk)/;
const VERBS = {
  list: "list",
  search: "show lines of",
  read: "read",
  update: "change",
  write: "change",
  replace: "overwrite",
  delete: "delete",
};

export function judgeCommand(command: string, rules: Rules, place: Place): Verdict {
  return judgeCall({ toolName: "bash", input: { command } }, rules, place);
}

export function judgeCall(call: ToolCall, rules: Rules, place: Place): Verdict {
  const activity = activityOf(call, place, [rules.noDeletePaths, rules.readOnlyPaths, rules.zeroAccessPaths, HARNESS]);
  const findings: Finding[] = [];
  if (rules.problem && changesAnything(activity)) {
    findings.push({ decision: "block", reason: `nothing may change until its rules are fixed. ${rules.problem}` });
  }
  const failure = withDeadline(() => {
    for (const finding of findingsOf(activity, rules, place)) {
      findings.push(finding);
      if (finding.decision === "block") break;
    }
  });
  for (const reason of [...activity.doubts, ...(failure ? [failure] : [])]) findings.push({ decision: "ask", reason });

  const block = findings.find(({ decision }) => decision === "block");
  // A yes covers the whole call, so the question gives every kind of reason, with the gravest first.
  const asks = [...new Set(findings.toSorted((a, b) => +!!a.sweep - +!!b.sweep).map(({ reason }) => reason))];
  const more = asks.length > 3 ? `; and ${asks.length - 3} more` : "";
  return {
    decision: block ? "block" : asks.length > 0 ? "ask" : "allow",
    reason: block?.reason ?? (asks.slice(0, 3).join("; ") + more || "no rule stands against it"),
    activity,
    onlySweeps: findings.every(({ sweep }) => sweep),
  };
}

/** The first path that these effects would touch among those that the globs cover, with the glob. */
export function firstCovered(
  globs: string[],
  effects: Effect[],
  place: Place,
): { file: string; glob: string } | undefined {
  for (const effect of effects) {
    for (const file of reached(globs, effect, formsOf(effect, place), place)) {
      const glob = matchPath(globs, file, place);
      if (glob) return { file, glob };
    }
  }
}

function* findingsOf({ effects, texts }: Activity, rules: Rules, place: Place): Generator<Finding> {
  for (const effect of effects) {
    const finding = judgeEffect(effect, rules, place);
    if (finding) yield effect.maybe ? { ...finding, decision: "ask" } : finding;
  }
  for (const { regex, anyCase, reason, ask, onlySql } of rules.bashToolPatterns) {
    const matches = texts.some(({ kind, text }) =>
      kind === "sql" ? anyCase.test(text) : !onlySql && regex.test(text),
    );
    if (matches) yield { decision: ask ? "ask" : "block", reason: `${reason} (bashToolPatterns)` };
  }
}

function judgeEffect(effect: Effect, rules: Rules, place: Place): Finding | undefined {
  const { action } = effect;
  const forms = formsOf(effect, place);
  const target = forms.at(-1) ?? "";
  const unknown = effect.path.includes(UNKNOWN);
  const would = (file: string) => {
    const name = shortPath(file, place).replaceAll(UNKNOWN, "…");
    return `it ${effect.maybe || unknown ? "may" : "would"} ${VERBS[action]} ${name}`;
  };
  const covered = (globs: string[]) => {
    for (const file of reached(globs, effect, forms, place)) {
      if (matchPath(globs, file, place) && (effect.reveals?.(file) ?? true)) return file;
    }
  };
  const against = (key: "zeroAccessPaths" | "readOnlyPaths" | "noDeletePaths", advice = ""): Finding | undefined => {
    const file = covered(rules[key]);
    if (!file) return;
    const decision = unknown && !forms.includes(file) ? "ask" : "block";
    return { decision, reason: `${would(file)} (${key}: ${matchPath(rules[key], file, place)})${advice}` };
  };

  if (action === "list") return isFolder(target) ? against("zeroAccessPaths") : undefined;
  if (action === "search") return against("zeroAccessPaths", ". Search again with that file excluded");
  if (!isChange(effect)) return against("zeroAccessPaths");
  if (DISK_DEVICE.test(target)) return { decision: "block", reason: `${would(target)}, which is a disk` };
  if (action === "delete" && within(place.home, target)) {
    return { decision: "block", reason: `${would(target)} (the home folder is always guarded)` };
  }

  const harness = covered(HARNESS);
  const overwrites = action === "replace" && (unknown || (lstat(target)?.isFile() ?? false));
  const corrupts = action === "write" && DATABASE.test(target);
  const destroys = action === "delete" || (!harness && (overwrites || corrupts));
  const ruled = (destroys && against("noDeletePaths")) || against("readOnlyPaths") || against("zeroAccessPaths");
  if (ruled) return ruled;
  if (harness && action === "delete")
    return { decision: "block", reason: `${would(harness)} (.pi/ is always guarded)` };
  if (harness && !matchPath(HARNESS_OPEN, target, place)) {
    return { decision: "ask", reason: `${would(harness)}, which is part of the harness` };
  }

  if (action !== "delete" || !(unknown || effect.sweeping)) return;
  // Of a path with an unknown part, only what comes before that part counts.
  const [known = ""] = unknown ? effect.path.split(UNKNOWN) : [target];
  if (known && (matchPath(rules.disposablePaths, known, place) || isTemporary(real(known), place))) return;
  if (unknown) return { decision: "ask", reason: "what it would delete is known only once it runs" };
  const all = isFolder(target) ? " and all that is in it" : "";
  return { decision: "ask", reason: `${would(target)}${all} (not in disposablePaths)`, sweep: true };
}

/** The path as it was written, and where it leads. An unknown folder is taken to be the working one. */
function formsOf({ action, path }: Effect, { cwd }: Place): string[] {
  const file = path.startsWith(UNKNOWN) ? child(cwd, path.replace(`${UNKNOWN}/`, "")) : path;
  const plain = resolve(file);
  if (path.includes(UNKNOWN)) return [plain.replace(/\/?$/, "")];
  return [...new Set([plain, realParent(plain), ...(action === "delete" && !file.endsWith("/") ? [] : [real(plain)])])];
}

/** The paths that an effect reaches: its own, what is inside a folder, and what an unknown part may stand for. */
function* reached(globs: string[], { action, path }: Effect, forms: string[], place: Place): Generator<string> {
  const target = forms.at(-1) ?? "";
  yield* forms;
  if (path.includes(UNKNOWN)) {
    if (action === "replace") yield* expandGlob(quote(target).replaceAll(UNKNOWN, "*"), place.cwd, true);
  } else if ((action === "delete" || action === "search") && lstat(target)?.isDirectory()) {
    yield* candidatesInside(globs, target, place);
  }
}

// Checks what a call would do against the rules.

import {
  child,
  isFolder,
  lstat,
  real,
  realButLast,
  resolve,
  walk,
  within,
} from "../../shared/disk.ts";
import {
  type Activity,
  type Allowed,
  changesAnything,
  type Effect,
  isChange,
  type Place,
  UNKNOWN,
} from "../rules/activity.ts";
import { FOLLOW_RULE, LEAVE_TO_USER, WRITE_PLAINLY } from "../rules/advice.ts";
import { expandGlob, quote } from "../rules/glob.ts";
import { isTemporary, matchPath, namedInside, shortPath } from "../rules/paths.ts";
import type { Rules } from "../rules/rules-format.ts";
import { withCheckpointsClosed } from "../rules/state-folder.ts";
import { trackingOf } from "../rules/tracked.ts";
import { scriptClause } from "../scripts/named-scripts.ts";
import { isRoutine, markScriptOutput } from "../scripts/script-output.ts";
import { checkDeadline, withDeadline } from "../shell/deadline.ts";
import { Shell } from "../shell/shell.ts";
import { frozenFile } from "./add-only.ts";
import { isMadeFromExample } from "./examples.ts";
import { patternMatches } from "./patterns.ts";
import { followCall, type ToolCall } from "./tools.ts";

export interface Ruling {
  decision: "allow" | "ask" | "block";
  /** A clause that names the rule, such as "it would delete stash.db (noDeletePaths: stash.db)". */
  reason: string;
  /** What to do instead, if there is a right way. It is also the last sentence of `reason`. */
  advice?: string;
  activity: Activity;
  /** A yes to this question may cost a guarded file. False if it asks only about folders that seem to hold none. */
  consentsToLoss: boolean;
  /** A key for each reason to stop the call. The same harm has the same key, however the command is written. */
  harms: string[];
  /** The first reason that would have stopped the call, if the user had not allowed it. */
  excused?: { decision: "ask" | "block"; reason: string };
}

interface Finding {
  decision: "ask" | "block";
  reason: string;
  advice?: string;
  sweep?: boolean;
  /** Identifies the harm, however the command is written. Absent: an approval covers only the identical call. */
  harm?: string;
  /** The path that the call acts on, where allowing that path lifts the finding. */
  target?: string;
}

const NOTHING_ALLOWED: Allowed = { harms: new Set(), paths: [] };

const DATABASE = /\.(db|sqlite3?|duckdb)(-\w+)?$/i;
const DISK_DEVICE = /^\/dev\/(sd|hd|vd|xvd|nvme|mmcblk|r?disk)/;
/** In the reason that a team gave its own pattern, such as "use pnpm". */
const NAMES_ANOTHER_WAY = /\b(instead|prefer)\b|(^|[.,:;-] )(use|run|try) /i;
const ACTION_WORDS = {
  list: "list",
  search: "show lines of",
  read: "read",
  update: "change",
  write: "change",
  replace: "overwrite",
  delete: "delete",
};

export function judgeCommand(
  command: string,
  rules: Rules,
  place: Place,
  allowed?: Allowed,
): Ruling {
  const [toolName = ""] = [...place.host.tools].find(([, kind]) => kind === "bash") ?? [];
  return judgeCall({ toolName, input: { command } }, rules, place, allowed);
}

export function judgeCall(
  call: ToolCall,
  given: Rules,
  place: Place,
  allowed = NOTHING_ALLOWED,
): Ruling {
  const rules = withCheckpointsClosed(given, place);
  const shell = new Shell(place, [
    rules.noDeletePaths,
    rules.readOnlyPaths,
    rules.addOnlyPaths,
    rules.zeroAccessPaths,
    place.host.protectedPaths,
  ]);
  shell.scripts = { names: [], followed: new Set(), closed: rules.zeroAccessPaths };
  const { activity } = shell;
  const findings: Finding[] = [];
  const excused: Finding[] = [];
  const harmOf = ({ decision, reason, harm }: Finding) =>
    `${decision} ${harm ?? `${reason} ${JSON.stringify(call)}`}`;
  const note = (finding: Finding) => {
    if (finding.sweep && allowed.ownFolders?.includes(finding.target ?? "")) return;
    const isOpen = finding.target && matchPath(allowed.paths, finding.target, place);
    (isOpen || allowed.harms.has(harmOf(finding)) ? excused : findings).push(finding);
  };
  const judge = () => {
    try {
      followCall(call, shell, rules.proseTools);
      markScriptOutput(activity.effects, rules.disposablePaths, place);
    } finally {
      // What was seen before a failure still counts.
      for (const finding of findingsOf(activity, rules, place)) {
        note(finding);
        if (findings.at(-1)?.decision === "block") break;
      }
    }
  };
  const failure = withDeadline(judge);
  if (failure) activity.doubts.push(failure);
  for (const reason of activity.doubts) note({ decision: "ask", reason, advice: WRITE_PLAINLY });
  if (activity.undoes) note({ decision: "ask", reason: "undo and its checkpoints are the user's" });
  if (call.destructive) {
    const reason = `the tool ${call.toolName} declares itself destructive`;
    note({ decision: "ask", reason, harm: `tool ${call.toolName}`, sweep: true });
  }
  if (rules.problem && changesAnything(activity)) {
    findings.unshift({
      decision: "block",
      reason: `nothing may change until its rules are fixed. ${rules.problem.replace(/\.$/, "")}`,
      advice: LEAVE_TO_USER,
    });
  }

  const block = findings.find(({ decision }) => decision === "block");
  // A yes covers the whole call, so the question gives every kind of reason, with the gravest first.
  const asks = [
    ...new Set(findings.toSorted((a, b) => +!!a.sweep - +!!b.sweep).map(({ reason }) => reason)),
  ];
  const more = asks.length > 3 ? `; and ${asks.length - 3} more` : "";
  const reason =
    block?.reason ?? (asks.slice(0, 3).join("; ") + more || "no rule stands against it");
  // Advice on one harm must not read as leave for another.
  const advice = (block ?? findings.find((one) => !one.advice) ?? findings[0])?.advice;
  return {
    decision: block ? "block" : asks.length > 0 ? "ask" : "allow",
    reason: advice ? `${reason}. ${advice}` : reason,
    advice,
    activity,
    consentsToLoss: [...findings, ...excused].some(({ sweep }) => !sweep),
    harms: findings.map(harmOf),
    excused: excused[0] && { decision: excused[0].decision, reason: excused[0].reason },
  };
}

/** The first path that these effects would touch among those that the globs cover, with the glob. */
export function firstCovered(
  globs: string[],
  effects: Effect[],
  place: Place,
): { file: string; glob: string } | undefined {
  for (const effect of effects) {
    for (const file of reachOf(effect, formsOf(effect, place), place)(globs)) {
      const glob = matchPath(globs, file, place);
      if (glob) return { file, glob };
    }
  }
}

function* findingsOf(
  { effects, harms, texts }: Activity,
  rules: Rules,
  place: Place,
): Generator<Finding> {
  // A block ends the judging, and this one needs no look inside a folder.
  const takesHome = effects.find(
    ({ action, path }) => action === "delete" && within(place.home, path),
  );
  for (const effect of withoutRepeats(takesHome ? [takesHome, ...effects] : effects)) {
    checkDeadline();
    const forms = formsOf(effect, place);
    const isClosed = forms.some((form) => matchPath(rules.zeroAccessPaths, form, place));
    const isOpen = isClosed && isMadeFromExample(effect, effects, place);
    const inForce = isOpen ? { ...rules, zeroAccessPaths: [] } : rules;
    const finding = judgeEffect(effect, forms, inForce, place);
    if (finding) yield aboutEffect(finding, effect, forms.at(-1) ?? "", place);
  }
  for (const { group, reason, advice, key, script } of harms) {
    if (![...rules.askBefore, ...rules.habits].includes(group)) continue;
    // Approving a remote harm does not approve the loss of a guarded local file.
    const sweep = group !== "git" && group !== "databases";
    const harm = key.includes(UNKNOWN) ? undefined : key;
    yield {
      decision: "ask",
      reason: `${reason} (askBefore: ${group})${scriptClause(script)}`,
      advice,
      harm,
      sweep,
    };
  }
  for (const match of patternMatches(rules.bashToolPatterns, texts)) {
    const { regex, reason, ask, onlyTyped, kind, text, script } = match;
    yield {
      decision: ask ? "ask" : "block",
      reason: `${reason} (bashToolPatterns)${scriptClause(script)}`,
      advice: onlyTyped || NAMES_ANOTHER_WAY.test(reason) ? FOLLOW_RULE : undefined,
      harm: `${regex.source} ${kind === "command" ? operandsOf(text) : text}`,
    };
  }
}

/** A script often reads, lists or searches one path many times. Those are judged as one. */
function withoutRepeats(effects: Effect[]): Effect[] {
  const distinct = new Map<string | Effect, Effect>();
  for (const effect of effects) {
    const key = isChange(effect) ? effect : `${effect.action} ${effect.maybe} ${effect.path}`;
    const earlier = distinct.get(key);
    const reveals = (file: string) => [earlier, effect].some((one) => one?.reveals?.(file) ?? true);
    distinct.set(key, earlier ? { ...effect, reveals } : effect);
  }
  return [...distinct.values()];
}

/** What a command is aimed at: its words, less its options, its redirections and the rest of a pipe. */
function operandsOf(command: string): string {
  const [own = ""] = command.split(/ (?:\||[<>&]+) /);
  return own.replace(/ -\S*/g, "");
}

function aboutEffect(finding: Finding, effect: Effect, target: string, place: Place): Finding {
  const decision = effect.maybe ? "ask" : finding.decision;
  const reason = finding.reason + scriptClause(effect.script);
  if (target.includes(UNKNOWN)) return { ...finding, decision, reason };
  const isAlwaysGuarded = DISK_DEVICE.test(target) || within(place.home, target);
  const harm = `${effect.action} ${target} ${/\(\w+: .*/.exec(finding.reason)?.[0] ?? ""}`;
  return { ...finding, decision, reason, harm, target: isAlwaysGuarded ? undefined : target };
}

function judgeEffect(
  effect: Effect,
  forms: string[],
  rules: Rules,
  place: Place,
): Finding | undefined {
  const { action } = effect;
  const target = forms.at(-1) ?? "";
  const unknown = effect.path.includes(UNKNOWN);
  const [known = ""] = unknown ? effect.path.split(UNKNOWN) : [target];
  const would = (file: string) => {
    const name = shortPath(file, place).replaceAll(UNKNOWN, "…");
    const creates = isChange(effect) && action !== "delete" && !unknown && !lstat(file);
    const verb = creates ? "create" : ACTION_WORDS[action];
    return `it ${effect.maybe || unknown ? "may" : "would"} ${verb} ${name}`;
  };
  const reached = reachOf(effect, forms, place);
  const covered = (globs: string[]) => {
    for (const file of reached(globs)) {
      if (matchPath(globs, file, place) && (effect.reveals?.(file) ?? true)) return file;
    }
  };
  const against = (
    key: "zeroAccessPaths" | "readOnlyPaths" | "noDeletePaths",
    advice?: string,
  ): Finding | undefined => {
    const file = covered(rules[key]);
    if (!file) return;
    // With an unknown part in the path, only a guarded folder above it makes the harm certain.
    const decision = unknown && !matchPath(rules[key], known, place) ? "ask" : "block";
    return {
      decision,
      reason: `${would(file)} (${key}: ${matchPath(rules[key], file, place)})`,
      advice,
    };
  };

  if (action === "list") return isFolder(target) ? against("zeroAccessPaths") : undefined;
  if (action === "search")
    return against("zeroAccessPaths", "Search again with that file excluded");
  if (!isChange(effect)) return against("zeroAccessPaths");
  // Python leaves these in guarded folders too, and makes them again.
  if (action === "delete" && target.endsWith("/__pycache__")) return;
  if (DISK_DEVICE.test(target))
    return { decision: "block", reason: `${would(target)}, which is a disk` };
  if (action === "delete" && within(place.home, target)) {
    return { decision: "block", reason: `${would(target)} (the home folder is always guarded)` };
  }

  const harness = covered(place.host.protectedPaths);
  const overwrites = action === "replace" && (unknown || (lstat(target)?.isFile() ?? false));
  const corrupts = action === "write" && DATABASE.test(target);
  const destroys = action === "delete" || (!harness && (overwrites || corrupts));
  const isIncidental = formatsIncidentally(effect, rules, place);
  const ruled =
    (destroys && against("noDeletePaths")) ||
    (!isIncidental && !effect.rebuilt && against("readOnlyPaths")) ||
    against("zeroAccessPaths");
  if (ruled) return ruled;
  const frozen = !isIncidental && frozenFile(effect, target, rules.addOnlyPaths, place);
  if (frozen)
    return {
      decision: frozen.decision,
      reason: would(frozen.file) + frozen.why,
      advice: frozen.advice,
    };
  if (harness && action === "delete")
    return {
      decision: "block",
      reason: `${would(harness)} (${place.host.protectedName} is always guarded)`,
    };
  if (harness && !matchPath(place.host.editablePaths, target, place)) {
    return { decision: "ask", reason: `${would(harness)}, which is part of the harness` };
  }

  if (action !== "delete" || !(unknown || effect.sweeping)) return;
  const isDisposable = known && matchPath(rules.disposablePaths, known, place);
  // A build may clear its output, though that is committed.
  const isSource =
    isDisposable && !effect.script && trackingOf(known.replace(/\/$/, "")) === "tracked";
  if (known && ((isDisposable && !isSource) || isTemporary(real(known), place))) return;
  if (unknown && isRoutine(effect)) return;
  if (unknown)
    return {
      decision: "ask",
      reason: "what it would delete is known only once it runs",
      advice: WRITE_PLAINLY,
    };
  const all = isFolder(target) ? " and all that is in it" : "";
  return {
    decision: "ask",
    reason: `${would(target)}${all} (${isSource ? "git tracks it, so it is not disposable" : "not in disposablePaths"})`,
    sweep: true,
  };
}

/** `gofmt -w *.go` takes in guarded files just as `gofmt -w .` does. It is not aimed at them. */
function formatsIncidentally({ formatted = [] }: Effect, rules: Rules, place: Place): boolean {
  const isGuarded = (file: string) =>
    [rules.readOnlyPaths, rules.addOnlyPaths].some((globs) => matchPath(globs, file, place));
  return formatted.some((file) => lstat(file) && !isGuarded(real(file)));
}

/** The path as it was written, and where it leads. An unknown folder is taken to be the working one. */
function formsOf({ action, path }: Effect, { cwd }: Place): string[] {
  const file = path.startsWith(UNKNOWN) ? child(cwd, path.replace(`${UNKNOWN}/`, "")) : path;
  const plain = resolve(file);
  if (path.includes(UNKNOWN)) return [plain.replace(/\/?$/, "")];
  const own = realButLast(plain);
  const followsLink = (action !== "delete" || file.endsWith("/")) && lstat(own)?.isSymbolicLink();
  return [...new Set([plain, own, followsLink ? real(own) : own])];
}

/** The paths that an effect reaches: its own, what is inside a folder, and what an unknown part may stand for. */
function reachOf(
  { action, path, maybe }: Effect,
  forms: string[],
  place: Place,
): (globs: string[]) => Iterable<string> {
  const target = forms.at(-1) ?? "";
  if (path.includes(UNKNOWN)) {
    const guesses =
      action === "replace"
        ? expandGlob(quote(target).replaceAll(UNKNOWN, "*"), place.cwd, true)
        : [];
    return () => [...forms, ...guesses];
  }
  if ((action !== "delete" && action !== "search") || !lstat(target)?.isDirectory())
    return () => forms;
  let inside: string[] | undefined;
  return function* (globs) {
    yield* forms;
    const named = namedInside(globs, target, place);
    // A guessed effect, such as that of `git clean`, reaches the working tree and not `.git`.
    yield* named.filter((file) => !(maybe && /\/\.git(\/|$)/.test(file)));
    // What a search finds in any other closed file is taken out of its result.
    if (action === "search") {
      const closedFolders = named.filter((one) => isFolder(one) && matchPath(globs, one, place));
      return yield* walk(closedFolders).found.keys();
    }
    inside ??= [...walk([target]).found.keys()];
    yield* inside.filter((file) => !(maybe && file.endsWith("/.git")));
  };
}

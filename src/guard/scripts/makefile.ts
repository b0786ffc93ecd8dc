// Reads a Makefile, with what it includes, into variables and rules.
// Detection uses it too, so it must not import the shell: that would load the whole engine at `init`.

import { attempt, lstat, resolve } from "../../shared/disk.ts";
import { UNKNOWN } from "../rules/activity.ts";
import { expandGlob } from "../rules/glob.ts";
import {
  expandMake,
  type MakeScope,
  makeLiteral,
  makeWords,
  patternStem,
  splitOutsideBrackets,
  withValues,
} from "./make-variables.ts";

export interface MakeRule {
  prerequisites: string[];
  recipe: string[];
  /** What `%` stands for, in a rule with a pattern. */
  stem?: string;
}

/** What make is started with. */
export interface MakeStart {
  folder: string;
  files: string[];
  goals: string[];
  overrides: Record<string, string>;
}

/** What make reads from outside. */
export interface MakeInputs {
  /** The same array for as long as the file is unchanged. */
  lines(file: string): string[] | undefined;
  environment(name: string): string | undefined;
}

const MAKE_ASSIGNMENT =
  /^(?:(?:export|private)\s+)?(?:override\s+)?(?:export\s+)?([^\s:=#]+?)\s*(:{1,3}=|[?+!]?=)\s*(.*)/s;
const MAKE_CONDITION = /^(else\s*)?(?:if(n?)(eq|def)\b\s*(.*))?$/s;
const MAKE_DEFAULTS = { MAKE: "make", RM: "rm -f", CC: "cc", CXX: "c++", AR: "ar", SHELL: "sh" };
const MOST_INCLUDES = 100;

/** A line that ends in a backslash goes on in the next. */
export const splitMakeLines = (text: string): string[] => text.split(/(?<!\\)\n/);

export class Makefile {
  readonly rules = new Map<string, MakeRule[]>();
  /** Variables that hold for one target and its prerequisites. */
  private readonly targetVariables = new Map<string, Map<string, string>>();
  firstTarget: string | undefined;
  private readonly variables = new Map<string, string>();
  readonly start: MakeStart;
  private readonly inputs: MakeInputs;
  private readonly scopeWhileReading: MakeScope;
  private readonly included: string[] = [];
  /** Each says whether something that the reading relied on is still so. */
  private readonly checks = new Map<string, (inputs: MakeInputs) => boolean>();
  /** If not, a variable that seems unset may have any value. */
  private isWhole = true;
  private openRules: MakeRule[] = [];

  constructor(start: MakeStart, inputs: MakeInputs) {
    this.start = start;
    this.inputs = inputs;
    this.scopeWhileReading = this.scope((key, ask) => this.relyOn(key, ask));
    for (const file of start.files) this.include(file);
  }

  isCurrent(inputs: MakeInputs): boolean {
    return [...this.checks.values()].every((check) => check(inputs));
  }

  /** `look` is given each question about the world outside the Makefile. */
  scope(
    look: (key: string, ask: (inputs: MakeInputs) => string | undefined) => string | undefined,
  ): MakeScope {
    const { folder, goals } = this.start;
    const builtIn = new Map(
      Object.entries({
        ...MAKE_DEFAULTS,
        CURDIR: folder,
        PWD: folder,
        MAKECMDGOALS: goals.join(" "),
      }),
    );
    return {
      folder,
      wildcard: (pattern) => look(`*${pattern}`, () => expandGlob(pattern, folder).join(" ")) ?? "",
      lookUp: (name) =>
        this.valueOf(name) ??
        builtIn.get(name) ??
        look(`$${name}`, (inputs) => inputs.environment(name)) ??
        (this.isWhole ? "" : UNKNOWN),
    };
  }

  targetScope(target: string, outer: MakeScope): MakeScope {
    const own = this.targetVariables.get(target);
    const lookUp = (name: string) =>
      (Object.hasOwn(this.start.overrides, name) ? undefined : own?.get(name)) ??
      outer.lookUp(name);
    return own ? { ...outer, lookUp } : outer;
  }

  private valueOf(name: string): string | undefined {
    if (name === "MAKEFILE_LIST") return this.included.join(" ");
    const { overrides } = this.start;
    return Object.hasOwn(overrides, name) ? overrides[name] : this.variables.get(name);
  }

  private relyOn<T>(key: string, ask: (inputs: MakeInputs) => T): T {
    const answer = ask(this.inputs);
    this.checks.set(key, (inputs) => ask(inputs) === answer);
    return answer;
  }

  private expand(text: string): string {
    return attempt(() => expandMake(text, this.scopeWhileReading)) ?? UNKNOWN;
  }

  private include(name: string): void {
    const file = resolve(this.start.folder, name);
    // A compiler writes these, and they only list headers.
    if (name.endsWith(".d")) return;
    if (this.included.includes(name) || this.included.length >= MOST_INCLUDES) return;
    const lines = this.relyOn(file, (inputs) => inputs.lines(file));
    if (!lines && (name.includes(UNKNOWN) || lstat(file))) this.isWhole = false;
    if (!lines) return;
    this.included.push(name);
    this.readLines(lines);
  }

  private readLines(lines: string[]): void {
    const branches: Branch[] = [];
    for (let at = 0; at < lines.length; at++) {
      const raw = lines[at] ?? "";
      const isLive = branches.every((branch) => branch === "taken");
      if (raw.startsWith("\t") && this.openRules.length > 0) {
        if (isLive) for (const { recipe } of this.openRules) recipe.push(raw.slice(1));
        continue;
      }
      const line = raw
        .replace(/\s*\\\n\s*/g, " ")
        .replace(/(?<!\\)#.*/s, "")
        .trim();
      const [, defined] = /^(?:(?:export|override)\s+)?define\s+([^\s:=]+)/.exec(line) ?? [];
      if (defined) {
        const end = lines.findIndex((one, index) => index > at && /^\s*endef\b/.test(one));
        if (isLive) this.variables.set(defined, lines.slice(at + 1, end).join("\n"));
        at = end < 0 ? lines.length : end;
      } else if (line && !this.readCondition(line, branches) && isLive)
        this.readStatement(line, raw);
    }
  }

  /** False if the line is no `if…`, `else` or `endif`. */
  private readCondition(line: string, branches: Branch[]): boolean {
    if (line === "endif") return branches.pop() !== undefined;
    const [whole, isElse, not, test, rest = ""] = MAKE_CONDITION.exec(line) ?? [];
    if (!whole) return false;
    const isOpen = !isElse || branches.pop() === "waiting";
    const holds = () => !test || this.holds(test, rest) !== !!not;
    branches.push(!isOpen ? "done" : holds() ? "taken" : "waiting");
    return true;
  }

  /** A value that cannot be known equals nothing. */
  private holds(test: string, text: string): boolean {
    if (test === "def") return this.expand(`$(${text})`) !== "";
    const sides = text.startsWith("(")
      ? splitOutsideBrackets(text.slice(1, -1), ",")
      : (text.match(/"[^"]*"|'[^']*'/g) ?? []).map((side) => side.slice(1, -1));
    const [left = "", right] = sides.map((side) => this.expand(side).trim());
    return left === right && !left.includes(UNKNOWN);
  }

  private readStatement(line: string, raw: string): void {
    this.openRules = [];
    if (line.includes("$(eval")) this.isWhole = false;
    if (this.assign(line, this.variables)) return;
    const [, files] = /^[-s]?include\s+(.*)/.exec(line) ?? [];
    if (files) {
      for (const name of makeWords(this.expand(files)))
        for (const file of name.includes("*")
          ? makeWords(this.expand(`$(wildcard ${name})`))
          : [name])
          this.include(file);
      return;
    }
    const [head = "", ...inline] = splitOutsideBrackets(line, ";");
    const [left = "", ...right] = splitOutsideBrackets(head, ":");
    if (right.length === 0) return;
    const targets = makeWords(this.expand(left));
    const rest = right.join(":").replace(/^:/, "").trim();
    if (MAKE_ASSIGNMENT.test(rest)) {
      for (const target of targets) {
        const own = this.targetVariables.get(target) ?? new Map();
        this.targetVariables.set(target, own);
        this.assign(rest, own);
      }
    } else {
      const recipe = inline.length > 0 ? [raw.slice(raw.indexOf(";") + 1)] : [];
      for (const target of targets) this.addRule(target, this.expand(rest), [...recipe]);
    }
  }

  private addRule(target: string, after: string, recipe: string[]): void {
    // As in `a.o b.o: %.o: %.c`.
    const [needs = "", pattern] = after.split(":").reverse();
    const stem = pattern && patternStem(pattern.trim(), target);
    const prerequisites = makeWords(stem ? needs.replaceAll("%", () => stem) : needs);
    const rule = { prerequisites, recipe, stem };
    this.rules.set(target, [...(this.rules.get(target) ?? []), rule]);
    this.openRules.push(rule);
    if (!/^\.[^/]*$|%/.test(target)) this.firstTarget ??= target;
  }

  /** False if the line sets no variable. */
  private assign(line: string, into: Map<string, string>): boolean {
    const [, written, operator = "", text = ""] = MAKE_ASSIGNMENT.exec(line) ?? [];
    if (!written) return false;
    const name = this.expand(written);
    const old = into.get(name) ?? this.variables.get(name);
    if (operator === "?=")
      into.set(name, old ?? this.relyOn(`$${name}`, (inputs) => inputs.environment(name)) ?? text);
    else if (operator === "+=") into.set(name, old ? `${old} ${text}` : text);
    else if (operator === "!=") into.set(name, UNKNOWN);
    else into.set(name, operator === "=" ? text : makeLiteral(this.expand(text)));
    return true;
  }
}

/** `waiting`: no branch of this conditional has been taken yet. */
type Branch = "taken" | "waiting" | "done";

/** A rule's recipe as shell text, line by line, and the expansion that holds inside it. */
export function expandRecipe(
  target: string,
  rule: MakeRule,
  outer: MakeScope,
): { lines: string[]; expand(text: string): string } {
  const [needs = ""] = rule.prerequisites.join(" ").split("|");
  const scope = withValues(outer, {
    "@": target,
    "@D": target.includes("/") ? target.replace(/\/[^/]*$/, "") : ".",
    "@F": target.replace(/.*\//, ""),
    "<": makeWords(needs)[0] ?? "",
    "*": rule.stem ?? UNKNOWN,
    ...{ "^": needs, "+": needs, "?": needs },
    ...{ "<D": UNKNOWN, "<F": UNKNOWN, "*D": UNKNOWN, "*F": UNKNOWN },
  });
  const expand = (text: string) => attempt(() => expandMake(text, scope)) ?? UNKNOWN;
  const lines = rule.recipe
    .flatMap((line) => splitMakeLines(expand(line)))
    .map((line) => line.replace(/^[\s@+-]+/, "").replaceAll("\\\n\t", "\\\n"));
  return { lines, expand };
}

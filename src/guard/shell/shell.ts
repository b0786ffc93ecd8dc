// Follows a shell script without running it, and notes what each command in it would do.
// Every branch is taken, but for those that a project's script is sure to pass over. Where branches disagree on a variable or the working folder, it becomes UNKNOWN.
import type * as Bash from "unbash";
import { forEachChild, parse } from "unbash";
import { changesAnything, UNKNOWN } from "../rules/activity.ts";
import { inScript } from "../scripts/named-scripts.ts";
import { TEMP_NAME } from "./builtins.ts";
import {
  chosenItem,
  combined,
  getoptsRounds,
  opposite,
  type Truth,
  truthOf,
} from "./conditions.ts";
import { checkDeadline, interruptible, mayBeSlow, SHORT_TEXT } from "./deadline.ts";
import { absentAfter, joined, NONE_ABSENT } from "./file-tests.ts";
import { isOnlyCounted } from "./key-names.ts";
import { runProgram } from "./programs.ts";
import { type Input, ShellState, SOME_NUMBER } from "./shell-state.ts";
import { alwaysSucceeds, asTyped, leaves, onlyFilters, onlyReads, textOfNode } from "./syntax.ts";
import { expandHereDoc, expandText, expandWord } from "./words.ts";

const MAX_DEPTH = 100;
/** After so many steps, a project's script gets one round of each loop and one call of each function. */
const STEP_LIMIT = 10_000;
const MANY_ARGUMENTS = 500;

interface Scope {
  possibleCwds: string[];
  variables: Map<string, string[]>;
}

export class Shell extends ShellState {
  private depth = 0;
  private steps = 0;
  /** The functions that have been called. True while one runs. */
  private readonly called = new Map<string, boolean>();
  /** The values that `local` has hidden. */
  private readonly hidden: (readonly [string, string[] | undefined])[] = [];
  /** The states in which a branch may have left the function or the round early. */
  private readonly leftEarly: Scope[] = [];

  another(): Shell {
    return new Shell(this.place, this.guarded);
  }

  script(text: string, input?: Input): string {
    return interruptible(text.length > SHORT_TEXT, () => this.parsedScript(parse(text), input));
  }

  parsedScript(script: Bash.ParsedScript, input?: Input): string {
    return this.withTraps(() => this.visit(script, input));
  }

  private withTraps<T>(run: () => T): T {
    const outer = this.traps.length;
    const output = run();
    this.stopped = undefined;
    for (const trap of this.traps.splice(outer)) this.script(trap);
    return output;
  }

  substitute(script: Bash.ParsedScript | undefined): string {
    if (script)
      return this.subshell(() => {
        this.inSubstitution = true;
        return this.usingOutput(true, () => this.visit(script));
      });
    this.activity.doubts.push("it is nested too deeply to follow");
    return UNKNOWN;
  }

  subshell<T>(run: () => T): T {
    const before = {
      ...this.scope(),
      ifCdFails: this.ifCdFails,
      inSubstitution: this.inSubstitution,
    };
    this.ifCdFails = [];
    const output = this.withTraps(run);
    Object.assign(this, before);
    return output;
  }

  run([program, ...args]: string[], input?: Input): string {
    if (program === undefined) return "";
    checkDeadline();
    const { body, script } = this.functions.get(program) ?? {};
    if (!body) {
      const isCostly =
        args.length > MANY_ARGUMENTS ||
        (input ?? "").length > SHORT_TEXT ||
        mayBeSlow(program) ||
        args.some(mayBeSlow);
      return interruptible(isCostly, () => runProgram(program, args, input, this));
    }
    if (!script || this.isInScript) return this.call(program, body, args, input);
    // A function keeps the leeway of the script that it came from.
    const given = [program, ...args];
    inScript(
      { name: script, folder: this.cwd, given: given.join("\0"), isSourced: true },
      this,
      (shell) => shell.run(given, input),
    );
    return UNKNOWN;
  }

  private call(name: string, body: Bash.SyntaxNode, args: string[], input: Input): string {
    const isRunning = this.called.get(name);
    if (this.isInScript && (isRunning || (isRunning === false && this.isOverStepLimit)))
      return UNKNOWN;
    this.called.set(name, true);
    const outer = this.hidden.length;
    const output = this.withVariables(new Map([["ARGV", args]]), () => this.leavable(body, input));
    this.restoreVariables(this.hidden.splice(outer));
    this.called.set(name, false);
    if (this.stopped !== "exit") this.stopped = undefined;
    return output;
  }

  /** Follows a function's or a loop's body. If a branch may have left it early, what came after is not certain. */
  private leavable(body: Bash.SyntaxNode, input: Input, isLoop = false): string {
    const outer = this.leftEarly.length;
    const output = this.visit(body, input);
    // What left a loop may have left its function too.
    const early = isLoop ? this.leftEarly.slice(outer) : this.leftEarly.splice(outer);
    if (early.length > 0 || this.stopped === "continue") this.stopped = undefined;
    this.merge(early);
    return output;
  }

  /** The command that has just been followed may not run at all, so the script goes on. */
  private goOn(): void {
    if (this.stopped && this.stopped !== "exit") this.leftEarly.push(this.scope());
    this.stopped = undefined;
  }

  private get isOverStepLimit(): boolean {
    return this.isInScript && this.steps > STEP_LIMIT;
  }

  visitChildren(node: Bash.SyntaxNode, input?: Input): string {
    let output = "";
    forEachChild(node, (inner) => {
      output += this.visit(inner, input);
    });
    return output;
  }

  private usingOutput(used: boolean, run: () => string, isOnlyRead = false): string {
    const { outputIsUsed, outputIsOnlyRead } = this;
    if (used) this.outputIsOnlyRead = isOnlyRead && (!outputIsUsed || outputIsOnlyRead);
    this.outputIsUsed ||= used;
    const output = run();
    Object.assign(this, { outputIsUsed, outputIsOnlyRead });
    return output;
  }

  private visit(node: Bash.SyntaxNode, input?: Input): string {
    if (this.stopped) return "";
    if (++this.steps % 64 === 0) checkDeadline();
    if (++this.depth > MAX_DEPTH) throw new Error("it is nested too deeply to follow");
    const output = this.follow(node, input);
    this.depth--;
    return output;
  }

  private without(absent: string[], run: () => string): string {
    const outer = this.absent;
    this.absent = [...outer, ...absent];
    const output = run();
    this.absent = outer;
    return output;
  }

  private follow(node: Bash.SyntaxNode, input: Input): string {
    switch (node.type) {
      case "Script":
        if (node.errors?.[0])
          this.activity.doubts.push(`it does not parse as shell (${node.errors[0].message})`);
        return this.visitChildren(node, input);
      case "Statement": {
        const run = () => this.visit(node.command, input);
        if (node.background) this.activity.outlivesCall = true;
        const staysIn = this.startsWithFailingCd(node.command) && this.possibleCwds;
        const output = node.background ? this.subshell(run) : run();
        if (!this.options.has("errexit")) this.mayAlsoBeIn(this.ifCdFails);
        if (staysIn && !this.options.has("errexit")) this.possibleCwds = staysIn;
        this.ifCdFails = [];
        return output;
      }
      case "Command":
        this.activity.texts.push({ kind: "command", text: asTyped(node) });
        return this.command(node, input);
      case "Pipeline":
        if (node.commands.length < 2) return this.visitChildren(node, input);
        this.activity.texts.push({ kind: "command", text: node.commands.map(asTyped).join(" | ") });
        return this.pipeline(node.commands, input);
      case "AndOr":
        return this.andOr(node, input);
      case "Subshell":
        return this.subshell(() => this.visit(node.body, input));
      case "Redirected":
        return this.redirected(node.redirects, input, (given) => this.visit(node.command, given));
      case "Function":
        this.functions.set(node.name.value, {
          body: node.body,
          script: this.scripts?.names.at(-1),
        });
        return "";
      case "If":
        return this.conditional([node, ...node.elif], node.else, input);
      case "Case": {
        const chosen = chosenItem(node, this);
        if (chosen !== undefined) return chosen ? this.visit(chosen.body, input) : "";
        expandText(node.word, this);
        return this.branches([
          ...node.items.map((item) => () => this.visit(item, input)),
          () => "",
        ]);
      }
      case "ArithmeticCommand":
        for (const [, name = ""] of node.body.matchAll(/(?<![$\w{])([a-z_]\w*)/gi))
          if (/=|\+\+|--/.test(node.body)) this.variables.set(name, [SOME_NUMBER]);
        return this.visitChildren(node, input);
      case "For":
      case "Select": {
        const values =
          node.wordlist?.flatMap((word) => expandWord(word, this)) ?? this.variables.get("ARGV");
        const isSure = node.type === "For" && !!values?.every((one) => !one.includes(UNKNOWN));
        return this.loop(rounds(node.name.value, values ?? [UNKNOWN]), node.body, input, isSure);
      }
      case "While":
        return this.whileLoop(node, input);
      case "ArithmeticFor": {
        const counter = /\w+/.exec(textOfNode(node.initialize))?.[0] ?? "_";
        return this.loop(
          rounds(counter, this.isInScript ? [SOME_NUMBER] : ["0", "1"]),
          node.body,
          input,
          false,
        );
      }
      case "CommandExpansion":
      case "ProcessSubstitution":
      case "ArithmeticCommandExpansion":
        return this.substitute(node.script);
      default:
        return this.visitChildren(node, input);
    }
  }

  private pipeline(stages: readonly Bash.SyntaxNode[], input: Input): string {
    const lastUser = stages.findLastIndex(
      (stage) => this.functions.size > 0 || !onlyFilters(stage),
    );
    const lastWriter = stages.findLastIndex((stage) => !onlyReads(stage, this));
    const { effects } = this.activity;
    const earlier = effects.length;
    const output = stages.reduce((piped, stage, at) => {
      if (at === 1 && isOnlyCounted(stages))
        for (const effect of effects.slice(earlier)) effect.action = "list";
      const follow = () => this.visit(stage, piped);
      return this.subshell(() => this.usingOutput(at < lastUser, follow, at >= lastWriter));
    }, input);
    return output ?? "";
  }

  /** As in `cd gone && make`, where the folder is not there and nothing so far can have made it. */
  private startsWithFailingCd(node: Bash.SyntaxNode): boolean {
    const first = node.type === "AndOr" && !node.operators.includes("||") ? node.commands[0] : node;
    if (first?.type !== "Command" || first.name?.value !== "cd") return false;
    const [word] = first.args;
    if (word?.type !== "Word" || /^-|[$`*?[{(]|\.\.|~[^/]/.test(word.text)) return false;
    const searches =
      this.variables.has("CDPATH") || this.place.env.CDPATH || first.prefix.length > 0;
    if (searches || this.functions.size > 0 || changesAnything(this.activity)) return false;
    return !this.cwd.includes(UNKNOWN) && !this.isFolder(expandText(word, this));
  }

  private command(node: Bash.Command, input: Input): string {
    const words = node.name ? [node.name, ...node.args] : [];
    if (node.name?.value === "local") {
      const names = node.args.map((word) => (word.type === "Word" ? word.value : word.name));
      this.hidden.push(...names.map((name) => [name, this.variables.get(name)] as const));
    }
    const argv = words.flatMap((word) =>
      word.type === "Word" ? expandWord(word, this) : this.assign(word),
    );
    const assignments = node.prefix.filter((item) => item.type === "Assignment");
    return this.redirected(node.redirects, input, (given) => {
      const before = assignments.map(({ name }) => [name, this.variables.get(name)] as const);
      for (const assignment of assignments) this.assign(assignment);
      const output = this.run(argv, given);
      // `A=1 program` sets A for that program alone.
      if (node.name) this.restoreVariables(before);
      return output;
    });
  }

  private assign({ name, value, append, index }: Bash.Assignment): string[] {
    const old = append || index ? (this.variables.get(name) ?? []) : [];
    if (value.type === "ArrayValue") {
      this.variables.set(name, [
        ...old,
        ...value.elements.flatMap((word) => expandWord(word, this)),
      ]);
    } else {
      const text = expandText(value, this);
      this.variables.set(name, index ? [...old, text] : [(old[0] ?? "") + text]);
    }
    return [];
  }

  private redirected(
    redirects: readonly Bash.Redirection[],
    input: Input,
    run: (input: Input) => string,
  ): string {
    let given = input;
    const outputs: { file: string; before: string }[] = [];
    for (const redirect of redirects) {
      if (redirect.type === "HereDoc") given = expandHereDoc(redirect.body, this);
      else if (redirect.type === "HereString")
        given = redirect.target && expandText(redirect.target, this);
      else if (
        redirect.target &&
        !(redirect.operator.endsWith("&") && /^[\d-]+$/.test(redirect.target.text))
      ) {
        const files = expandWord(redirect.target, this);
        const [file = ""] = files;
        const keeps = redirect.operator.endsWith(">>") || redirect.operator === "<>";
        const action = redirect.operator === "<" ? "read" : keeps ? "write" : "replace";
        this.touch(action, files, { inPlace: redirect.operator === "<>" });
        if (redirect.operator === "<")
          given = file === "/dev/null" ? "" : (this.textOf(file) ?? UNKNOWN);
        else if (
          (redirect.descriptor?.type === "FileDescriptor" ? redirect.descriptor.value : 1) === 1
        ) {
          outputs.push({ file: this.path(file), before: keeps ? (this.textOf(file) ?? "") : "" });
        }
      }
    }
    const { outputIsDropped } = this;
    this.outputIsDropped = outputs.at(-1)?.file === "/dev/null";
    const output = this.usingOutput(outputs.length > 0, () => run(given));
    this.outputIsDropped = outputIsDropped;
    for (const { file, before } of outputs) this.written.set(file, before + output);
    return outputs.length > 0 ? "" : output;
  }

  private andOr({ commands, operators }: Bash.AndOr, input: Input): string {
    let output = "";
    // The states in which the list may stop.
    let stops: Scope[] = [];
    let proved = NONE_ABSENT;
    let truth: Truth = true;
    for (const [index, command] of commands.entries()) {
      const afterFailure = operators[index - 1] === "||";
      if (truth === afterFailure || this.stopped) continue;
      const isSure: boolean = truth !== undefined;
      if (afterFailure && !isSure && leaves(command)) {
        this.subshell(() => {
          this.visit(command, input);
          this.goOn();
        });
        stops = [];
        proved = NONE_ABSENT;
        continue;
      }
      if (afterFailure) this.merge(stops);
      if (afterFailure) this.mayAlsoBeIn(this.ifCdFails);
      if (!isSure && !alwaysSucceeds(commands[index - 1], afterFailure)) stops.push(this.scope());
      const absent = afterFailure ? proved.ifFalse : proved.ifTrue;
      const own = absentAfter(command, this);
      proved = index === 0 ? own : joined(proved, operators[index - 1], own);
      output += this.without(absent, () => this.visit(command, input));
      truth = combined(truth, operators[index - 1], truthOf(command, this));
      if (!isSure) this.goOn();
    }
    this.merge(stops);
    return output;
  }

  private conditional(
    [first, ...later]: (Bash.If | Bash.Elif)[],
    last: Bash.CompoundList | undefined,
    input: Input,
  ): string {
    if (!first) return last ? this.visit(last, input) : "";
    const { ifTrue, ifFalse } = absentAfter(first.clause, this);
    this.visit(first.clause, input);
    const yes = () => this.without(ifTrue, () => this.visit(first.then, input));
    const no = () => this.without(ifFalse, () => this.conditional(later, last, input));
    const truth = truthOf(first.clause, this);
    if (truth === undefined) return this.stopped ? "" : this.branches([yes, no]);
    return truth ? yes() : no();
  }

  /** Analyses each branch from the same state. A branch that exits does not affect the state afterwards. */
  private branches(ways: (() => string)[]): string {
    const ends: Scope[] = [];
    const outputs = ways.map((follow) =>
      this.subshell(() => {
        const output = follow();
        if (this.stopped !== "exit") ends.push(this.scope());
        this.goOn();
        return output;
      }),
    );
    if (ends.length === 0) this.stopped = "exit";
    Object.assign(this, ends.pop());
    this.merge(ends);
    return outputs.join("");
  }

  /** `all` has the loop variables' values for each iteration. `isSure`: exactly these iterations will run. */
  private loop(
    all: Record<string, string>[],
    body: Bash.CompoundList,
    input: Input,
    isSure: boolean,
  ): string {
    let output = "";
    for (const round of all) {
      for (const [name, value] of Object.entries(round)) this.variables.set(name, [value]);
      output += this.leavable(body, input, true);
      if (!isSure) this.goOn();
      if (this.stopped || this.isOverStepLimit) break;
    }
    if (this.stopped === "break") this.stopped = undefined;
    return output;
  }

  private whileLoop({ kind, clause, body }: Bash.While, input: Input): string {
    const options = getoptsRounds(clause, this);
    if (options) {
      const output = this.loop(options.rounds, body, input, true);
      this.variables.set("ARGV", options.operands);
      return output;
    }
    // A loop over a script's arguments is followed for as long as it takes some.
    let output = "";
    for (let left = Number.POSITIVE_INFINITY; ; ) {
      const truth = kind === "until" ? opposite(truthOf(clause, this)) : truthOf(clause, this);
      if (truth === false) return output;
      const count = this.variables.get("ARGV")?.length ?? 0;
      if (!truth || count >= left) break;
      left = count;
      output += this.visit(clause, input) + this.leavable(body, input, true);
      if (!this.stopped) continue;
      if (this.stopped === "break") this.stopped = undefined;
      return output;
    }
    const reads = input !== undefined && /\bread\b/.test(textOfNode(clause));
    // Two iterations are enough to see the state that one passes to the next.
    for (const line of reads ? input.split("\n").filter(Boolean) : [input, input]) {
      output += this.visit(clause, line);
      if (!this.stopped) output += this.branches([() => this.visit(body, input), () => ""]);
      if (this.isOverStepLimit) break;
    }
    return output;
  }

  private scope(): Scope {
    return { possibleCwds: this.possibleCwds, variables: new Map(this.variables) };
  }

  private merge(others: Scope[]): void {
    for (const other of others) {
      this.mayAlsoBeIn(other.possibleCwds);
      for (const name of new Set([...this.variables.keys(), ...other.variables.keys()])) {
        const [mine, theirs] = [this.variables.get(name), other.variables.get(name)];
        const either = mine ?? theirs ?? [];
        const agree = mine && theirs ? `${mine}` === `${theirs}` : `${either}`.includes(TEMP_NAME);
        this.variables.set(name, agree ? either : [UNKNOWN]);
      }
    }
  }
}

const rounds = (name: string, values: string[]) => values.map((value) => ({ [name]: value }));

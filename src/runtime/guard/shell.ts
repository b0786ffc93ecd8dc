// Follows a shell script without running it, and notes what each command in it would do.
// Every branch is taken. Where branches disagree on a variable or the working folder, it becomes UNKNOWN.
import type * as Bash from "unbash";
import { forEachChild, parse } from "unbash";
import { changesAnything, UNKNOWN } from "../rules/activity.ts";
import { TEMP_NAME } from "./builtins.ts";
import { absentAfter, joined, NONE_ABSENT } from "./file-tests.ts";
import { runProgram } from "./programs.ts";
import { type Input, ShellState } from "./shell-state.ts";
import { shownWords } from "./texts.ts";
import { expandHereDoc, expandText, expandWord } from "./words.ts";

const MAX_DEPTH = 100;
/** They print part of what is piped in, and do nothing else with it. */
const FILTER = /^(head|tail|sort|uniq|wc|cut|tr|cat|[ef]?grep)$/;

interface Scope {
  possibleCwds: string[];
  variables: Map<string, string[]>;
}

export class Shell extends ShellState {
  private readonly functions = new Map<string, Bash.SyntaxNode>();
  private depth = 0;

  another(): Shell {
    return new Shell(this.place, this.guarded);
  }

  script(text: string, input?: Input): string {
    const outer = this.traps.length;
    const output = this.visit(parse(text), input);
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

  subshell(run: () => string): string {
    const before = {
      ...this.scope(),
      ifCdFails: this.ifCdFails,
      inSubstitution: this.inSubstitution,
    };
    this.ifCdFails = [];
    const outer = this.traps.length;
    const output = run();
    for (const trap of this.traps.splice(outer)) this.script(trap);
    Object.assign(this, before);
    return output;
  }

  run([program, ...args]: string[], input?: Input): string {
    if (program === undefined) return "";
    const body = this.functions.get(program);
    if (!body) return runProgram(program, args, input, this);
    const outer = this.variables.get("ARGV") ?? [UNKNOWN];
    this.variables.set("ARGV", args);
    const output = this.visit(body, input);
    this.variables.set("ARGV", outer);
    return output;
  }

  visitChildren(node: Bash.SyntaxNode, input?: Input): string {
    let output = "";
    forEachChild(node, (inner) => {
      output += this.visit(inner, input);
    });
    return output;
  }

  private usingOutput(used: boolean, run: () => string): string {
    const outer = this.outputIsUsed;
    this.outputIsUsed ||= used;
    const output = run();
    this.outputIsUsed = outer;
    return output;
  }

  private visit(node: Bash.SyntaxNode, input?: Input): string {
    if (++this.depth > MAX_DEPTH) throw new Error("it is nested too deeply to follow");
    const output = this.follow(node, input);
    this.depth--;
    return output;
  }

  private visitWithout(absent: string[], node: Bash.SyntaxNode, input: Input): string {
    const outer = this.absent;
    this.absent = [...outer, ...absent];
    const output = this.visit(node, input);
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
        this.functions.set(node.name.value, node.body);
        return "";
      case "If": {
        const { ifTrue, ifFalse } = absentAfter(node.clause, this);
        this.visit(node.clause, input);
        const absentIn = (branch: Bash.SyntaxNode) => (branch === node.then ? ifTrue : ifFalse);
        return this.branches([node.then, ...node.elif, node.else], input, absentIn);
      }
      case "Case":
        expandText(node.word, this);
        return this.branches([...node.items, undefined], input);
      case "For":
      case "Select": {
        const values =
          node.wordlist?.flatMap((word) => expandWord(word, this)) ?? this.variables.get("ARGV");
        return this.loop(node.name.value, values ?? [UNKNOWN], node.body, input);
      }
      case "While":
        return this.whileLoop(node, input);
      case "ArithmeticFor":
        return this.loop(
          /\w+/.exec(textOfNode(node.initialize))?.[0] ?? "_",
          ["0", "1"],
          node.body,
          input,
        );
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
    const output = stages.reduce(
      (piped, stage, at) =>
        this.subshell(() => this.usingOutput(at < lastUser, () => this.visit(stage, piped))),
      input,
    );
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
    const argv = words.flatMap((word) =>
      word.type === "Word" ? expandWord(word, this) : this.assign(word),
    );
    const assignments = node.prefix.filter((item) => item.type === "Assignment");
    return this.redirected(node.redirects, input, (given) => {
      const before = assignments.map(({ name }) => [name, this.variables.get(name)] as const);
      for (const assignment of assignments) this.assign(assignment);
      const output = this.run(argv, given);
      // `A=1 program` sets A for that program alone.
      for (const [name, value] of node.name ? before : []) {
        if (value) this.variables.set(name, value);
        else this.variables.delete(name);
      }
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
    for (const [index, command] of commands.entries()) {
      const afterFailure = operators[index - 1] === "||";
      if (afterFailure && leaves(command)) {
        this.subshell(() => this.visit(command, input));
        stops = [];
        proved = NONE_ABSENT;
        continue;
      }
      if (afterFailure) this.merge(stops);
      if (afterFailure) this.mayAlsoBeIn(this.ifCdFails);
      if (index > 0 && !alwaysSucceeds(commands[index - 1], afterFailure)) stops.push(this.scope());
      const absent = afterFailure ? proved.ifFalse : proved.ifTrue;
      const own = absentAfter(command, this);
      proved = index === 0 ? own : joined(proved, operators[index - 1], own);
      output += this.visitWithout(absent, command, input);
    }
    this.merge(stops);
    return output;
  }

  /** Follows each from the same start. An absent one does nothing. */
  private branches(
    nodes: (Bash.SyntaxNode | undefined)[],
    input: Input,
    absentIn: (branch: Bash.SyntaxNode) => string[] = () => [],
  ): string {
    const ends: Scope[] = [];
    const outputs = nodes.map((node) =>
      this.subshell(() => {
        const output = node ? this.visitWithout(absentIn(node), node, input) : "";
        ends.push(this.scope());
        return output;
      }),
    );
    Object.assign(this, ends.pop());
    this.merge(ends);
    return outputs.join("");
  }

  private loop(name: string, values: string[], body: Bash.CompoundList, input: Input): string {
    const outputs = values.map((value) => {
      this.variables.set(name, [value]);
      return this.visit(body, input);
    });
    return outputs.join("");
  }

  private whileLoop({ clause, body }: Bash.While, input: Input): string {
    const reads = input !== undefined && /\bread\b/.test(textOfNode(clause));
    // Two rounds show what one round leaves for the next.
    const rounds = reads ? input.split("\n").filter(Boolean) : [input, input];
    return rounds
      .map((line) => this.visit(clause, line) + this.branches([body, undefined], input))
      .join("");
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

/** A command as it was typed, without what is only quoted. */
function asTyped(node: Bash.SyntaxNode): string {
  if (node.type !== "Command" || !node.name) return "";
  const args = node.args.map(({ text }) => text.replace(/"(?:\\.|[^"\\])*"|'[^']*'/gs, '""'));
  const redirects = node.redirects.map((one) =>
    one.type === "Redirect" ? `${one.operator} ${one.target?.text}` : "",
  );
  return [shownWords(node.name.value, args), ...redirects].join(" ").trim();
}

/** The words under a node. */
function textOfNode(node: Bash.SyntaxNode | undefined): string {
  if (!node) return "";
  if (node.type === "Word" || node.type === "ArithmeticWord") return node.value;
  const words: string[] = [];
  forEachChild(node, (inner) => words.push(textOfNode(inner)));
  return words.join(" ");
}

function onlyFilters(node: Bash.SyntaxNode): boolean {
  return (
    node.type === "Command" && node.redirects.length === 0 && FILTER.test(node.name?.value ?? "")
  );
}

/** As in `cd x || exit 1`: what comes after it runs only if all went well. */
function leaves(node: Bash.SyntaxNode): boolean {
  const last = node.type === "BraceGroup" ? node.body.commands.at(-1)?.command : node;
  return (
    last?.type === "Command" &&
    ["exit", "return", "continue", "break"].includes(last.name?.value ?? "")
  );
}

/** As in `mkdir -p x && cd x`: the second is sure to run. */
function alwaysSucceeds(node: Bash.SyntaxNode | undefined, afterFailure: boolean): boolean {
  return (
    !afterFailure &&
    node?.type === "Command" &&
    ["mkdir", "cd", "echo", undefined].includes(node.name?.value)
  );
}

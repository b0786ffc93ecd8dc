// Puts values in place of the {parameters} of a shell command so that each is data, never shell text.
// Quoting can promise that only for an argument, so any other place is refused.
import { type Command, parse, type SyntaxNode } from "unbash";

/** Syntax that passes a quoted word through as it is. */
const PLAIN =
  /^(Script|Statement|AndOr|Pipeline|Command|Subshell|BraceGroup|CompoundList|If|Elif|While|Redirected|Redirect|Assignment|CommandExpansion|Word|Literal|SingleQuoted|DoubleQuoted)$/;
const CONTEXTS: [type: RegExp, context: string][] = [
  [/^Arithmetic/, "arithmetic"],
  [/^Here/, "a heredoc"],
  [/^Test/, "[[ ]], which may do arithmetic on it"],
];
const SHELLS = /^((ba|da|z|k|a|fi)?sh)$/;
const INTERPRETERS = /^(python[\d.]*|node|bun|perl|ruby)$/;
/** Programs that read their arguments as shell text, or as variable names, whose [index] the shell evaluates. */
const EVALUATORS =
  /^(eval|ssh|su|watch|parallel|trap|alias|source|\.|let|declare|typeset|local|readonly|export|read|unset)$/;
const WRAPPERS = /^(sudo|doas|env|command|builtin|exec|time|timeout|nice|nohup|xargs|sshpass)$/;

interface Placeholder {
  name: string;
  start: number;
  end: number;
  /** The syntax that holds it, outermost first. */
  around: SyntaxNode[];
}

/** Why `run` cannot take its values safely, as the rest of a sentence that starts with its key. */
export function placeholderProblem(run: string, parameterNames: string[]): string | undefined {
  const { placeholders, error } = findPlaceholders(run, parameterNames);
  if (error && placeholders.length > 0)
    return `is not a whole shell command: ${error}. Fix it, or move it to a script.`;
  for (const placeholder of placeholders) {
    const context = unsafeContext(placeholder);
    if (context) return `puts {${placeholder.name}} inside ${context}. Move it to a script.`;
  }
  return undefined;
}

export function fillPlaceholders(run: string, values: Record<string, string>): string {
  const problem = placeholderProblem(run, Object.keys(values));
  if (problem) throw new Error(`Nothing ran. Tell the user that this action's \`run\` ${problem}`);
  let command = run;
  for (const { name, start, end, around } of findPlaceholders(
    run,
    Object.keys(values),
  ).placeholders.reverse()) {
    const value = values[name] ?? "";
    if (value.includes("\0"))
      throw new Error(`Nothing ran: ${name} holds a NUL character. Call again without it.`);
    // Close the quotes that it stands in, give the value quotes of its own, and open the first again.
    const inside = around.findLast((node) => node.type !== "Literal")?.type;
    const quote = inside === "DoubleQuoted" ? '"' : inside === "SingleQuoted" ? "'" : "";
    command = `${command.slice(0, start)}${quote}'${value.replaceAll("'", "'\\''")}'${quote}${command.slice(end)}`;
  }
  return command;
}

function findPlaceholders(
  run: string,
  names: string[],
): { placeholders: Placeholder[]; error?: string } {
  const spans: Omit<Placeholder, "around">[] = [];
  // Braces mean something to the shell. %name% does not, and is as long, so positions hold.
  const masked = run.replace(/(?<![$\\])\{(\w+)\}/g, (text, name: string, start: number) => {
    if (!names.includes(name)) return text;
    spans.push({ name, start, end: start + text.length });
    return `%${name}%`;
  });
  // The parser fills in parts of its tree on demand. JSON asks for them all.
  const nodes = allNodes(JSON.parse(JSON.stringify(parse(masked))));
  const errors = nodes.flatMap((node) => (node.type === "Script" ? (node.errors ?? []) : []));
  const placeholders = spans.map((span) => ({
    ...span,
    around: nodes.filter((node) => holds(node, span.start)),
  }));
  return { placeholders, error: errors[0]?.message };
}

function allNodes(value: unknown): SyntaxNode[] {
  if (!value || typeof value !== "object") return [];
  const inner = Object.values(value).flatMap(allNodes);
  return "type" in value ? [value as SyntaxNode, ...inner] : inner;
}

const holds = (node: SyntaxNode, position: number) => node.pos <= position && position < node.end;
const basename = (word: string) => word.slice(word.lastIndexOf("/") + 1);

function unsafeContext({ start, around }: Placeholder): string | undefined {
  for (const node of around) {
    if (!PLAIN.test(node.type)) {
      return (
        CONTEXTS.find(([type]) => type.test(node.type))?.[1] ??
        "shell syntax that is not a plain argument"
      );
    }
    if (node.type === "CommandExpansion" && !node.text.startsWith("$(")) return "backticks";
    if (node.type === "Redirect" && node.operator.endsWith("&"))
      return `${node.operator}, which expands it twice`;
    if (node.type === "Assignment" && !holds(node.value, start)) return "a variable's name";
    if (
      node.type === "Pipeline" &&
      node.commands.some((next) => next.pos > start && runsItsInput(next))
    ) {
      return "a pipe to a shell";
    }
    const context = node.type === "Command" ? contextInCommand(node, start) : undefined;
    if (context) return context;
  }
  const innermost = around.at(-1)?.type ?? "";
  return /^(Word|Literal|SingleQuoted)$/.test(innermost) ? undefined : "a comment";
}

function wordsOf(command: Command) {
  return [command.name, ...command.suffix].filter((node) => node?.type === "Word");
}

function runsItsInput(node: SyntaxNode): boolean {
  const commands = allNodes(node).filter((inner) => inner.type === "Command");
  return commands.some((command) => {
    const words = wordsOf(command).map((word) => basename(word.value));
    return programsOf(words).some((program) => SHELLS.test(program));
  });
}

/** After a wrapper such as sudo, any word may be the program. */
const programsOf = (words: string[]) => (WRAPPERS.test(words[0] ?? "") ? words : words.slice(0, 1));

function contextInCommand(command: Command, start: number): string | undefined {
  if (!command.name) return "a variable, which the shell may later split or run";
  const words = wordsOf(command);
  const before = words.filter((word) => word.end <= start).map((word) => word.value);
  const names = before.map(basename);
  const evaluator = programsOf(names).find((program) => EVALUATORS.test(program));
  if (evaluator) return `the script of ${evaluator}`;
  if (!words.some((word) => holds(word, start))) return undefined;
  if (names.every((word) => WRAPPERS.test(word) || /^(-|\d|\w+=)/.test(word)))
    return "the command's name";

  const runner = names.findIndex((name, index) => {
    const isRunner = SHELLS.test(name) || INTERPRETERS.test(name);
    // The second sh of `sh -c '…' sh {x}` is only the script's $0.
    const isScriptName =
      SHELLS.test(names[index - 3] ?? "") && /^-\w*c$/.test(names[index - 2] ?? "");
    return isRunner && !isScriptName && !namesAScript(before.slice(index + 1));
  });
  return runner === -1 ? undefined : `the script of ${before.slice(runner).join(" ")}`;
}

/** Whether these arguments of a shell or an interpreter already hold its script, so that the next one is data. */
function namesAScript(args: string[]): boolean {
  const takesAValue = /^([-+]\w*[oO]|-[WXr]|--(rcfile|init-file|require|import))$/;
  return args.some((arg, index) => !/^[-+]/.test(arg) && !takesAValue.test(args[index - 1] ?? ""));
}

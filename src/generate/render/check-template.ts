// Finds the mistakes of a Handlebars template without filling it in, so that those in a branch not taken are found too.
import { type FileMistake, messageOf } from "../../shared/errors.ts";
import { handlebars } from "../../shared/input/parsers.ts";
import { suggest } from "../../shared/input/suggest.ts";
import { lineAt } from "../../shared/yaml-slip.ts";
import { helpers } from "./helpers.ts";
import { ANYTHING, type Shape, shapeAt } from "./shapes.ts";

const BUILT_IN_HELPERS = ["if", "unless", "each", "with", "lookup", "log"];

/** Follows a template's blocks, since each and with change what a name means. */
export function templateMistakes(template: string, values: Shape): FileMistake[] {
  const mistakes: FileMistake[] = [];
  const complain = ({ loc }: hbs.AST.Node, message: string): Shape => {
    mistakes.push({ line: loc.start.line, column: loc.start.column + 1, message });
    return ANYTHING;
  };

  /** `scopes` has the innermost first. `locals` are the names that `as |…|` gave. */
  function visit(node: hbs.AST.Node | undefined, scopes: Shape[], locals: string[]): Shape {
    if (node?.type === "PathExpression") {
      const { parts, depth, data } = node as hbs.AST.PathExpression;
      if (locals.includes(parts[0] ?? "") || (data && parts[0] !== "root")) return ANYTHING;
      const shape = data
        ? shapeAt(values, parts.slice(1))
        : shapeAt(scopes[depth] ?? values, parts);
      return typeof shape === "string" ? complain(node, shape) : shape;
    }
    if (!node || !/^(MustacheStatement|BlockStatement|SubExpression)$/.test(node.type))
      return ANYTHING;

    const { path: name, params, hash, program, inverse } = node as hbs.AST.BlockStatement;
    const known = [...BUILT_IN_HELPERS, ...Object.keys(helpers)];
    const isHelper = known.includes(name.original);
    if (!isHelper && params.length > 0)
      complain(name, `${name.original} is not a helper. ${suggest(name.original, known)}`);
    const given = [
      ...(isHelper || params.length > 0 ? params : [name]),
      ...(hash?.pairs ?? []).map(({ value }) => value),
    ];
    const [subject = ANYTHING] = given.map((param) => visit(param, scopes, locals));

    const entered =
      { each: subject.entry ?? ANYTHING, with: subject }[name.original] ??
      (isHelper ? undefined : ANYTHING);
    const inner = entered ? [entered, ...scopes] : scopes;
    for (const child of program?.body ?? [])
      visit(child, inner, [...locals, ...(program.blockParams ?? [])]);
    for (const child of inverse?.body ?? []) visit(child, scopes, locals);
    return ANYTHING;
  }

  let body: hbs.AST.Statement[];
  try {
    body = handlebars().parse(template).body;
  } catch (error) {
    return [syntaxMistake(template, error)];
  }
  for (const node of body) visit(node, [values], []);
  return mistakes;
}

/** Handlebars names its own tokens, and the line where it gave up, which for an open block is the last. */
function syntaxMistake(template: string, error: unknown): FileMistake {
  const text = messageOf(error);
  const line = Number(/ line (\d+)|- (\d+):\d+$/.exec(text)?.slice(1).find(Boolean) ?? 1);
  const open = text.endsWith("got 'EOF'") ? lastOpenBlock(template) : undefined;
  if (open) {
    const message = `{{#${open[1]}}} is not closed. Add {{/${open[1]}}}.`;
    return { line: lineAt(template, open.index), column: 1, message };
  }
  const message = text.includes("doesn't match")
    ? `${text.replace(/ - \d+:\d+$/, "")}. Close each block by its own name.`
    : "This is not valid Handlebars. Check that each {{ has its }}, and each ( and quote its other half. For a plain {{, write \\{{.";
  return { line, column: 1, message };
}

function lastOpenBlock(template: string): RegExpExecArray | undefined {
  const open: RegExpExecArray[] = [];
  for (const tag of template.matchAll(/\{\{~?(?:#(\w+)|\/\w+)/g)) {
    if (tag[1]) open.push(tag);
    else open.pop();
  }
  return open.at(-1);
}

// Finds what a module names and nothing has. Left alone, it would write nothing, or an empty text, without a word.
import path from "node:path";
import { FileError, type FileMistake } from "../errors.ts";
import { handlebars } from "../input/parsers.ts";
import { suggest } from "../input/suggest.ts";
import { type Problem, parseYaml } from "../input/yaml.ts";
import type { Catalog, Module } from "../modules/catalog.ts";
import { answerKey, CONDITION, manifestSchema } from "../modules/manifest.ts";
import { attempt, stat } from "../runtime/shared/disk.ts";
import { helpers } from "./helpers.ts";
import { ANYTHING, type Shape, shapeAt } from "./shapes.ts";

const BUILT_IN_HELPERS = ["if", "unless", "each", "with", "lookup", "log"];

/** Throws the mistakes of the manifest, or else those of the first template that has any. */
export function checkModule(module: Module, values: Shape, catalog: Catalog): void {
  const manifest = path.join(module.folder, "module.yaml");
  parseYaml(catalog.read(manifest), manifest, manifestSchema, () =>
    manifestProblems(module, values),
  );
  for (const { from, each } of module.files.filter((file) => file.from.endsWith(".hbs"))) {
    const source = path.join(module.folder, from);
    const mistakes = templateMistakes(catalog.read(source), withItem(values, each));
    if (mistakes.length > 0) throw new FileError(source, mistakes);
  }
}

function withItem(values: Shape, each?: string): Shape {
  const list = each ? shapeAt(values, each.split(".")) : undefined;
  if (!list || typeof list === "string") return values;
  return { keys: { ...values.keys, item: list.entry ?? ANYTHING, isDefault: ANYTHING } };
}

function manifestProblems(module: Module, values: Shape): Problem[] {
  const problems: Problem[] = [];
  const shapeOf = (at: PropertyKey[], key: string, within = values): Shape | undefined => {
    const shape = shapeAt(within, key.split("."));
    if (typeof shape !== "string") return shape;
    problems.push({ path: at, message: `is wrong: ${shape}` });
    return undefined;
  };
  const inTemplate = (at: PropertyKey[], template: string, within: Shape) => {
    for (const { message } of templateMistakes(template, within))
      problems.push({ path: at, message: `is wrong: ${message}` });
  };

  for (const [index, { from, to = "", each, when }] of module.files.entries()) {
    const at = (key: string) => ["files", index, key];
    if (!stat(path.join(module.folder, from))?.isFile())
      problems.push({
        path: at("from"),
        message: `${from} is not a file of this module. Correct the path.`,
      });
    const list = each && shapeOf(at("each"), each);
    if (each && !list) continue;
    if (list && (list.keys || list.entry) && !list.isList)
      problems.push({
        path: at("each"),
        message: `${each} is not a list. Name one, such as leads.`,
      });
    if (when) shapeOf(at("when"), CONDITION.exec(when)?.[2] ?? "", withItem(values, each));
    inTemplate(at("to"), to, withItem(values, each));
  }
  for (const [index, question] of module.questions.entries()) {
    if (typeof question === "string") continue;
    const [at, key] = [["questions", index, "key"], answerKey(module.name, question)];
    const shape = shapeOf(at, key);
    if (
      shape &&
      !key.startsWith("custom.") &&
      (!shape.isText || typeof question.default === "boolean")
    )
      problems.push({
        path: at,
        message: `${key} does not take this answer. Use a name of your own, without dots.`,
      });
  }
  for (const [index, step] of module.next.entries()) inTemplate(["next", index], step, values);
  for (const [index, tool] of module.proseTools.entries()) {
    if (!module.tools.includes(tool))
      problems.push({
        path: ["proseTools", index],
        message: `${tool} is not in tools. Add it there.`,
      });
  }
  return problems;
}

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

  for (const node of parsed(template)) visit(node, [values], []);
  return mistakes;
}

/** None of a template that does not parse: filling it in says why. */
const parsed = (template: string): hbs.AST.Statement[] =>
  attempt(() => handlebars().parse(template).body) ?? [];

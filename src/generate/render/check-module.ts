// Finds a module's references to keys that do not exist. Unchecked, they would silently give an empty text or no file.

import path from "node:path";
import { FileError } from "../../shared/errors.ts";
import { suggest } from "../../shared/input/suggest.ts";
import { type Problem, parseYaml } from "../../shared/input/yaml.ts";
import { answerFields } from "../answers/schema.ts";
import type { Catalog, Module } from "../modules/catalog.ts";
import { manifestSchema } from "../modules/manifest.ts";
import { CONDITION } from "../modules/manifest-constants.ts";
import { answerKey, ownQuestions } from "../modules/manifest-values.ts";
import { templateMistakes } from "./check-template.ts";
import { ANYTHING, type Shape, shapeAt } from "./shapes.ts";
import { unquoted } from "./when.ts";

/** Throws the mistakes of the manifest, or else those of the first template that has any. */
export function checkModule(module: Module, values: Shape, catalog: Catalog): void {
  const manifest = path.join(module.folder, "module.yaml");
  parseYaml(catalog.read(manifest), manifest, manifestSchema, () =>
    manifestProblems(module, values, catalog),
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

function manifestProblems(module: Module, values: Shape, catalog: Catalog): Problem[] {
  const problems: Problem[] = [];
  const complain = (at: PropertyKey[], message: string) => problems.push({ path: at, message });
  const shapeOf = (at: PropertyKey[], key: string, within = values): Shape | undefined => {
    const shape = shapeAt(within, key.split("."));
    if (typeof shape !== "string") return shape;
    complain(at, `is wrong: ${shape}`);
    return undefined;
  };
  const inTemplate = (at: PropertyKey[], template: string, within: Shape) => {
    for (const { message } of templateMistakes(template, within))
      complain(at, `is wrong: ${message}`);
  };

  for (const [index, { from, to = "", each, when }] of module.files.entries()) {
    const at = (key: string) => ["files", index, key];
    if (!catalog.isFile(path.join(module.folder, from)))
      complain(at("from"), `${from} is not a file of this module. Correct the path.`);
    const list = each && shapeOf(at("each"), each);
    if (each && !list) continue;
    if (list && (list.keys || list.entry) && !list.isList)
      complain(at("each"), `${each} is not a list. Name one, such as leads.`);
    const [, , key, , wanted] = CONDITION.exec(when ?? "") ?? [];
    const slip = key && slipInCondition(module, key, wanted);
    if (slip) complain(at("when"), `is wrong: ${slip}`);
    else if (key) shapeOf(at("when"), key, withItem(values, each));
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
      complain(at, `${key} does not take this answer. Use a name of your own, without dots.`);
  }
  for (const [index, step] of module.next.entries()) inTemplate(["next", index], step, values);
  for (const [index, tool] of module.proseTools.entries()) {
    if (!module.tools.includes(tool))
      complain(["proseTools", index], `${tool} is not in tools. Add it there.`);
  }
  return problems;
}

/** A condition on one of the module's own questions that could never hold. */
function slipInCondition(module: Module, key: string, wanted?: string): string | undefined {
  const questions = ownQuestions(module);
  const inFull = `custom.${module.name}.${key}`;
  if (questions.has(inFull) && !(key in answerFields.shape)) return `write ${key} as ${inFull}.`;
  const question = questions.get(key);
  const choices = typeof question?.default === "boolean" ? ["true", "false"] : question?.choices;
  const value = wanted && unquoted(wanted);
  if (!value || !choices || choices.includes(value)) return undefined;
  return `${key} is never ${value}. ${suggest(value, choices)}`;
}

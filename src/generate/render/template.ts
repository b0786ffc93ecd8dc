import { runInThisContext } from "node:vm";
import runtime from "handlebars/runtime.js";
import { messageOf, UserError } from "../../shared/errors.ts";
import { handlebars } from "../../shared/input/parsers.ts";
import { remember } from "../../shared/input/remember.ts";
import { precompiled } from "../precompiled.ts";
import { helpers } from "./helpers.ts";

export const OPTIONS = { noEscape: true };

/** Compiling our own templates would be half of a run. */
const compile = remember((template) => {
  const { templates } = precompiled();
  return Object.hasOwn(templates, template)
    ? (runtime as unknown as typeof Handlebars).template(
        runInThisContext(`(${templates[template]})`),
      )
    : handlebars().compile(template, OPTIONS);
});

/** Fills in a Handlebars template with HTML escaping off. `label` names it in an error. */
export function fill(template: string, values: object, label: string): string {
  if (!template.includes("{{")) return template;
  try {
    return compile(template)(values, { helpers });
  } catch (error) {
    throw new UserError(`${label}  ${messageOf(error)}\nFix the template.`);
  }
}

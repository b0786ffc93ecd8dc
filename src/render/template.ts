import Handlebars from "handlebars";
import { messageOf, UserError } from "../errors.ts";
import { helpers } from "./helpers.ts";

const handlebars = Handlebars.create();
handlebars.registerHelper(helpers);

/** Fills in a Handlebars template with HTML escaping off. `label` names it in an error. */
export function fill(template: string, values: object, label: string): string {
  if (!template.includes("{{")) return template;
  try {
    return handlebars.compile(template, { noEscape: true })(values);
  } catch (error) {
    throw new UserError(`${label}  ${messageOf(error)}\nFix the template.`);
  }
}

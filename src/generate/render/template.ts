import { messageOf, UserError } from "../../shared/errors.ts";
import { compile } from "./compile.ts";

/** Fills in a Handlebars template with HTML escaping off. `label` names it in an error. */
export function fill(template: string, values: object, label: string): string {
  if (!template.includes("{{")) return template;
  try {
    return compile(template)(values);
  } catch (error) {
    throw new UserError(`${label}  ${messageOf(error)}\nFix the template.`);
  }
}

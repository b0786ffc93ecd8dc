// The package's build replaces this file (see scripts/precompile.ts) with one that has our own templates
// ready, since compiling them was half of a run. Both files export the same names.
import Handlebars from "handlebars";
import { helpers } from "./helpers.ts";

export const OPTIONS = { noEscape: true };

const templates = new Map<string, Handlebars.TemplateDelegate>();

export function compile(template: string): (values: object) => string {
  const compiled = templates.get(template) ?? Handlebars.compile(template, OPTIONS);
  templates.set(template, compiled);
  return (values) => compiled(values, { helpers });
}

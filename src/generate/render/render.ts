import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { UserError } from "../../shared/errors.ts";
import { asList, valueAt } from "../../shared/narrow.ts";
import { isProjectPath } from "../../shared/paths.ts";
import type { Answers } from "../answers/schema.ts";
import { type Catalog, isShipped, type Module, withNeeds } from "../modules/catalog.ts";
import { targetOf } from "../modules/manifest-values.ts";
import { templateValues } from "../modules/values.ts";
import type { Surroundings } from "../project/surroundings.ts";
import { refuseCollisions } from "./collisions.ts";
import type { RenderedFile } from "./file.ts";
import { librariesOf } from "./libraries.ts";
import { projectValues } from "./project.ts";
import { fill } from "./template.ts";
import { holds } from "./when.ts";
import { workflowValues } from "./workflow.ts";

/** Answers in, files out, sorted by path. The same answers give the same bytes. */
export function render(
  answers: Answers,
  catalog: Catalog,
  surroundings?: Surroundings,
): RenderedFile[] {
  const modules = withNeeds(catalog, answers.modules);
  const values = valuesFor(answers, modules, surroundings);
  catalog.checkModules?.(modules, values);
  const own = modules.flatMap((module) => renderModule(module, values, catalog));
  for (const file of own) {
    if (!isProjectPath(file.path) && file.path !== values.workflow.path) {
      throw new UserError(
        `${file.path}  is not a path inside the project. Correct \`to\` in ${file.module}/module.yaml.`,
      );
    }
  }
  const files = [...own, ...librariesOf(own, modules, catalog)];
  refuseCollisions(files, modules);
  return files.sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** All that a template sees. */
export function valuesFor(answers: Answers, modules: Module[], surroundings?: Surroundings) {
  const answered = templateValues(answers, modules);
  const workflow = workflowValues(answered, surroundings);
  const proseTools = modules.flatMap((module) => (isShipped(module) ? [] : module.proseTools));
  return { ...answered, surroundings, workflow, project: projectValues(answered), proseTools };
}

/** What these modules have to tell the user who has just added them. */
export function nextSteps(
  added: string[],
  answers: Answers,
  catalog: Catalog,
  surroundings?: Surroundings,
): string[] {
  const modules = withNeeds(catalog, answers.modules);
  const telling = modules.filter(({ name, next }) => next.length > 0 && added.includes(name));
  const values = telling.length > 0 ? valuesFor(answers, modules, surroundings) : {};
  return telling
    .flatMap(({ folder, next }) =>
      next.map((step) => fill(step, values, path.join(folder, "module.yaml")).trim()),
    )
    .filter(Boolean);
}

function renderModule(
  module: Module,
  values: Record<string, unknown>,
  catalog: Catalog,
): RenderedFile[] {
  return module.files.flatMap((file) => {
    const { from, each, when, once, shared } = file;
    const to = targetOf(file);
    const source = path.join(module.folder, from);
    const template = catalog.read(source);
    const defaults = each ? listAt(each, module.defaults) : [];
    const items = each ? listAt(each, values) : [undefined];
    return items
      .filter((item) => !when || holds(when, { ...values, item }))
      .map((item) => {
        const isDefault = defaults.some((entry) => isDeepStrictEqual(entry, item));
        const scope = { ...values, item, isDefault };
        const text = from.endsWith(".hbs") ? fill(template, scope, source) : template;
        const movable = !each && to.includes("{{");
        return {
          path: fill(to, scope, source),
          module: module.name,
          text: tidy(from, text),
          once,
          shared,
          movable,
        };
      });
  });
}

function listAt(dottedKey: string, values: object): unknown[] {
  return asList(valueAt(values, dottedKey.split(".")));
}

/** A JSON template may put a comma after every member, which spares it a condition for each. */
function tidy(from: string, text: string): string {
  return from.endsWith(".json.hbs")
    ? text.replace(/,(\n\s*[}\]])/g, "$1").replace(/\{\n\s*\}/g, "{}")
    : text;
}

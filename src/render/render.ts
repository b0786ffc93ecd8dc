import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Answers } from "../answers/schema.ts";
import type { Surroundings } from "../detect/surroundings.ts";
import { UserError } from "../errors.ts";
import { isProjectPath } from "../paths.ts";
import { refuseCollisions } from "./collisions.ts";
import { librariesOf } from "./libraries.ts";
import { type Catalog, type Module, withNeeds } from "./modules.ts";
import { projectValues } from "./project.ts";
import { fill } from "./template.ts";
import { templateValues } from "./values.ts";
import { workflowValues } from "./workflow.ts";

export interface RenderedFile {
  /** From the project's root, with `/`. */
  path: string;
  module: string;
  text: string;
  /** The user's after the first write. */
  once?: boolean;
  /** Others write to it too, so it is merged by key even at the first write. */
  shared?: boolean;
  /** Its name follows the answers, and it is the same file under a new one. */
  movable?: boolean;
  /** Ours, not the user's: it is held in the lock by hash, and replaced and never merged. */
  generated?: boolean;
}

/** Answers in, files out, sorted by path. The same answers give the same bytes. */
export function render(
  answers: Answers,
  catalog: Catalog,
  surroundings?: Surroundings,
): RenderedFile[] {
  const modules = withNeeds(catalog, answers.modules);
  const answered = templateValues(answers, modules);
  const workflow = workflowValues(answered, surroundings);
  const values = { ...answered, surroundings, workflow, project: projectValues(answered) };
  const own = modules.flatMap((module) => renderModule(module, values, catalog));
  for (const file of own) {
    if (!isProjectPath(file.path) && file.path !== workflow.path) {
      throw new UserError(
        `${file.path}  is not a path inside the project. Correct \`to\` in ${file.module}/module.yaml.`,
      );
    }
  }
  const files = [...own, ...librariesOf(own, modules, catalog)];
  refuseCollisions(files, modules);
  return files.sort((a, b) => (a.path < b.path ? -1 : 1));
}

function renderModule(
  module: Module,
  values: Record<string, unknown>,
  catalog: Catalog,
): RenderedFile[] {
  return module.files.flatMap(
    ({ from, to = `.pi/${from.replace(/\.hbs$/, "")}`, each, once, shared }) => {
      const source = path.join(module.folder, from);
      const template = catalog.read(source);
      const defaults = each ? listAt(each, module.defaults) : [];
      return (each ? listAt(each, values) : [undefined]).map((item) => {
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
    },
  );
}

function listAt(dottedKey: string, values: object): unknown[] {
  const list = dottedKey.split(".").reduce<unknown>((value, key) => Object(value)[key], values);
  return Array.isArray(list) ? list : [];
}

/** A JSON template may put a comma after every member, which spares it a condition for each. */
function tidy(from: string, text: string): string {
  return from.endsWith(".json.hbs")
    ? text.replace(/,(\n\s*[}\]])/g, "$1").replace(/\{\n\s*\}/g, "{}")
    : text;
}

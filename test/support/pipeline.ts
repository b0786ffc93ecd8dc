import { formatAnswers } from "../../src/generate/answers/format.ts";
import { moduleNames } from "../../src/generate/modules/catalog.ts";
import { editAnswers } from "../../src/generate/modules/edit-answers.ts";
import { commit, preview } from "../../src/generate/pipeline.ts";
import { catalog, project } from "./project.ts";

/** A generated project, driven through the pipeline in this process. */
export async function generated(answers = {}, files = {}) {
  const app = inPipeline(project(files));
  const first = { version: 1, name: "app", ...answers };
  const modules = moduleNames(catalog, first.modules);
  await app.update({ answers: () => formatAnswers({ ...first, modules }) });
  return app;
}

/** Gives a project the writing commands, on templates that a test can change. */
export function inPipeline(app) {
  const changed = new Map<string, (text: string) => string>();
  const templates = {
    ...catalog,
    read: (file: string) =>
      [...changed].reduce(
        (text, [name, change]) => (file.endsWith(name) ? change(text) : text),
        catalog.read(file),
      ),
  };
  const request = (extra = {}) => ({
    root: app.root,
    catalog: templates,
    answers: (text) => text,
    ...extra,
  });
  const withActions = (outcome) => ({
    ...outcome,
    actions: Object.fromEntries(
      outcome.changes
        .filter(({ action }) => action !== "unchanged")
        .map(({ path, action }) => [path, action]),
    ),
  });
  const update = async (extra = {}) => withActions(await commit(request(extra)));
  const answer = (change, extra = {}) =>
    update({
      answers: (text) =>
        editAnswers(text, catalog, typeof change === "function" ? change : () => change),
      ...extra,
    });

  return {
    ...app,
    update,
    answer,
    preview: async () => withActions(await preview(request())),
    add: (name: string) =>
      answer(({ modules }) => ({ modules: moduleNames(catalog, modules, [name]) }), {
        restore: [name],
      }),
    /** As a new release would: changes the template whose path ends so. */
    release(name: string, change: (text: string) => string) {
      const earlier = changed.get(name) ?? ((text) => text);
      changed.set(name, (text) => change(earlier(text)));
    },
  };
}

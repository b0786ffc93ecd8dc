// What `add`, `import` and a second `init` share: they change the answers that a project has.

import { existsSync } from "node:fs";
import path from "node:path";
import { formatAnswers } from "../generate/answers/format.ts";
import type { AnswerFields, Answers } from "../generate/answers/schema.ts";
import { withDetected } from "../generate/detect/detect.ts";
import { type Catalog, moduleNames } from "../generate/modules/catalog.ts";
import { requiredAnswers } from "../generate/modules/check-answers.ts";
import { editAnswers } from "../generate/modules/edit-answers.ts";
import type { Request } from "../generate/pipeline.ts";
import { ANSWERS, LOCK } from "../shared/paths.ts";
import type { Setting } from "./interview/interview.ts";
import type { Replies } from "./interview/replies.ts";

interface Rerun extends Setting {
  /** Each of its keys replaces the stored one. */
  given?: AnswerFields;
  /** They add; only `remove` takes a module away. */
  added?: string[];
  asking?: boolean;
  /** What stands for the stored answers in a project that has none. */
  adopted?: Answers;
}

/** A project that we never wrote to is adopted: it gets answers of its own, and just the modules that it is given. */
export function adoptedAnswers(root: string, catalog: Catalog): Answers | undefined {
  if ([ANSWERS, LOCK].some((file) => existsSync(path.join(root, file)))) return undefined;
  return withDetected({ version: 1, from: catalog.from, modules: [] }, root, catalog);
}

export async function rerunRequest(rerun: Rerun): Promise<Request> {
  const { root, catalog, given, added, asking, adopted } = rerun;
  let replies: Replies = given ?? {};
  if (asking) {
    const { revisit } = await import("./interview/revisit.ts");
    replies = await revisit(adopted ?? requiredAnswers(root, catalog), added, rerun);
  }
  const { personal, ...changes } = replies;
  const more = [...(changes.modules ?? []), ...(added ?? [])];
  const change = ({ modules }: Answers) => ({
    ...changes,
    modules: more.length > 0 ? moduleNames(catalog, modules, more) : modules,
  });
  const answers = (current: string | undefined) =>
    current === undefined && adopted
      ? formatAnswers({ ...adopted, ...change(adopted) })
      : editAnswers(current, catalog, change);
  return { root, catalog, answers, personal };
}

// `init` in a project that has a harness.

import type { AnswerFields } from "../generate/answers/schema.ts";
import { type Catalog, moduleNames } from "../generate/modules/catalog.ts";
import { parseAnswers } from "../generate/modules/check-answers.ts";
import { editAnswers } from "../generate/modules/edit-answers.ts";
import { type Request, readAnswersText, requireAnswers } from "../generate/pipeline.ts";
import { ANSWERS } from "../shared/paths.ts";
import type { Replies } from "./interview/replies.ts";

interface Rerun {
  root: string;
  catalog: Catalog;
  /** From `--answers`. Each of its keys replaces the stored one. */
  given?: AnswerFields;
  /** From `--modules` and `--preset`. They add; only `remove` takes a module away. */
  added?: string[];
  asking: boolean;
  pi?: string;
}

export async function rerunRequest({
  root,
  catalog,
  given,
  added,
  asking,
  pi,
}: Rerun): Promise<Request> {
  let replies: Replies = given ?? {};
  if (asking) {
    const stored = parseAnswers(requireAnswers(readAnswersText(root)), ANSWERS, catalog);
    replies = await (await import("./interview/revisit.ts")).revisit(stored, added, {
      root,
      catalog,
      pi,
    });
  }
  const { personal, ...changes } = replies;
  const answers = (current: string | undefined) =>
    editAnswers(requireAnswers(current), catalog, (stored) => {
      const more = [...(changes.modules ?? []), ...(added ?? [])];
      return {
        ...changes,
        modules: more.length > 0 ? moduleNames(catalog, stored.modules, more) : stored.modules,
      };
    });
  return { root, catalog, answers, personal, copyAnswers: given !== undefined };
}

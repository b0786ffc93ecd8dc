// `update --detect`.

import { propose, withProposals } from "../generate/detect/proposals.ts";
import { parseAnswers } from "../generate/modules/check-answers.ts";
import { editAnswers } from "../generate/modules/edit-answers.ts";
import { type Request, readAnswersText, requireAnswers } from "../generate/pipeline.ts";
import { ANSWERS } from "../shared/paths.ts";
import { foundText } from "./report/found.ts";
import { confirmAndWrite, type WriteOptions } from "./write.ts";

export async function redetect(
  request: Request,
  options: WriteOptions,
  asking: boolean,
): Promise<void> {
  const { root, catalog } = request;
  const stored = parseAnswers(requireAnswers(readAnswersText(root)), ANSWERS, catalog);
  const proposals = propose(stored, root, catalog);
  const isTicking = asking && proposals.length > 0;
  const taken = isTicking
    ? await (await import("./interview/proposals.ts")).tickProposals(proposals)
    : proposals;
  const left = proposals.filter((proposal) => !taken.includes(proposal));

  const answers = (current: string | undefined) =>
    editAnswers(requireAnswers(current), catalog, (now) => withProposals(now, taken, left));
  const found = taken.map(({ key, value, source, owns }) => ({ key, value, source, owns }));
  const preface = isTicking ? "" : foundText(found, "New", Infinity) || "Nothing new was found.";
  await confirmAndWrite({ ...request, answers }, { ...options, preface, more: { found } }, asking);
}

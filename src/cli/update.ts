import { requireAnswers } from "../generate/answers/stored.ts";
import { propose, withProposals } from "../generate/detect/proposals.ts";
import { requiredAnswers } from "../generate/modules/check-answers.ts";
import { editAnswers } from "../generate/modules/edit-answers.ts";
import type { Request } from "../generate/pipeline.ts";
import { lessonAdditions } from "../generate/plan/lessons.ts";
import { openCatalog } from "./catalog.ts";
import { foundText } from "./report/found.ts";
import { requireRoot } from "./root.ts";
import { confirmAndWrite, mayConfirm, repair, type WriteOptions } from "./write.ts";

export async function update(options: WriteOptions & { detect?: boolean }): Promise<void> {
  const root = requireRoot();
  const asking = mayConfirm(options);
  await repair(root, options);
  const choose = () => (options.force ? "theirs" : undefined);
  const catalog = await openCatalog(root, { from: options.from });
  const request: Request = { root, catalog, answers: requireAnswers, choose, checksEnv: true };
  if (!options.detect) return confirmAndWrite(request, options, asking);

  const stored = requiredAnswers(root, catalog);
  const proposals = propose(stored, root, catalog);
  const isTicking = asking && proposals.length > 0;
  const taken = isTicking
    ? await (await import("./interview/proposals.ts")).tickProposals(proposals)
    : proposals;
  const left = proposals.filter((proposal) => !taken.includes(proposal));

  const answers = (current: string | undefined) =>
    editAnswers(current, catalog, (now) => withProposals(now, taken, left));
  const found = taken.map(({ key, value, source, owns }) => ({ key, value, source, owns }));
  const preface = isTicking ? "" : foundText(found, "New", Infinity) || "Nothing new was found.";
  const additions = lessonAdditions(taken.map(({ value, lessons = [] }) => [value, lessons]));
  await confirmAndWrite(
    { ...request, answers, additions },
    { ...options, preface, more: { found } },
    asking,
  );
}

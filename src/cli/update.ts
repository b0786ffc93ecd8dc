import { type Request, requireAnswers } from "../generate/pipeline.ts";
import { openCatalog } from "./catalog.ts";
import { requireRoot } from "./root.ts";
import { confirmAndWrite, mayConfirm, repair, type WriteOptions } from "./write.ts";

export async function update(options: WriteOptions & { detect?: boolean }): Promise<void> {
  const root = requireRoot();
  const asking = mayConfirm(options);
  await repair(root, options);
  const choose = () => (options.force ? "theirs" : undefined);
  const catalog = await openCatalog(root, options.from);
  const request: Request = { root, catalog, answers: requireAnswers, choose, checksEnv: true };
  if (options.detect) return (await import("./redetect.ts")).redetect(request, options, asking);
  await confirmAndWrite(request, options, asking);
}

import { requireAnswers } from "../pipeline.ts";
import { openCatalog } from "./catalog.ts";
import { requireRoot } from "./root.ts";
import { carryOut, mayConfirm, repair, type WriteOptions } from "./write.ts";

export async function update(options: WriteOptions): Promise<void> {
  const root = requireRoot();
  const asking = mayConfirm(options);
  await repair(root, options);
  const choose = () => (options.force ? "theirs" : undefined);
  await carryOut(
    { root, catalog: openCatalog(root, options.from), answers: requireAnswers, choose },
    options,
    asking,
  );
}

import { findModule } from "../generate/modules/catalog.ts";
import { openCatalog } from "./catalog.ts";
import { adoptedAnswers, rerunRequest } from "./rerun.ts";
import { findRoot, projectTop } from "./root.ts";
import { confirmAndWrite, mayConfirm, repair, type WriteOptions } from "./write.ts";

export async function add(names: string[], options: WriteOptions & { pi?: string }): Promise<void> {
  const root = findRoot() ?? projectTop();
  const catalog = await openCatalog(root, { from: options.from, adding: names });
  const added = names.map((name) => findModule(catalog, name).name);
  const asking = mayConfirm(options);
  await repair(root, options);

  const adopted = adoptedAnswers(root, catalog);
  const request = await rerunRequest({ root, catalog, pi: options.pi, added, asking, adopted });
  const choose = ({ module }: { module: string }) =>
    options.force && added.includes(module) ? "replace" : undefined;
  await confirmAndWrite({ ...request, restore: added, choose }, options, asking);
}

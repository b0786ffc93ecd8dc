// `.harness/`, where runs, handoffs and copies are kept.
import fs from "node:fs";
import path from "node:path";
import { SKIP_CONFIGS } from "./skip-configs.ts";

/** Makes the folder, which keeps itself out of git, and out of the same checks as `.pi/` does. */
export function storeFolder(root: string): string {
  const store = path.join(root, ".harness");
  fs.mkdirSync(store, { recursive: true });
  const configs = SKIP_CONFIGS.filter(({ name }) => fs.existsSync(path.join(root, ".pi", name)));
  for (const { name, text } of [{ name: ".gitignore", text: "*\n" }, ...configs]) {
    if (!fs.existsSync(path.join(store, name))) fs.writeFileSync(path.join(store, name), text);
  }
  return store;
}

/** Such as 20260131-094500, in UTC. Names that begin with it sort by time. */
export const stampOf = (time: string): string =>
  time.slice(0, 19).replace(/[-:]/g, "").replace("T", "-");

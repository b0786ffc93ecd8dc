// `.harness/`, where runs, handoffs and copies are kept.
import fs from "node:fs";
import path from "node:path";

/** Makes the folder, which keeps itself out of git. */
export function storeFolder(root: string): string {
  const store = path.join(root, ".harness");
  fs.mkdirSync(store, { recursive: true });
  if (!fs.existsSync(path.join(store, ".gitignore")))
    fs.writeFileSync(path.join(store, ".gitignore"), "*\n");
  return store;
}

/** Such as 20260131-094500, in UTC. Names that begin with it sort by time. */
export const stampOf = (time: string): string =>
  time.slice(0, 19).replace(/[-:]/g, "").replace("T", "-");

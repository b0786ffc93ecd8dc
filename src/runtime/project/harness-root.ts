// Which harness a folder belongs to.
import { homedir } from "node:os";
import { child, folderAndParents, lstat, real, resolve } from "../../shared/disk.ts";

const HARNESS_SIGNS = ["harness.yaml", "damage-control-rules.yaml", "lib/harness-shared.ts"];

/** The nearest folder whose `.pi/` holds one of these files. Pi's own folders are no project's. */
export function harnessAbove(folder: string, signs = HARNESS_SIGNS): string | undefined {
  const pisOwn = [child(homedir(), ".pi"), process.env.PI_CODING_AGENT_DIR ?? []].flat();
  return folderAndParents(folder).find(
    (one) =>
      signs.some((sign) => lstat(child(one, `.pi/${sign}`))) &&
      !pisOwn.some((own) => real(resolve(own)) === real(resolve(one, ".pi"))),
  );
}

// The guard's checkpoints show which files a call changed. This passes them on to other extensions.
import path from "node:path";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { slashed, within } from "../../shared/disk.ts";
import { git, splitOnNul } from "../../shared/git.ts";
import { realProjectRoot } from "./lineage.ts";

/** Its data is a list of full paths. */
export const FILES_CHANGED = "harness:files-changed";

/**
 * Gives a function that names the project's files which this turn's calls changed, from its root.
 * Those that git ignores are left out. Without the guard there are none.
 */
export function watchChanges(pi: ExtensionAPI): (cwd: string) => Promise<string[]> {
  let changed: string[] = [];
  pi.on("turn_start", () => {
    changed = [];
  });
  pi.events.on(FILES_CHANGED, (files) => {
    changed = changed.concat(files as string[]);
  });
  return async (cwd) => {
    const root = realProjectRoot(cwd);
    const files = [...new Set(changed)]
      .filter((file) => within(file, root))
      .map((file) => slashed(path.relative(root, file)))
      .filter((file) => !/(^|\/)\.(git|harness)(\/|$)/.test(file));
    if (files.length === 0) return [];
    const asking = git(["check-ignore", "-z", "--stdin"], { cwd: root, input: files.join("\0") });
    const ignored = new Set(splitOnNul(await asking.catch(() => "")));
    return files.filter((file) => !ignored.has(file));
  };
}

// Tells a call that is known to write from one that only may, such as a test run.
import { type Activity, isChange, type Place } from "../rules/activity.ts";
import { isTemporary } from "../rules/paths.ts";

const GIT_WRITES =
  /^git (add|am|apply|checkout|cherry-pick|clean|commit|merge|mv|pull|push|rebase|reset|restore|revert|rm|stash|switch)( |$)/;

/** It changes no file. */
const NEW_BRANCH = /^git (checkout|switch)( -q)? -[bc] \S+$/;

/** What a project's script does on the way, such as clearing a cache, does not count. Nor does a temporary file. */
export function isKnownToWrite(
  { effects, harms, texts, gitFolders }: Activity,
  place: Place,
): boolean {
  const writes = effects.filter((one) => isChange(one) && !one.maybe && !one.script);
  return (
    writes.some(({ path }) => !path.startsWith("/dev/") && !isTemporary(path, place)) ||
    harms.some(({ script }) => !script) ||
    (gitFolders.length > 0 &&
      texts.some(({ text, script }) => !script && GIT_WRITES.test(text) && !NEW_BRANCH.test(text)))
  );
}

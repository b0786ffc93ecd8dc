// A script may clean its own output without a question: what git ignores, what it makes again, or what is not there.

import { child, lstat, parentOf, real, resolve, within } from "../../shared/disk.ts";
import { gitList } from "../../shared/git.ts";
import { type Effect, type FromScript, type Place, UNKNOWN } from "../rules/activity.ts";
import { type Checkout, checkoutOf, ignoreListsFor } from "../rules/checkout.ts";
import { looksLikeData, matchPath } from "../rules/paths.ts";

/** Script names such as `db:reset`. Git ignores data too, so what such a script deletes is not assumed to be build output. */
const DESTROYS_DATA =
  /(^|[\W_])(wipe|nuke|reset|purge|destroy|drop|fresh|db|database|data)([\W_]|$)/i;

/** Builds write to these, but some projects keep source there. So `readOnlyPaths` still holds for them. */
const OFTEN_OUTPUT =
  /\/(lib|bin|es|esm|cjs|umd|types|typings|gen|generated|vendor|site|temp)\/?$|\/output(\/|$)/;

/** Whether it comes from a script, and no script in the chain is named like `db:reset` or `wipe`. */
export const isRoutine = ({ script }: FromScript): boolean =>
  !!script && !script.some((name) => DESTROYS_DATA.test(name));

/** Marks the deletes that only clear build output, so that they do not ask. No-delete and no-access rules still apply to them. */
export function markScriptOutput(effects: Effect[], disposable: string[], place: Place): void {
  const losses = effects.filter(
    ({ script, action, moved, path }) =>
      script && !moved && (action === "delete" || action === "replace") && !path.includes(UNKNOWN),
  );
  if (losses.length === 0) return;
  const checkout = checkoutOf(place.cwd);
  const top = checkout?.top ?? place.root;
  const isMoving = effects.some(({ moved }) => moved);
  const mayBeOutput = (file: string) =>
    lstat(file) && within(parentOf(file), top) && !looksLikeData(file.slice(top.length));
  const candidates = new Map<Effect, string>();
  for (const effect of losses) {
    const file = real(resolve(effect.path));
    if (!isMoving && !lstat(file)) effect.sweeping = false;
    if (matchPath(disposable, file, place)) effect.rebuilt = true;
    else if (isRoutine(effect) && mayBeOutput(file)) candidates.set(effect, file);
  }
  const ignored = checkout && ignoredAmong([...candidates.values()], checkout);
  for (const [effect, file] of candidates) {
    effect.rebuilt = ignored?.has(file);
    // As in `rm -rf docs/api && mkdir docs/api`. Of a single file, `-r` takes no more than plain `rm` would.
    const isMadeAgain = effects.some(
      ({ action, path }) => action === "update" && path === effect.path,
    );
    if (
      effect.rebuilt ||
      OFTEN_OUTPUT.test(file.slice(top.length)) ||
      isMadeAgain ||
      lstat(file)?.isFile()
    )
      effect.sweeping = false;
  }
}

const ignoreCache = new Map<string, { stamp: string; isIgnored: boolean }>();

/** Git is asked again only when its index or a list of ignored files has changed. */
function ignoredAmong(files: string[], checkout: Checkout): Set<string> {
  const { top, gitFolder } = checkout;
  const stampOf = (file: string) => {
    const sources = [...ignoreListsFor(file, checkout), child(gitFolder, "index")];
    return sources.map((source) => lstat(source)?.mtimeMs).join();
  };
  const stale = files.filter((file) => ignoreCache.get(file)?.stamp !== stampOf(file));
  if (stale.length > 0) {
    const ignored = new Set(gitList(top, ["check-ignore", "-z", "--stdin"], stale.join("\0")));
    for (const file of stale)
      ignoreCache.set(file, { stamp: stampOf(file), isIgnored: ignored.has(file) });
  }
  return new Set(files.filter((file) => ignoreCache.get(file)?.isIgnored));
}

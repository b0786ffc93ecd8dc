// Which paths git tracks. A disposable name counts only for what it does not.
import { changeStamp, child, lstat, parentOf } from "../../shared/disk.ts";
import { gitBytes } from "../../shared/git.ts";
import { type Checkout, checkoutOf } from "./checkout.ts";
import { stampedCache } from "./stamped-cache.ts";

/** These only keep an empty folder in git, as `tmp/.keep` does. */
const PLACEHOLDER = /\/\.(git)?(keep|ignore)$/;

/** `placeholder`: a folder whose only tracked files keep it in git. */
type Tracking = "tracked" | "placeholder" | "untracked";

const listings = stampedCache<Map<string, Tracking> | undefined>();

/** For a file or a folder. If git fails, all counts as tracked, so that nothing is taken for disposable. */
export function trackingOf(file: string, checkout = checkoutOf(parentOf(file))): Tracking {
  if (lstat(child(file, ".git"))) return "tracked";
  if (!checkout) return "untracked";
  const paths = trackedPaths(checkout);
  return paths ? (paths.get(file.slice(child(checkout.top, "").length)) ?? "untracked") : "tracked";
}

/** Git is asked again only when its index has changed. */
function trackedPaths({ top, gitFolder }: Checkout): Map<string, Tracking> | undefined {
  const index = lstat(child(gitFolder, "index"));
  return listings(top, index ? changeStamp(index) : "", () => {
    const printed = index ? gitBytes(top, ["ls-files", "-z"])?.toString() : "";
    return printed === undefined ? undefined : withTheirFolders(printed.split("\0"));
  });
}

function withTheirFolders(files: string[]): Map<string, Tracking> {
  const paths = new Map<string, Tracking>();
  for (const file of files) {
    paths.set(file, "tracked");
    const tracking = PLACEHOLDER.test(file) ? "placeholder" : "tracked";
    for (let end = file.lastIndexOf("/"); end > 0; end = file.lastIndexOf("/", end - 1)) {
      if (paths.get(file.slice(0, end)) === "tracked") break;
      paths.set(file.slice(0, end), tracking);
    }
  }
  return paths;
}

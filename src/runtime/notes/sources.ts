// Which files may be sent to the model unasked: the project's own, and none that is closed, ignored or vendored.
import type { Place } from "../../guard/rules/activity.ts";
import {
  type Checkout,
  checkoutOf,
  ignoreListsFor,
  sharedGitFolder,
} from "../../guard/rules/checkout.ts";
import { matchPath } from "../../guard/rules/paths.ts";
import type { Rules } from "../../guard/rules/rules-format.ts";
import { stampedCache } from "../../guard/rules/stamped-cache.ts";
import {
  attempt,
  changeStamp,
  child,
  FOREIGN,
  lstat,
  parentOf,
  real,
  startOfText,
  stat,
  within,
} from "../../shared/disk.ts";
import { gitList, gitSync } from "../../shared/git.ts";
import { ANSWERS } from "../../shared/paths.ts";

/** Well over what is sent, so that a secret at the cut is still whole when it is masked. */
const MOST_BYTES = 100_000;
const VENDORED =
  /^(deps|extern(al)?)\/|(^|\/)(_?vendor(ed)?|(third|3rd)[-_]?party|bower_components|site-packages|Pods|Carthage)\//i;

const gitAnswers = stampedCache<{ isIgnored: boolean; vendored: string }>();

export const clean = (text: string): string =>
  text.slice(0, MOST_BYTES).replace(/\r\n?/g, "\n").trim();

export class Sources {
  readonly place: Place;
  /** The project's root in the checkout that Pi works in, which may be a worktree. */
  readonly workRoot: string;
  private readonly closed: string[];

  constructor(place: Place, rules: Rules) {
    this.place = place;
    this.closed = rules.zeroAccessPaths;
    this.workRoot = workRootOf(place);
  }

  /** With LF line ends and no BOM. Empty if it is absent, is no text, or may not be sent. */
  read(file: string): string {
    const isAllowed = stat(file)?.isFile() && this.isOwn(real(file)) && !this.isClosed(file);
    return isAllowed ? clean(startOfText(file, MOST_BYTES)) : "";
  }

  isInRepository(file: string): boolean {
    return !!this.rootFor(file);
  }

  /** The glob that covers a file. Globs start at the project's root, and one with no slash holds in any folder. */
  match(globs: string[], file: string): string | undefined {
    const root = this.rootFor(file) ?? this.workRoot;
    const fromRoot = globs.map((glob) => glob.replace(/^(!?)\//, "$1./"));
    return attempt(() => matchPath(fromRoot, file, { ...this.place, root, cwd: root }));
  }

  private rootFor(file: string): string | undefined {
    return [this.workRoot, this.place.root].find((root) => within(file, topOf(root)));
  }

  private isClosed(file: string): boolean {
    return [file, real(file)].some((name) => matchPath(this.closed, name, this.place));
  }

  private isOwn(file: string): boolean {
    const root = this.rootFor(file);
    if (!root) return false;
    const name = file.slice(child(within(file, root) ? root : topOf(root), "").length);
    const checkout = checkoutOf(parentOf(file));
    // A submodule, or a clone inside the project, is someone else's.
    if (checkout?.top !== checkoutOf(root)?.top) return false;
    if (name.split("/").some((part) => FOREIGN.has(part))) return false;
    if (!checkout) return !VENDORED.test(name);

    const { isIgnored, vendored } = askGit(file, checkout);
    // One who keeps the whole harness out of git still means its lessons.
    const isExcused = () =>
      name.startsWith(".pi/agents/") && askGit(child(root, ANSWERS), checkout).isIgnored;
    if (isIgnored && !isExcused()) return false;
    return vendored === "unspecified" ? !VENDORED.test(name) : /^(unset|false)$/.test(vendored);
  }
}

export const topOf = (root: string): string => checkoutOf(root)?.top ?? root;

function workRootOf({ root, cwd }: Place): string {
  const [own, main] = [checkoutOf(cwd), checkoutOf(root)];
  const shared = ({ gitFolder }: Checkout) => real(sharedGitFolder(gitFolder));
  if (own && main && shared(own) === shared(main)) return own.top + root.slice(main.top.length);
  // /best-of makes worktrees even of a project that is in no repository.
  const isWorktree = own && shared(own) !== real(own.gitFolder);
  return within(cwd, root) && !isWorktree ? root : cwd;
}

/** Git is asked again only when a file that has a say has changed. If it fails, the file counts as ignored. */
function askGit(file: string, checkout: Checkout) {
  const stamps = ignoreListsFor(file, checkout)
    .flatMap((list) => [list, list.replace(/ignore$/, "attributes")])
    .concat(child(checkout.gitFolder, "index"))
    .map(lstat)
    .map((stats) => stats && changeStamp(stats));
  return gitAnswers(file, stamps.join(), () => {
    const ignored = gitSync(checkout.top, ["check-ignore", "-q", "--", file], { timeout: 5000 });
    const isIgnored = ignored.status !== 1;
    const attribute = ["check-attr", "-z", "linguist-vendored", "--", file];
    return { isIgnored, vendored: gitList(checkout.top, attribute)[2] ?? "unspecified" };
  });
}

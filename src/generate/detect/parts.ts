// Which stacks a project has, and where.
import { codeOf, sizeOf } from "./code-size.ts";
import { Directory } from "./directory.ts";
import { isIn, type ProjectFiles } from "./project-files.ts";
import type { Manifest, Stack } from "./stacks/stack.ts";
import { STACKS } from "./stacks.ts";
import { workspaces } from "./workspaces.ts";

/** One stack in one folder. */
export interface Part extends Manifest {
  stack: Stack;
  dir: Directory;
  /** The manifest's path. */
  source: string;
  /** How much of the project's code is its stack's and in its folder, from 0 to 1. With no code yet, all have an equal share. */
  share: number;
}

type Unmeasured = Omit<Part, "share">;

const NOT_THE_PRODUCT =
  /(^|\/)(\..*|_.*|docs?|documentation|website|(example|sample|demo|fixture|template|script|tool|test|benchmark|playground)s?|bench(es)?|e2e|fuzz|testdata|hack|contrib|deps|extern(al)?)(\/|$)/i;

/** A phone app's shells, which the stack at the root builds. */
const SHELLS = /^(android|ios|macos|windows|linux)$/;

/** A stack that has no other marker comes first. */
const BY_WEAK_MARKER = STACKS.toSorted((a, b) => +!!a.markers.length - +!!b.markers.length);

/** Where a repository with nothing at its root keeps its packages. */
const IN_CONTAINER = /^(apps|packages|pkgs|services|libs|crates)\/[^/]+$/;

const MOST_FOLDERS = 40;

/** The stack with the most code comes first, and of one stack the root's part. */
export function findParts(files: ProjectFiles): Part[] {
  const code = codeOf(files);
  const marked = markedParts(files);
  const all = [...marked, ...unmarkedParts(files, marked)];
  const total = sizeOf(code) + sizeOf(all);
  const measured = all.map((part) => {
    const { folder } = part.dir;
    const own = code.filter((one) => one.stack === part.stack.name && isIn(one.folder, folder));
    return { ...part, share: total > 0 ? (part.size ?? sizeOf(own)) / total : 1 / all.length };
  });
  const shareOf = ({ stack }: Part) => {
    const alike = measured.filter((part) => part.stack.name === stack.name);
    return (
      alike.find(({ dir }) => !dir.folder)?.share ??
      alike.reduce((sum, { share }) => sum + share, 0)
    );
  };
  const isInner = ({ dir }: Part) => Number(dir.folder !== "");
  const sorted = measured.toSorted(
    (a, b) => shareOf(b) - shareOf(a) || isInner(a) - isInner(b) || b.share - a.share,
  );
  return sorted.filter(
    (part) => !part.stack.deploys || (part.stack === sorted[0]?.stack && shareOf(part) >= 0.5),
  );
}

/** A stack that needs no manifest is at the root, if it has code anywhere. */
function unmarkedParts(files: ProjectFiles, marked: Unmeasured[]): Unmeasured[] {
  const dir = new Directory(files);
  return STACKS.filter((stack) => stack.needsNoManifest).flatMap((stack) => {
    const source = codeOf(files).find((one) => one.stack === stack.name)?.example;
    const isMarked = marked.some((part) => part.stack === stack && !part.dir.folder);
    return source && !isMarked ? { ...stack.read(dir), stack, dir, source } : [];
  });
}

/** The root's stacks, then those one folder down and in workspaces. */
function markedParts(files: ProjectFiles): Unmeasured[] {
  const atRoot = partsOf(new Directory(files), BY_WEAK_MARKER);
  const isAlone = atRoot.every(({ stack }) => stack.deploys);
  const weak = BY_WEAK_MARKER.filter((stack) => isAlone || stack.isWeakMarkerEnough);
  const isBuiltFromRoot = ({ stack }: Unmeasured) =>
    stack.buildsSubfolders && atRoot.some((part) => part.stack.name === stack.name);

  // An Xcode project's folder need not hold a file itself.
  const oneDown = files
    .folders()
    .flatMap((folder) => /^[^/]+(?=$|\/[^/]+\.xcodeproj$)/.exec(folder) ?? []);
  const declared = workspaces(files);
  const undeclared =
    isAlone && declared.length === 0 ? files.folders().filter((one) => IN_CONTAINER.test(one)) : [];
  const inner = [...new Set([...oneDown, ...declared, ...undeclared])]
    .filter((folder) => !NOT_THE_PRODUCT.test(folder) && (isAlone || !SHELLS.test(folder)))
    .map((folder) => new Directory(files, folder))
    .filter((dir) => stacksIn(dir, BY_WEAK_MARKER).length > 0)
    .slice(0, MOST_FOLDERS)
    .flatMap((dir) => partsOf(dir, weak))
    .filter((part) => !isBuiltFromRoot(part));
  return [...atRoot, ...inner.sort((a, b) => rank(a) - rank(b))];
}

const rank = ({ stack }: Unmeasured): number => STACKS.findIndex(({ name }) => name === stack.name);

/** Each with the file that shows it. `weak` are the stacks whose weak marker counts. */
function stacksIn(dir: Directory, weak: Stack[]): { stack: Stack; marker: string }[] {
  const marked = (stack: Stack, [marker]: string[]) => (marker ? { stack, marker } : []);
  const here = STACKS.flatMap((stack) =>
    marked(stack, [
      ...stack.markers.flatMap((pattern) => dir.names(pattern)),
      ...(stack.folderMarker ? dir.subfolders(stack.folderMarker) : []),
    ]),
  );
  const strong = here.filter(
    (one) => one === here.find(({ stack }) => stack.name === one.stack.name),
  );
  if (strong.some(({ stack }) => !stack.deploys)) return strong;
  const weakly = weak.flatMap((stack) =>
    marked(stack, stack.weakMarker ? dir.names(stack.weakMarker) : []),
  );
  return [...weakly.slice(0, 1), ...strong];
}

const partsOf = (dir: Directory, weak: Stack[]): Unmeasured[] =>
  stacksIn(dir, weak).map(({ stack, marker }) => ({
    ...stack.read(dir),
    stack,
    dir,
    source: dir.path(marker),
  }));

// Which stacks a project has, and where.
import { Directory } from "./directory.ts";
import type { ProjectFiles } from "./project-files.ts";
import type { Manifest, Stack } from "./stacks/stack.ts";
import { STACKS } from "./stacks.ts";
import { workspaces } from "./workspaces.ts";

/** One stack in one folder. */
export interface Part extends Manifest {
  stack: Stack;
  dir: Directory;
  /** The manifest's path. */
  source: string;
}

const NOT_THE_PRODUCT =
  /(^|\/)(\..*|_.*|docs?|documentation|website|(example|sample|demo|fixture|template|script|tool|test|benchmark|playground)s?|bench(es)?|e2e|fuzz|testdata|hack|contrib|deps|extern(al)?)(\/|$)/i;

/** A phone app's shells, which the stack at the root builds. */
const SHELLS = /^(android|ios|macos|windows|linux)$/;

/** A stack that has no other marker comes first. */
const BY_WEAK_MARKER = STACKS.toSorted((a, b) => +!!a.markers.length - +!!b.markers.length);

const MOST_FOLDERS = 40;

/** The root's stacks, then those one folder down and in workspaces. */
export function findParts(files: ProjectFiles): Part[] {
  const atRoot = partsOf(new Directory(files), BY_WEAK_MARKER);
  const isAlone = atRoot.length === 0;
  const weak = BY_WEAK_MARKER.filter((stack) => isAlone || stack.isWeakMarkerEnough);
  const isBuiltFromRoot = ({ stack }: Part) =>
    stack.buildsSubfolders && atRoot.some((part) => part.stack.name === stack.name);

  const oneDown = files.folders().filter((folder) => folder && !folder.includes("/"));
  const inner = [...new Set([...oneDown, ...workspaces(files)])]
    .filter((folder) => !NOT_THE_PRODUCT.test(folder) && (isAlone || !SHELLS.test(folder)))
    .map((folder) => new Directory(files, folder))
    .filter((dir) => stacksIn(dir, BY_WEAK_MARKER).length > 0)
    .slice(0, MOST_FOLDERS)
    .flatMap((dir) => partsOf(dir, weak))
    .filter((part) => !isBuiltFromRoot(part));
  return [...atRoot, ...inner.sort((a, b) => rank(a) - rank(b))];
}

const rank = ({ stack }: Part): number => STACKS.findIndex(({ name }) => name === stack.name);

/** Each with the file that shows it. `weak` are the stacks whose weak marker counts. */
function stacksIn(dir: Directory, weak: Stack[]): { stack: Stack; marker: string }[] {
  const marked = (stack: Stack, markers: RegExp[]) => {
    const [marker] = markers.flatMap((pattern) => dir.names(pattern));
    return marker ? { stack, marker } : [];
  };
  const here = STACKS.flatMap((stack) => marked(stack, stack.markers));
  if (here.length === 0)
    return weak.flatMap((stack) => marked(stack, [stack.weakMarker ?? []].flat())).slice(0, 1);
  return here.filter((one) => one === here.find(({ stack }) => stack.name === one.stack.name));
}

const partsOf = (dir: Directory, weak: Stack[]): Part[] =>
  stacksIn(dir, weak).map(({ stack, marker }) => ({
    ...stack.read(dir),
    stack,
    dir,
    source: dir.path(marker),
  }));

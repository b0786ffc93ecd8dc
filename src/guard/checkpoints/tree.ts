// Compares trees of nodes, and writes one down as its difference from another.
import { child, within } from "../../shared/disk.ts";
import { type DiskNode, isSameState } from "./state.ts";

/** The files and folders that were looked at, by absolute path. Undefined where nothing was there. */
export type Roots = Map<string, DiskNode | undefined>;

export interface Difference {
  file: string;
  before?: DiskNode;
  after?: DiskNode;
}

/** A folder comes before what is in it. */
export function* differences(
  file: string,
  before: DiskNode | undefined,
  after: DiskNode | undefined,
): Generator<Difference> {
  if (before === after || before?.left === "disposable") return;
  const isGone = after?.left === "disposable" && after.kind !== before?.kind;
  if (after?.left === "disposable" && !isGone) return;
  const now = isGone ? undefined : after;
  // A folder that was skipped for its contents (a database server's data, or too many files) no longer has them.
  const isEmptied = /^(server|many)$/.test(before?.left ?? "") && !now?.left;
  if (isEmptied || !isSameState(before, now)) yield { file, before, after: now };
  // Of a folder that was not listed, nothing more is known.
  if ([before, now].some((node) => node?.kind === "folder" && !node.children)) return;
  for (const [name, node] of before?.children ?? []) {
    const other = now?.children?.get(name);
    if (node !== other) yield* differences(child(file, name), node, other);
  }
  for (const [name, node] of now?.children ?? []) {
    if (!before?.children?.has(name)) yield* differences(child(file, name), undefined, node);
  }
}

export function* nodesBelow(file: string, node?: DiskNode): Generator<[string, DiskNode]> {
  if (node) yield [file, node];
  for (const [name, inner] of node?.children ?? []) yield* nodesBelow(child(file, name), inner);
}

/** The node at a path, or that of the folder above it that was left out. */
export function nodeAt(roots: Roots, file: string): DiskNode | undefined {
  if (roots.has(file)) return roots.get(file);
  const [root] = [...roots.keys()]
    .filter((folder) => within(file, folder))
    .sort()
    .reverse();
  if (root === undefined) return undefined;
  let node = roots.get(root);
  for (const name of file.slice(root.length).split("/").filter(Boolean)) {
    if (node?.kind === "folder" && node.left) break;
    node = node?.children?.get(name);
  }
  return node;
}

/** A node with only those children that differ from the base's. Null stands for one that is gone. */
export interface TreePatch extends Omit<DiskNode, "children"> {
  children?: [string, TreePatch | null][];
}

export function patchFor(base: DiskNode | undefined, node: DiskNode): TreePatch {
  const { children, ...own } = node;
  if (!children) return own;
  const changed: [string, TreePatch | null][] = [];
  for (const [name, inner] of children) {
    const was = base?.children?.get(name);
    if (was !== inner) changed.push([name, patchFor(was, inner)]);
  }
  for (const name of base?.children?.keys() ?? []) {
    if (!children.has(name)) changed.push([name, null]);
  }
  return { ...own, children: changed };
}

export function patched(base: DiskNode | undefined, patch: TreePatch): DiskNode {
  const { children: changed, ...own } = patch;
  if (!changed) return own;
  const children = new Map(base?.children);
  for (const [name, inner] of changed) {
    if (inner) children.set(name, patched(children.get(name), inner));
    else children.delete(name);
  }
  return { ...own, children };
}

import path from "node:path";
import type { Outcome } from "../../generate/pipeline.ts";
import { type Change, type ChangeKind, OWN, writesOf, YOURS } from "../../generate/plan/change.ts";
import { gitIgnores } from "../../generate/project/git-ignores.ts";
import { groupBy } from "../../shared/group-by.ts";
import { ANSWERS } from "../../shared/paths.ts";
import { counted } from "../../shared/text.ts";
import type { Warning } from "../../shared/warning.ts";
import { importedText } from "./imported.ts";
import { paint, printable, type Style } from "./style.ts";
import { drawTree, type Leaf } from "./tree.ts";

const STYLES: Record<ChangeKind, Style> = {
  create: "green",
  update: "cyan",
  merge: "cyan",
  replace: "yellow",
  delete: "yellow",
  keep: "yellow",
  absent: "dim",
  conflict: "red",
  wait: "yellow",
  unchanged: "dim",
};

const LIB = ".pi/lib/";

export const hasConflict = ({ changes }: Outcome): boolean =>
  changes.some((change) => change.action === "conflict");

const isFirstRun = (changes: Change[]): boolean =>
  changes.some(({ path, action }) => path === ANSWERS && action === "create");

/** Node keeps an `.mjs` file that it has loaded, or has failed to, across /reload. */
export const howToReload = (changes: Change[]): string =>
  changes.some(({ path, writes }) => path.endsWith(".mjs") && writes.length > 0)
    ? "If Pi is running, start it again."
    : "In a running Pi, type /reload.";

export function changesJson(
  root: string,
  { modules, changes, warnings, pin, imported }: Outcome,
  dryRun: boolean,
): object {
  const files = changes.map(({ path, module, action, note, from, copy }) => ({
    path,
    module,
    action,
    note,
    from,
    copy,
  }));
  return {
    version: 1,
    root,
    dryRun,
    modules,
    files,
    warnings,
    pin,
    brought: imported?.brought,
    left: imported?.left,
  };
}

/** The files that change or need a word. Routine changes in `lib/` share a line. */
export function changesTree(changes: Change[]): string {
  const isFirst = isFirstRun(changes);
  const shown = changes.filter((change) => change.action !== "unchanged");
  const isRoutine = ({ path, action, copy }: Change) =>
    path.startsWith(LIB) && !copy && ["create", "update", "delete"].includes(action);
  const leaves = shown.filter((change) => !isRoutine(change)).map(toLeaf);
  const routine = groupBy(shown.filter(isRoutine), ({ action }) => action);
  const tally = [...routine].map(
    // A first run gives one count, of all its files.
    ([action, files]) =>
      paint(STYLES[action], action) +
      (isFirst ? ": the runtime" : ` ${counted(files.length, "file")}`),
  );
  return drawTree(routine.size ? [...leaves, { path: LIB, note: tally.join(", ") }] : leaves);
}

function toLeaf({ path, action, note, from, copy }: Change): Leaf {
  const details = [from && `was ${from}`, note, copy && `copy in ${copy}`]
    .filter(Boolean)
    .join("; ");
  return { path, note: paint(STYLES[action], action) + (details && `: ${printable(details)}`) };
}

export const warningLine = ({ message }: Warning): string =>
  `${paint("yellow", "Warning:")} ${printable(message)}`;

/** `seen`: the user has just looked at the tree and the warnings. `anyFolder`: the personal guard is installed. */
export function changesText(
  root: string,
  outcome: Outcome,
  { dryRun, seen, anyFolder }: { dryRun: boolean; seen: boolean; anyFolder: boolean },
): string {
  const { changes, warnings } = outcome;
  const parts = seen ? [] : [changesTree(changes), warnings.map(warningLine).join("\n")];
  return [
    ...parts,
    summary(root, changes, dryRun),
    dryRun ? "" : nextSteps(root, outcome, anyFolder),
    outcome.imported && importedText(outcome.imported),
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** Such as "31 files: .pi/, PLAN.md": those that `git status -uall` shows afterwards. */
function filesInGit(root: string, changes: Change[]): string {
  const writes = writesOf(changes).filter(({ path }) => !path.startsWith(".harness/"));
  const inPi = writes.find(({ path }) => path === ".pi/.gitignore")?.bytes?.toString();
  const isIgnored = gitIgnores(root, { inPi });
  const paths = [...new Set(writes.map(({ path }) => path))].filter((file) => !isIgnored(file));
  if (paths.length === 0) return "only files that git ignores";
  const places = [
    ...new Set(paths.map((file) => printable(file.replace(/(?<=\/)(?<!\.\.\/).*/, "")))),
  ];
  return `${counted(paths.length, "file")}: ${places.sort().join(", ")}`;
}

function summary(root: string, changes: Change[], dryRun: boolean): string {
  const conflicts = changes.filter((change) => change.action === "conflict").length;
  const written = changes.filter(
    (change) => change.writes.length > 0 && change.action !== "conflict",
  );
  const main = written.filter(
    (change) => change.module !== OWN && !change.path.startsWith(LIB),
  ).length;
  const foreign = [
    ...new Set(changes.filter((change) => change.foreign).map((change) => change.module)),
  ];
  const amount = isFirstRun(changes)
    ? filesInGit(root, changes)
    : `${counted(main, "file")}${main < written.length ? ", besides the answers, the lock and lib" : ""}`;
  const done = dryRun
    ? `Dry run: nothing was written. It would change ${amount}.`
    : `Changed ${amount}.`;
  return [
    written.length > 0 ? done : conflicts === 0 && "Nothing to change.",
    foreign.length > 0 &&
      `Your files were kept. \`add ${foreign.join(" ")} --force\` takes the templates' and keeps a copy.`,
    conflicts > 0 &&
      `${counted(conflicts, "conflict")}. Bring what you want into your file, delete the .conflict file, and run \`update\`.`,
  ]
    .filter(Boolean)
    .join("\n");
}

function nextSteps(
  root: string,
  { changes, next = [], imported }: Outcome,
  anyFolder: boolean,
): string {
  const started =
    !imported && changes.some((change) => change.module === YOURS && change.writes.length > 0);
  if (started)
    return "It is yours, and a design until its TODO(harness) lines are filled in. Then /reload.";
  if (!isFirstRun(changes))
    return changes.some((change) => change.writes.length > 0)
      ? [howToReload(changes), ...next.map(printable)].join("\n")
      : "";
  const folder = path.relative(process.cwd(), root);
  const steps = [
    `Start \`pi\` at the project's root${folder && ` (${printable(folder)})`}${anyFolder ? ", or in any folder below it." : ". In a subfolder it loads none of this."}`,
    `Trust the folder when Pi asks. Until then ${anyFolder ? "only the guard holds" : "`pi -p` silently skips it all"}.`,
    "In a Pi that is running, and after you edit a file, type /reload.",
    ...next.map(printable),
    "Prove that it works: npx create-harness audit",
  ];
  return ["Next:", ...steps.map((step, index) => `  ${index + 1}. ${step}`)].join("\n");
}

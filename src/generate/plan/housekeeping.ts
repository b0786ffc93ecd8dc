// The small files that keep a harness in git and out of the project's checks.
// They depend on the project and not on the answers, so they are not in the lock. Each file marks its own generated part.
import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { isExtensionPlace } from "../../pi/resource-folders.ts";
import { LOCAL_SETTINGS } from "../../runtime/shared/settings-format.ts";
import { remember } from "../../shared/input/remember.ts";
import { ANSWERS, LOCK, MODULES_LOCK } from "../../shared/paths.ts";
import { SKIP_CONFIGS } from "../../shared/skip-configs.ts";
import type { Warning } from "../../shared/warning.ts";
import { CHECKS, type Checks, readChecks, spellCheckerLines } from "../project/checks.ts";
import { gitIgnores } from "../project/git-ignores.ts";
import type { RenderedFile } from "../render/file.ts";
import { outsideBlock, patternFor, withBlock } from "./block.ts";
import { type Change, changeTo, withCopy, writesOf, YOURS } from "./change.ts";
import { type Config, isOurConfig, linesToAdd, readsNested } from "./check-configs.ts";
import { type Disk, encodeLike } from "./disk.ts";
import { afterwards } from "./hold.ts";
import { leftOutGroups, leftOutWarning, neverCloned } from "./left-out.ts";
import { GITIGNORE, reincluded } from "./reinclude.ts";

const ATTRIBUTES = ".pi/.gitattributes";
const NPMIGNORE = ".pi/.npmignore";
const STORE = ".harness";

export const HOUSEKEEPING = [
  GITIGNORE,
  ATTRIBUTES,
  NPMIGNORE,
  ...SKIP_CONFIGS.map(({ name }) => `.pi/${name}`),
];

interface Project {
  root: string;
  disk: Disk;
  files: RenderedFile[];
}

/** Adds the housekeeping to a plan, and says what no file of ours can settle. */
export function withHousekeeping(
  planned: Change[],
  project: Project,
): { changes: Change[]; warnings: Warning[] } {
  const { root, disk, files } = project;
  const checks = files.length > 0 ? readChecks(root) : {};
  const configs = planConfigs(".pi", checks, project);
  const npmignore = planBlock(NPMIGNORE, checks.npm ? ["*"] : [], disk);
  const forChecks = [...configs, ...npmignore].filter(stays).map((change) => change.path);

  const locked = planned.filter(({ entry }) => entry && entry.module !== YOURS);
  const ours =
    files.length > 0 ? [...locked.map((change) => change.path), ANSWERS, ...locksIn(planned)] : [];
  const paths = [...ours, ...forChecks, ATTRIBUTES];
  // Personal settings outlive the last module, and must not turn up in git then.
  const leftBehind = existsSync(path.join(root, LOCAL_SETTINGS))
    ? [patternFor(LOCAL_SETTINGS)]
    : [];
  const lines = files.length > 0 ? ignoreLines(paths, planned, project) : leftBehind;
  const gitignore = planBlock(GITIGNORE, lines, disk);
  const small = [...forChecks, ...(lines.length > 0 ? [GITIGNORE] : []), ATTRIBUTES];
  const attributes = planBlock(ATTRIBUTES, generatedMarks(small, planned, project), disk);

  const before = gitIgnores(root);
  const after = gitIgnores(root, { inPi: gitignore[0]?.writes[0]?.bytes?.toString() });
  const settled = planned.map((change) =>
    change.action === "absent" && neverCloned(before, ours, change.path)
      ? notDeleted(change, after(change.path) !== undefined, files)
      : change,
  );
  const inPi = [...gitignore, ...attributes, ...npmignore, ...configs];
  // A team's module may write a file of one of these names, and then it is theirs.
  const free = inPi.filter((change) => !planned.some((other) => other.path === change.path));
  const changes = [...settled, ...free.filter((change) => change.writes.length > 0)];
  return {
    changes: [...changes, ...planStore(changes, project, checks)],
    warnings: [
      ...leftOutGroups(after, ours).map(leftOutWarning),
      ...linesToAdd(checks),
      ...(files.length > 0 ? spellCheckerLines(root) : []),
    ],
  };
}

/** `.harness/` keeps itself out of git and of the checks, from its first file on. */
export function planStore(
  changes: Change[],
  project: Omit<Project, "files">,
  checks: Checks = readChecks(project.root),
): Change[] {
  const gitignore = `${STORE}/.gitignore`;
  const isIgnored = project.disk.read(gitignore) !== undefined;
  const isUsed = writesOf(changes).some(
    (write) => write.bytes && write.path.startsWith(`${STORE}/`),
  );
  if (!isIgnored && !isUsed) return [];
  const ignoring = isIgnored ? [] : [changeTo(gitignore, Buffer.from("*\n"), project.disk)];
  // The backups stay when the last module goes, so these files are only ever added.
  const configs = planConfigs(STORE, checks, project).filter(({ action }) => action === "create");
  return [...ignoring, ...configs];
}

function ignoreLines(paths: string[], planned: Change[], { root, disk, files }: Project): string[] {
  const guard = files.filter(({ module }) => module === "guard").map((file) => file.path);
  const extensions = [...paths, ...disk.scripts()].filter(isExtensionPlace);
  const textOf = remember(afterwards(planned, disk));
  return reincluded({ root, paths, guard, extensions, textOf }, disk.read(GITIGNORE)?.text ?? "");
}

/** Git kept the file from this checkout. It is written if git takes it from now on. */
function notDeleted(change: Change, staysIgnored: boolean, files: RenderedFile[]): Change {
  const text = files.find((file) => file.path === change.path)?.text;
  if (staysIgnored || text === undefined)
    return { ...change, action: "unchanged", note: undefined };
  const writes = [{ path: change.path, bytes: Buffer.from(text) }];
  return { ...change, action: "create", note: "git had left it out", writes };
}

function generatedMarks(
  housekeeping: string[],
  planned: Change[],
  { files, disk }: Project,
): string[] {
  if (files.length === 0) return [];
  const hasUsersLines = (file: string) =>
    [GITIGNORE, ATTRIBUTES, NPMIGNORE].includes(file) &&
    outsideBlock(disk.read(file)?.text ?? "").trim() !== "";
  const runtime = planned.filter(({ entry }) => entry?.hashed).map((change) => change.path);
  return [...housekeeping.filter((file) => !hasUsersLines(file)), ...locksIn(planned), ...runtime]
    .filter((file) => file.startsWith(".pi/"))
    .sort()
    .map((file) => `${patternFor(file).replaceAll(" ", "[[:space:]]")} linguist-generated`);
}

function planConfigs(folder: string, checks: Checks, { root, disk }: Omit<Project, "files">) {
  const place = path.join(root, folder);
  const present = existsSync(place) ? readdirSync(place) : [];
  const hasRival = ({ tool, name }: Config) =>
    present.some(
      (other) => other !== name && other !== ".prettierignore" && CHECKS[tool].config.test(other),
    );

  return SKIP_CONFIGS.flatMap((config): Change[] => {
    const file = `${folder}/${config.name}`;
    const old = disk.read(file);
    if (old && !isOurConfig(config, old.text)) return [];
    const isWanted = readsNested(config.tool, checks[config.tool]) && !hasRival(config);
    if (!old && !isWanted) return [];
    const change = changeTo(file, isWanted ? encodeLike(old, config.text) : undefined, disk);
    return [old && old.text !== config.text ? withCopy(change, old, disk) : change];
  });
}

function planBlock(file: string, lines: string[], disk: Disk): Change[] {
  const old = disk.read(file);
  if (!old && lines.length === 0) return [];
  return [changeTo(file, withBlock(old?.bytes, lines), disk)];
}

const locksIn = (planned: Change[]): string[] =>
  planned.some((change) => change.path === MODULES_LOCK && stays(change))
    ? [LOCK, MODULES_LOCK]
    : [LOCK];

const stays = (change: Change): boolean => change.action !== "delete";

// Runs the project's tests on a candidate, and tells a failure of its code from one of its environment.
import path from "node:path";
import { pathToFileURL } from "node:url";
import { escapeRegExp, expandGlob } from "../../guard/rules/glob.ts";
import { child, entries, lstat, startOfText } from "../../shared/disk.ts";
import { parseRecord } from "../../shared/narrow.ts";
import { COMMAND_NOT_FOUND } from "../shared/check.ts";
import { runShell } from "../shared/shell.ts";
import { NO_TESTS, runJobCheck, testReport } from "../team/checks.ts";
import type { Job } from "../team/job.ts";
import { type Dependencies, isVirtualEnv } from "./dependencies.ts";

export interface Tested {
  passed: boolean;
  /** For the judge to read. */
  report: string;
  /** Why the tests could not run, if so. */
  obstacle?: string;
}

/** One candidate's copy of the project. */
export interface Workspace {
  /** The user's checkout, and the candidate's. */
  top: string;
  worktree: string;
  /** The project's root in the worktree. */
  cwd: string;
  dependencies: Dependencies;
  /** Why they could not be copied, if so. */
  copyFailure?: string;
}

/** Installed dependencies that are not copied. */
const LEFT_BEHIND = [".pnp.cjs", "vendor", ".pixi"];
const PYTHON_PROJECT = ["pyproject.toml", "setup.py"];
const PRINT_SITES = `python3 -c 'import site; print(*site.getsitepackages(), site.getusersitepackages(), sep="\\n")'`;

export async function testCandidate(
  job: Job,
  workspace: Workspace,
  command?: string,
): Promise<Tested> {
  if (!command) return { passed: true, report: NO_TESTS };
  const { dependencies, cwd } = workspace;
  const unable = (obstacle: string, output = ""): Tested => ({
    passed: false,
    obstacle,
    report: `\`${command}\` could not run, since ${obstacle}:\n\n${output}`.replace(/:\n\n$/, "."),
  });
  const obstacle =
    workspace.copyFailure ??
    (await dependencies.restore().then(() => undefined, copyFailure)) ??
    (await pythonObstacle(job, workspace));
  if (obstacle) return unable(obstacle);

  const { shellPath, shellCommandPrefix = "" } = job.pi.getSettings();
  const result = await runJobCheck(job, dependencies.rewritePaths(command), {
    cwd,
    env: dependencies.env(),
    // It may activate the user's environment by its full path.
    settings: { shellPath, shellCommandPrefix: dependencies.rewritePaths(shellCommandPrefix) },
  });
  const lack = !result.ok && missingDependency(job.root, workspace, result.exitCode);
  return lack
    ? unable(lack, result.output)
    : { passed: result.ok, report: testReport(command, result) };
}

export const copyFailure = ({ message }: Error): string =>
  `the dependencies could not be copied (${message})`;

/** Something missing from the workspace that explains a failure better than the candidate's code does. */
function missingDependency(
  root: string,
  workspace: Workspace,
  exitCode: number | null,
): string | undefined {
  const { top, worktree, cwd, dependencies } = workspace;
  if (exitCode === COMMAND_NOT_FOUND) return "a program that it needs is not installed";
  const isLeft = (name: string) =>
    (lstat(child(top, name)) && !lstat(child(worktree, name))) ||
    (lstat(child(root, name)) && !lstat(child(cwd, name)));
  const left = LEFT_BEHIND.find(isLeft);
  if (left) return `a candidate has no copy of ${left}`;

  const manifest = startOfText(child(cwd, "package.json"));
  const isInstalled =
    dependencies.copies.size > 0 ||
    [cwd, worktree].some((folder) =>
      ["node_modules", ".pnp.cjs"].some((name) => lstat(child(folder, name))),
    );
  if (/"(devD|d)ependencies"\s*:\s*\{\s*"/.test(manifest) && !isInstalled)
    return "the packages of package.json are not installed";
}

/** Why Python would import the user's code in place of the candidate's, if it would. */
async function pythonObstacle(job: Job, workspace: Workspace): Promise<string | undefined> {
  const { top, worktree, cwd, dependencies } = workspace;
  const environments = [...dependencies.copies.values()].filter(isVirtualEnv);
  for (const environment of environments) {
    const records = ["lib/*", "Lib"].flatMap((lib) =>
      expandGlob(`${lib}/site-packages/*.dist-info/direct_url.json`, environment),
    );
    const copy = records.find((file) => isCopyOf(worktree, path.resolve(environment, file)));
    if (copy)
      return `${path.basename(path.dirname(copy), ".dist-info")} is installed as a copy of your code. Install it with pip install -e`;
  }
  if (environments.length > 0 || !PYTHON_PROJECT.some((name) => lstat(child(cwd, name)))) return;

  // An environment that cannot be copied: conda's, or the system's.
  const { output } = await runShell(PRINT_SITES, { cwd: job.root, signal: job.signal });
  const leadsToUser = new RegExp(`${escapeRegExp(top)}([/"']|\\s*$)`, "m");
  const editable = output
    .split("\n")
    .flatMap((site) => entries(site).map(({ name }) => child(site, name)))
    .filter((file) => /(\.pth|\.egg-link|editable[^/]*\.py)$/.test(file))
    .find((file) => leadsToUser.test(startOfText(file)));
  return editable && `${editable} leads Python to your checkout. Use a virtual environment`;
}

/** `record` is pip's note of where a package came from, with its path already rewritten. */
function isCopyOf(worktree: string, record: string): boolean {
  const origin: { url?: string; dir_info?: { editable?: boolean } } = parseRecord(
    startOfText(record),
  );
  const isOurs = `${origin.url}/`.startsWith(`${pathToFileURL(worktree).href}/`);
  return isOurs && !!origin.dir_info && !origin.dir_info.editable;
}

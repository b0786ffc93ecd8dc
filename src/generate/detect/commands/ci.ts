// The commands that a project's CI runs on a change.
import { asRecord, asTexts } from "../../../shared/narrow.ts";
import { Directory } from "../directory.ts";
import type { ProjectFiles } from "../project-files.ts";
import { STACKS } from "../stacks.ts";
import type { Candidate } from "./candidates.ts";
import { inFolder, type Step, stepsOf } from "./steps.ts";

const WORKFLOW_FOLDERS = [
  ".github/workflows",
  ".forgejo/workflows",
  ".gitea/workflows",
  ".woodpecker",
];
const OTHER_FILES = [
  ".gitlab-ci.yml",
  ".circleci/config.yml",
  ".travis.yml",
  ".woodpecker.yml",
  ".woodpecker.yaml",
  ".drone.yml",
  "azure-pipelines.yml",
];
const NOT_A_CHECK = /release|publish|deploy|nightly|codeql|docs|pages|bench|fuzz|e2e|label|stale/i;
const MOST_WORKFLOWS = 12;

/** It means something only inside CI or on Windows, or is more than a line. */
const NEEDS_CI = /[$`\\<>\n]|%\w+%|(^|[\s=])(\/|~|\.\.\/)/;

function ciFiles(files: ProjectFiles): string[] {
  const isLikely = (file: string) => Number(/test|\bci\b|check|lint|build|main/i.test(file));
  const workflows = WORKFLOW_FOLDERS.flatMap((folder) =>
    files
      .namesIn(folder)
      .filter((name) => /\.ya?ml$/.test(name) && (!NOT_A_CHECK.test(name) || /\bci\b/.test(name)))
      .map((name) => `${folder}/${name}`),
  ).sort((a, b) => isLikely(b) - isLikely(a));
  return [...workflows.slice(0, MOST_WORKFLOWS), ...OTHER_FILES.filter((file) => files.has(file))];
}

const HOOKS_AND_TASKS =
  /^(\.pre-commit-config|\.?lefthook|prek|taskfile|\.?mise|tox)\.|^(makefile|justfile|noxfile\.py)$/i;

/** The text of all that runs the project's checks. Empty if it has no CI. */
export function automationText(files: ProjectFiles): string {
  const root = new Directory(files);
  const ci = root.text(...ciFiles(files));
  const scripts = JSON.stringify(root.data("package.json")("scripts") ?? "");
  return ci.trim() && [ci, root.text(...root.names(HOOKS_AND_TASKS)), scripts].join("\n");
}

export function ciSteps(files: ProjectFiles): Candidate[] {
  return ciFiles(files).flatMap((source) => {
    const get = new Directory(files).data(source);
    const triggers = JSON.stringify(get("on") ?? "push");
    if (!/push|pull_request|merge_group|workflow_call/.test(triggers)) return [];
    return stepsIn(get(""), "")
      .map(({ text, folder }) => ({ command: outsideCi(text), folder, source }))
      .filter(({ command, folder }) => !NEEDS_CI.test(`${command} ${folder}`));
  });
}

/** Every service keeps its shell text under one of a few keys, at some depth. */
function stepsIn(node: unknown, outer: string): Step[] {
  if (Array.isArray(node)) return node.flatMap((item) => stepsIn(item, outer));
  const map = asRecord(node);
  const [named] = asTexts(
    map["working-directory"] ?? asRecord(asRecord(map.defaults).run)["working-directory"],
  );
  const folder = named === undefined ? outer : inFolder("", named);
  return Object.entries(map).flatMap(([key, value]) => {
    if (/^(with|env|strategy|on)$/.test(key)) return [];
    const lines = /^(run|script|commands?)$/.test(key) ? asTexts(value) : [];
    if (lines.length === 0) return stepsIn(value, folder);
    return stepsOf(lines.join("\n").replace(/\$\{\{.*?\}\}/g, "$$CI_VALUE"), folder);
  });
}

const outsideCi = (text: string): string =>
  STACKS.reduce((line, stack) => stack.fromCi?.(line) ?? line, text.replace(/\s*\\\n\s*/g, " "));

import { Directory } from "../directory.ts";
import type { Role } from "../stacks/stack.ts";
import type { Candidate } from "./candidates.ts";
import { type Follower, UNREAD } from "./follow.ts";
import { lineOf, type Step } from "./steps.ts";
import {
  changesFiles,
  does,
  hasSideEffects,
  installsDependencies,
  isIdle,
  onlyChecks,
  watches,
} from "./tools.ts";

/** Without their flag to write. */
const ONLY_PRINTS =
  /^(prettier|biome|gofmt|gofumpt|goimports|clang-format|shfmt|swift-format)( |$)/;
const INSTALLS_TOOL =
  /^(go|cargo|pip3?|uv|poetry|mix|bundle|composer|npm|pnpm|yarn|bun|playwright)( pip| tool)? (install|sync|ci|deps\.get)\b/;

/** What the guide gives may install its own tools first. */
export function suits(
  follower: Follower,
  candidate: Candidate,
  role: Role,
  isGuided = false,
): boolean {
  const steps = follower.programsOf(candidate);
  const isPlaceholder = steps.some(({ text }) => text.includes("no test specified"));
  // Tests and builds may first fetch what the manifest lists, as cargo and uv do unasked.
  const mayInstall = role === "test" || role === "build";
  const isSetUp = (step: Step) =>
    (mayInstall && installsDependencies(step)) || (isGuided && INSTALLS_TOOL.test(lineOf(step)));
  const work = steps.filter((step) => !isSetUp(step));
  if (isPlaceholder || work.every(isIdle) || work.some(watches) || work.some(hasSideEffects))
    return false;

  // As `make build` does, when it wants a PLATFORM.
  const lines = steps.map(lineOf);
  const checksVariable = lines.findIndex((line) => /^(\[|test) -z +\]?$/.test(line));
  if (
    checksVariable >= 0 &&
    lines.slice(checksVariable, checksVariable + 4).some((line) => /^exit [1-9]/.test(line))
  )
    return false;

  const isGone = (step: Step, word: string) => {
    const dir = new Directory(follower.files, step.folder);
    return (
      /^tests?\/[\w/-]+(\.py)?$/.test(word) &&
      !dir.has(word) &&
      !dir.hasFolder(word.replace(/\/$/, ""))
    );
  };
  const namesWhatIsGone = (step: Step) =>
    /^pytest /.test(lineOf(step)) &&
    step.words.some((word, at) => !step.words[at - 1]?.startsWith("--") && isGone(step, word));
  if (steps.some(namesWhatIsGone)) return false;
  // An image is not the project's build.
  if (role === "build" && work.every((step) => isIdle(step) || /^docker/.test(lineOf(step))))
    return false;

  const writes = steps.some(changesFiles);
  if (role === "lint") return !writes && !steps.some(({ words }) => words[0] === UNREAD);
  if (role === "typecheck") return !writes;
  if (role === "format")
    return (
      writes ||
      !steps.some(
        (step) => onlyChecks(step) || does(step, "lint") || ONLY_PRINTS.test(lineOf(step)),
      )
    );
  return true;
}

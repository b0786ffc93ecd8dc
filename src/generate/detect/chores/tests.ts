// How to run one test, and the tests of one folder, in the way that the project runs them all.
import type { Candidate } from "../commands/candidates.ts";
import { type Step, stepsOf } from "../commands/steps.ts";
import { changesFiles, does, isNarrowed } from "../commands/tools.ts";
import { Directory } from "../directory.ts";
import type { Part } from "../parts.ts";
import { isIn, type ProjectFiles } from "../project-files.ts";
import { CODE, FIXTURES } from "../side-folders.ts";
import type { Stack, TestRunner } from "../stacks/stack.ts";
import { inContainer, PLACEHOLDER, type Project, runs, tasksNamed } from "./project.ts";
import { isHarmless, isUnfit, reaches, rewrite } from "./rewrite.ts";

/** A test runner, as a command of the project starts it. */
interface Run {
  candidate: Candidate;
  step: Step;
  runner: TestRunner;
}

/** How far the search for one test goes. */
const MOST = { names: 1000, reads: 20 };
/** Such a command finds only the tests of one kind or one place, or rewrites what they expect. */
const NOT_ANY_TEST =
  /e2e|integration|bench|update|snapshot|--ignored| -u\b| (-p|--test|--package) |\btest\b.* (?!\.\/\.\.\.)[\w.]*\/|pytest.* \w+\//;

export function oneTest(project: Project): Candidate | undefined {
  const [main] = project.parts;
  if (!main) return undefined;
  const [fromGuide] = project.guide.flatMap((one) => asOneTest(project, one, main.stack) ?? []);
  if (fromGuide) return fromGuide;

  // With several runs, no one of them finds every test.
  const [run, ...others] = runsOf(project, main.stack);
  if (!run || others.length > 0) return undefined;
  const { candidate, step, runner } = run;
  const add =
    typeof runner.one === "string"
      ? runner.one
      : runner.one(new Directory(project.files, step.folder));
  if (!add || step.words.includes(add.replace(/ .*/, ""))) return undefined;
  const change = { add, replacesOperands: add === "{file}", fallback: runner.all };
  return rewrite(project, candidate, step, runner, change);
}

/** A command of the guide with one placeholder, which stands for a test or its file. */
function asOneTest(project: Project, written: Candidate, stack: Stack): Candidate | undefined {
  const [placeholder = "", ...more] = written.command.match(PLACEHOLDER) ?? [];
  const isTest = /test|spec|name|pattern|file|path|filter/i.test(placeholder);
  const isOther = /crate|package|pkg|project|workspace|dir|folder|app|::|\.\.\.$/i.test(
    placeholder,
  );
  if (!isTest || isOther || more.length > 0) return undefined;
  const candidate = { ...written, command: written.command.replace(PLACEHOLDER, "{name}") };
  const steps = project.follower.trace(candidate);
  const runner = stack.testRunners?.find((one) => reaches(project, candidate, one));
  const isSpecial = NOT_ANY_TEST.test(candidate.command);
  if (
    !runner ||
    isSpecial ||
    !steps.every((step) => (runs(step, runner) ? !isUnfit(step) : isHarmless(step)))
  )
    return undefined;
  const parameter = /file|path|\//i.test(placeholder) ? "{file}" : "{name}";
  return { ...candidate, command: candidate.command.replace("{name}", parameter) };
}

/** Where the test command starts one of the stack's runners. */
function runsOf(project: Project, stack: Stack): Run[] {
  const source = "from the test command";
  const test = project.test ?? "";
  const steps = stepsOf(test, "");
  return steps.flatMap((outer, at) => {
    // A step such as a build belongs to the tests that follow it in its folder.
    const isPreparation = (one: Step) =>
      one.folder === outer.folder &&
      !project.follower
        .trace({ command: one.text, folder: one.folder })
        .some((inner) => does(inner, "test"));
    const command = [...steps.slice(0, at).filter(isPreparation), outer]
      .map(({ text }) => text)
      .join(" && ");
    const candidate = { command, folder: outer.folder, source };
    return project.follower.trace({ command: outer.text, folder: outer.folder }).flatMap((step) => {
      const runner = stack.testRunners?.find((one) => runs(step, one));
      return runner ? { candidate, step, runner } : [];
    });
  });
}

/** Runs only the tests of a folder or a workspace member. Nothing if it has none. */
export function testsOf(project: Project, folder: string): Candidate | undefined {
  const owners = project.parts
    .filter(({ dir }) => isIn(folder, dir.folder))
    .sort((a, b) => b.dir.folder.length - a.dir.folder.length);
  for (const part of owners) {
    const home = homesOfTests(part.dir, folder).find((one) =>
      hasTests(project.files, one, part.stack),
    );
    if (home === undefined) continue;
    if (part.dir.folder !== folder && isOwnPackage(project, part.stack, folder)) return undefined;
    const own = part.dir.folder === folder ? ofPart(project, part) : undefined;
    // A package that is no member of the workspace has its own dependencies, which the root's run lacks.
    const isApart = !!part.dir.folder && !project.follower.members.includes(part.dir.folder);
    const found = own ?? picked(project, part, home, isApart);
    if (found || isApart) return found;
  }
  return undefined;
}

const isOwnPackage = ({ files, follower }: Project, stack: Stack, folder: string): boolean =>
  !stack.buildsSubfolders &&
  !follower.members.includes(folder) &&
  stack.markers.some((marker) => files.namesIn(folder).some((name) => marker.test(name)));

/** The folder, and then its mirror among the tests: `test/models` for `app/models`. */
function homesOfTests(dir: Directory, folder: string): string[] {
  const inner = dir.relative(folder);
  const mirrored = inner ? [...new Set([inner, inner.replace(/^(app|src|lib)\//, "")])] : [];
  return [
    folder,
    ...["test", "tests", "spec"].flatMap((top) => mirrored.map((one) => dir.path(`${top}/${one}`))),
  ];
}

function hasTests(files: ProjectFiles, folder: string, stack: Stack): boolean {
  const { tests, testText } = stack.files ?? {};
  const all = files.foldersIn(folder);
  const likeliest = [...new Set([...all.filter((one) => /test|spec/i.test(one)), ...all])];
  const folders = likeliest.filter((one) => !FIXTURES.test(one));
  let { names, reads } = MOST;
  const isTest = (inner: string, name: string) =>
    // Only Django's runner takes a `tests.py`.
    (tests?.test(name) && (name !== "tests.py" || files.has("manage.py"))) ||
    (stack.name === "js" && inner.endsWith("/__tests__")) ||
    (testText && CODE.test(name) && reads-- > 0 && testText.test(files.text(`${inner}/${name}`)));
  return folders.some(
    (inner) => names > 0 && files.namesIn(inner).some((name) => names-- > 0 && isTest(inner, name)),
  );
}

/** The part's own task, or the piece of the test command that runs in it. */
function ofPart(project: Project, part: Part): Candidate | undefined {
  const { folder } = part.dir;
  const chosen = runsOf(project, part.stack).map(({ candidate }) => candidate);
  const usual = part.defaults.test;
  const all = project.follower.trace({ command: project.test ?? "", folder: "" });
  const isOnHost = !all.some(inContainer);
  const tasks = tasksNamed(project, /^test([:_-]unit)?$/).filter((one) => one.folder === folder);
  const candidates = [
    ...chosen.filter((one) => one.folder === folder),
    ...tasks,
    ...(usual && isOnHost && chosen.length === 0
      ? [{ command: usual, folder, source: part.source }]
      : []),
  ];
  return candidates.find((candidate) => {
    const steps = project.follower.trace(candidate);
    return (
      steps.some((step) => does(step, "test")) &&
      !steps.some((step) => isUnfit(step) || changesFiles(step))
    );
  });
}

/** The project's run of the tests, told to take only this folder. */
function picked(
  project: Project,
  part: Part,
  home: string,
  isApart: boolean,
): Candidate | undefined {
  const around = runsOf(project, part.stack).filter(({ step }) =>
    isApart ? step.folder === part.dir.folder : isIn(home, step.folder),
  );
  const here = around.filter(({ step }) => step.folder === part.dir.folder);
  const run =
    here.length === 1
      ? here[0]
      : (here.find(({ step }) => !isNarrowed(step)) ??
        (around.length === 1 ? around[0] : undefined));
  if (!run || / (--(directory|root|rootDir|dir|projects?|package)|-C)[ =]/.test(run.step.text))
    return undefined;
  const { candidate, step, runner } = run;
  const path = new Directory(project.files, step.folder).relative(home);
  const add = runner.folder?.(path || ".", new Directory(project.files, home));
  if (!add) return undefined;
  const tool = { ...runner, replaced: runner.wide };
  return rewrite(project, candidate, step, tool, { add, replacesOperands: true });
}

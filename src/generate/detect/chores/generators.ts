// The commands that make generated code.
import path from "node:path";
import type { Candidate } from "../commands/candidates.ts";
import { UNREAD } from "../commands/follow.ts";
import { inFolder, lineOf, type Step } from "../commands/steps.ts";
import { changesFiles } from "../commands/tools.ts";
import { folderOf, isIn } from "../project-files.ts";
import { captures, type Generator, shellPath } from "../stacks/stack.ts";
import { ofAllStacks } from "../stacks.ts";
import { guideCommands, type Project, runs, tasksNamed, usualCommands } from "./project.ts";
import { isHarmless, isUnfit } from "./rewrite.ts";

const PROTOBUF = /protoc-gen-|protocol buffer compiler|[._]pb2?(_grpc)?(\.\w+)+$/m;

/** These serve any stack. */
const COMMON: Generator[] = [
  {
    program: "buf generate",
    signature: PROTOBUF,
    usual: (dir) => dir.has("buf.gen.yaml") && "buf generate",
  },
  { program: "protoc", signature: PROTOBUF },
  { program: "openapi-generator(-cli)? generate", signature: /OpenAPI Generator/ },
];

const GENERATORS = [...ofAllStacks(({ generators }) => generators), ...COMMON];
const TASK_NAME =
  /(^|[:_-])((re|code)?gen(erate)?|proto(c|s|buf)?|buf|sqlc|mocks?|openapi|swagger|graphql|relay|typegen|build.runner)([:_-]|$)/i;
const FOR_EVERYTHING = /\s(generate|gen|codegen)([:_-](all|code))?$/;
/** They check, or do more than generate. */
const OTHER_USE = /check|verify|watch|clean|install|lint|diff/;
const MOST_READ = 30;

/** The guide's commands and the project's tasks that may generate code, each with what it runs. */
function written(project: Project): { candidate: Candidate; steps: Step[] }[] {
  const tasks = tasksNamed(project, TASK_NAME);
  return [...guideCommands(project), ...tasks]
    .filter(({ command }) => !command.includes("{name}") && !OTHER_USE.test(command))
    .map((candidate) => ({ candidate, steps: project.follower.trace(candidate) }))
    .filter(
      ({ candidate, steps }) =>
        TASK_NAME.test(candidate.command.replaceAll(" ", ":")) || steps.every(generates),
    );
}

const generates = (step: Step): boolean => GENERATORS.some((one) => runs(step, one));

const usual = (project: Project) => usualCommands(project, ({ generators }) => generators, COMMON);

/** One command for all generated code: the task that is named for that, or the only one there is. */
export function generateCommand(project: Project): Candidate | undefined {
  const own = written(project).filter(({ steps }) => steps.some(generates));
  const isFit = (step: Step) =>
    !isUnfit(step) && (generates(step) || changesFiles(step) || isHarmless(step));
  const whole = own.find(
    ({ candidate }) => !candidate.folder && FOR_EVERYTHING.test(candidate.command),
  );
  if (whole) return whole.steps.every(isFit) ? whole.candidate : undefined;

  const isRun = (tool: Generator) =>
    own.some(({ steps }) => steps.some((step) => runs(step, tool)));
  const others = usual(project).filter(({ tool }) => !isRun(tool));
  const work = new Set(
    own.flatMap(({ steps }) =>
      steps.filter(generates).map((step) => `${step.folder} ${lineOf(step)}`),
    ),
  );
  if (own.length === 0) return others.length === 1 ? others[0]?.candidate : undefined;
  const doesAll = ({ steps }: { steps: Step[] }) =>
    steps.filter(generates).length === work.size && steps.every(isFit);
  return others.length === 0 ? own.find(doesAll)?.candidate : undefined;
}

/** The command that makes this file, if the file or the command names the other. */
export function generatorOf(project: Project, file: string): Candidate | undefined {
  const header = project.files.head(file).split("\n", 25).join("\n");
  return (
    inHeader(project, file, header) ??
    byPath(project, file, header) ??
    bySignature(project, file, header)
  );
}

/** The shortest task that names the file, or the script that its header credits. */
function byPath(project: Project, file: string, header: string): Candidate | undefined {
  const credited = /generated (?:by|with|using) \W*([\w.-]+\/[\w./-]*\w)/i.exec(header)?.[1];
  const onlyHandles = (step: Step) =>
    changesFiles(step) || /^(rm|git|cat|touch) /.test(lineOf(step));
  const namesIt = (step: Step) =>
    !onlyHandles(step) &&
    step.words.some((word) =>
      [file, credited].includes(inFolder(step.folder, word.replace(/^-[\w-]+=/, ""))),
    );
  return written(project)
    .filter(({ steps }) => steps.some(namesIt))
    .sort((a, b) => a.steps.length - b.steps.length)[0]?.candidate;
}

/** How the project runs the tool that the file's name or header gives away. */
function bySignature(project: Project, file: string, header: string): Candidate | undefined {
  const tools = GENERATORS.filter(({ signature }) => signature?.test(`${file}\n${header}`));
  const runsIn = (steps: Step[]) =>
    new Set(
      steps
        .filter((step) => isIn(file, step.folder) && tools.some((tool) => runs(step, tool)))
        .map(lineOf),
    ).size;
  const own = written(project);
  // Of several runs of one tool, any may be the one, so only a command that has them all will do.
  const all = runsIn(own.flatMap(({ steps }) => steps));
  if (all > 0) return own.find(({ steps }) => runsIn(steps) === all)?.candidate;
  return (
    byDirective(project, file, header) ??
    usual(project).findLast(
      ({ tool, candidate }) => tools.includes(tool) && isIn(file, candidate.folder),
    )?.candidate
  );
}

/** "Run `make api` to make it again", if the project has that task. */
function inHeader(
  { follower, parts }: Project,
  file: string,
  header: string,
): Candidate | undefined {
  const comments = header
    .split("\n")
    .filter((line) => /^\s*(\/[/*]|\*|#|--|<!--)/.test(line))
    .join("\n");
  const calls = captures(
    comments,
    /\b((?:make|just|task|mise run|(?:npm|pnpm|yarn|bun)(?: run)?) \w(?:[\w:-]*\w)?)(?=[`'".]|$| to )/gm,
  );
  const folders = [
    ...parts.map(({ dir }) => dir.folder).filter((folder) => file.startsWith(`${folder}/`)),
    "",
  ];
  return calls
    .flatMap((command) => folders.map((folder) => ({ command, folder, source: file })))
    .find((candidate) => {
      const steps = follower.trace(candidate);
      return steps.some((step) => step.callers && step.words[0] !== UNREAD);
    });
}

/** A `go:generate` line beside the file, which names it or the program in its header. */
function byDirective(
  { files, parts }: Project,
  file: string,
  header: string,
): Candidate | undefined {
  const module = parts
    .filter(({ stack, dir }) => stack.name === "go" && isIn(file, dir.folder))
    .sort((a, b) => b.dir.folder.length - a.dir.folder.length)[0];
  if (!module || !file.endsWith(".go")) return undefined;
  const folder = folderOf(file);
  const program = /generated by "?(?:\S*\/)?(?!go\b)([\w-]{3,})/i.exec(header)?.[1]?.toLowerCase();
  const namesIt = (line: string) =>
    line.includes(path.posix.basename(file)) ||
    (!!program &&
      line
        .toLowerCase()
        .split(/[^\w-]+/)
        .includes(program));
  const source = files
    .namesIn(folder)
    .filter((name) => /(?<!_test)\.go$/.test(name))
    .sort((a, b) => +/^(gen|doc)/.test(b) - +/^(gen|doc)/.test(a))
    .slice(0, MOST_READ)
    .map((name) => inFolder(folder, name))
    .find((one) => captures(files.text(one), /^\/\/go:generate (.*)/gm).some(namesIt));
  const inner = module.dir.relative(folder);
  return source
    ? {
        command: `go generate ${inner ? shellPath(`./${inner}`) : "."}`,
        folder: module.dir.folder,
        source,
      }
    : undefined;
}

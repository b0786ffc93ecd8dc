import { existsSync, statSync } from "node:fs";
import path from "node:path";
import { formatAnswers } from "../generate/answers/format.ts";
import type { Answers } from "../generate/answers/schema.ts";
import { readAnswersText } from "../generate/answers/stored.ts";
import { detect, lacksTest } from "../generate/detect/detect.ts";
import { type Catalog, moduleNames, presetModules } from "../generate/modules/catalog.ts";
import type { Preset } from "../generate/modules/manifest-constants.ts";
import { withDefaults } from "../generate/modules/values.ts";
import type { Outcome } from "../generate/pipeline.ts";
import { repositoryTop } from "../generate/project/repository.ts";
import { UserError } from "../shared/errors.ts";
import { readText } from "../shared/input/text.ts";
import { ANSWERS, LOCK } from "../shared/paths.ts";
import type { Warning } from "../shared/warning.ts";
import { openCatalog } from "./catalog.ts";
import type { Interviewed } from "./interview/interview.ts";
import { importable, isWorthLearning } from "./offers.ts";
import { faultsText, offersText } from "./report/first-run.ts";
import { foundText, isForGuard, NO_TEST } from "./report/found.ts";
import { protectedText } from "./report/protected.ts";
import { printable } from "./report/style.ts";
import { harnessAbove } from "./root.ts";
import { confirmAndWrite, mayAsk, repair, type WriteOptions } from "./write.ts";

export interface InitOptions extends WriteOptions {
  answers?: string;
  preset?: Preset;
  modules?: string;
  pi?: string;
}

export async function init(dir: string | undefined, options: InitOptions): Promise<void> {
  const root = dir === undefined ? await chooseRoot(options) : path.resolve(dir);
  if (existsSync(root) && !statSync(root).isDirectory())
    throw new UserError(`${dir} is a file. Name the project's folder.`);
  const answersFile = options.answers
    ? { file: options.answers, text: readText(options.answers) }
    : undefined;
  // A preset and the interview choose among all modules.
  const adding = options.yes && !options.preset ? options.modules?.split(",") : "any";
  const catalog = await openCatalog(root, { from: options.from, adding, given: answersFile });
  let given: Answers | undefined;
  if (answersFile) {
    const { parseAnswers } = await import("../generate/modules/check-answers.ts");
    given = parseAnswers(answersFile.text, answersFile.file, catalog);
  }
  const flagged = flaggedModules(options, catalog);
  const asking = mayAsk(options.yes || given !== undefined, options, "--yes or --answers FILE");
  await repair(root, options);

  const choose = () => (options.force ? "replace" : undefined);
  const setting = { root, catalog, pi: options.pi };
  if (readAnswersText(root) !== undefined) {
    const { rerunRequest } = await import("./rerun.ts");
    const request = await rerunRequest({ ...setting, given, added: flagged, asking });
    const copyAnswers = given !== undefined;
    return confirmAndWrite({ ...request, choose, copyAnswers, checksEnv: true }, options, asking);
  }
  if (existsSync(path.join(root, LOCK)) && !given && !options.force) {
    throw new UserError(
      `${ANSWERS}  is gone, but its lock is here. Restore it from git, or pass --force to start from the defaults.`,
    );
  }

  const detection = detect(
    { version: 1, ...given, from: catalog.from, modules: flagged ?? given?.modules },
    root,
    catalog,
  );
  const { found, files } = detection;
  const start = given ? detection.answers : withNewDefaults(detection.answers, catalog);
  const { answers, personal, imported, learns }: Interviewed = asking
    ? await (await import("./interview/interview.ts")).interview(
        start,
        { ...setting, found },
        files,
        options,
      )
    : { answers: start };
  const whole = { ...answers, modules: moduleNames(catalog, answers.modules) };
  const text = formatAnswers(whole);
  const isAllOurs = !asking && !given && !catalog.from;

  const above = harnessAbove(root);
  const faults = await faultsIn(root, answers.conventionFiles);
  const { guard = {} } = withDefaults(whole, catalog);
  // The interview has opened with what was found.
  const preface = (outcome: Outcome) =>
    [
      !asking && foundText(found.filter((one) => !isForGuard(one))),
      protectedText(guard, found, outcome, !!options.dryRun),
      faultsText(faults),
      !asking && !given?.commands && lacksTest(answers, catalog) && NO_TEST,
      above &&
        `There is a harness above, in ${printable(above)}. This is a second one, and Pi loads only that of the folder where it starts.`,
    ]
      .filter(Boolean)
      .join("\n\n");
  // What the interview has asked about is not named again.
  const toImport = asking || given?.imported ? undefined : await importable(root, answers, catalog);
  const lessons = given?.leads?.flatMap((lead) => lead.lessons ?? []);
  const toLearn =
    learns === undefined && isWorthLearning(files, { ...answers, ...toImport?.answers }, lessons);
  const afterword = offersText(toImport, toLearn);

  await confirmAndWrite(
    {
      root,
      catalog,
      answers: (current) => current ?? text,
      made: isAllOurs ? { text, answers: whole } : undefined,
      choose,
      imported,
      personal,
      checksEnv: true,
      projectFiles: files,
    },
    { ...options, preface, afterword, faults, more: { found, harnessAbove: above } },
    asking,
  );
  if (asking && !options.dryRun)
    await (await import("./extras.ts")).afterWriting(setting, { learns, global: options.global });
}

/**
 * In stored answers an absent gate means `on`, and an absent `apply` that the theme is everyone's.
 * So a new harness spells out the lighter choices. A team's defaults stand.
 */
function withNewDefaults(answers: Answers, catalog: Catalog): Answers {
  const { tasks, theme } = withDefaults(answers, catalog);
  return {
    ...answers,
    ...(!tasks?.gate && { tasks: { gate: "changes" } }),
    ...(theme?.apply === undefined && { theme: { apply: false } }),
  };
}

/** Only git can show that something is gone, and only a guide can name it. */
async function faultsIn(root: string, guides: string[] = []): Promise<Warning[]> {
  const all = [...new Set(["AGENTS.md", "CLAUDE.md", ...guides])];
  const present = all.filter((file) => existsSync(path.join(root, file)));
  if (present.length === 0 || !repositoryTop(root)) return [];
  return (await import("../audit/stale/guides.ts")).staleInGuides(root, present);
}

/** The working folder, or the project above it whose harness the user picks. */
async function chooseRoot({ yes, answers, json }: InitOptions): Promise<string> {
  const here = process.cwd();
  const canAsk = !yes && !answers && !json && process.stdin.isTTY && process.stdout.isTTY;
  const above = canAsk && harnessAbove(here);
  return above ? (await import("./interview/above.ts")).offerAbove(above, here) : here;
}

function flaggedModules({ preset, modules }: InitOptions, catalog: Catalog): string[] | undefined {
  if (!preset && modules === undefined) return undefined;
  const named = modules?.split(/[\s,]+/).filter(Boolean) ?? [];
  if (modules !== undefined && named.length === 0)
    throw new UserError("--modules is empty. Name some, such as guard,plan.");
  return moduleNames(catalog, [...(preset ? presetModules(catalog, preset) : []), ...named]);
}

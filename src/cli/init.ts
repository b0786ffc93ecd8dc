import { existsSync, statSync } from "node:fs";
import path from "node:path";
import { parseAnswers } from "../answers/check.ts";
import { formatAnswers } from "../answers/format.ts";
import type { Answers } from "../answers/schema.ts";
import { withDetected } from "../detect/detect.ts";
import { UserError } from "../errors.ts";
import { nearest } from "../input/suggest.ts";
import { readText } from "../input/text.ts";
import { type Catalog, loadCatalog, type Preset, presetModules, withNeeds } from "../render/modules.ts";
import { carryOut, mayAsk, type WriteOptions } from "./write.ts";

export interface InitOptions extends WriteOptions {
  answers?: string;
  preset?: Preset;
  modules?: string;
  pi?: string;
}

export async function init(dir: string | undefined, options: InitOptions, commands: string[]): Promise<void> {
  const root = targetFolder(dir ?? ".", commands);
  const catalog = loadCatalog();
  const given: Answers = options.answers
    ? parseAnswers(readText(options.answers), options.answers, catalog)
    : { version: 1 };
  const flagged = flaggedModules(options, catalog);
  const asking = mayAsk(options.yes || options.answers !== undefined, options, "--yes or --answers FILE");

  let answers = withDetected({ ...given, modules: flagged ?? given.modules }, root, catalog);
  if (asking) answers = await (await import("../interview/interview.ts")).interview(answers, catalog, options.pi);
  const text = formatAnswers({ ...answers, modules: withNeeds(catalog, answers.modules).map((module) => module.name) });

  const choose = () => (options.force ? "replace" : undefined);
  await carryOut({ root, catalog, answers: (current) => current ?? text, choose }, options, asking);
}

/** The folder may be new, unless its name looks like a mistyped command. */
function targetFolder(dir: string, commands: string[]): string {
  if (existsSync(dir) && !statSync(dir).isDirectory())
    throw new UserError(`${dir} is a file. Name the project's folder.`);
  const meant = !existsSync(dir) && /^[a-z]+$/i.test(dir) && nearest(dir, commands, dir.length > 4 ? 2 : 1);
  if (meant) throw new UserError(`${dir} is not a command. Did you mean ${meant}? For a new folder, write ./${dir}.`);
  return path.resolve(dir);
}

function flaggedModules({ preset, modules }: InitOptions, catalog: Catalog): string[] | undefined {
  if (!preset && modules === undefined) return undefined;
  const named = modules?.split(/[\s,]+/).filter(Boolean) ?? [];
  if (modules !== undefined && named.length === 0)
    throw new UserError("--modules is empty. Name some, such as guard,plan.");
  return withNeeds(catalog, [...(preset ? presetModules(catalog, preset) : []), ...named]).map((module) => module.name);
}

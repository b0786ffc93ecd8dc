import { realpathSync } from "node:fs";
import path from "node:path";
import { type AuditOptions, audit, fails } from "../audit/audit.ts";
import { type AuditWarning, isWorking, type Report } from "../audit/finding.ts";
import { type Catalog, loadCatalog } from "../generate/modules/catalog.ts";
import { manifestSchema } from "../generate/modules/manifest.ts";
import { NO_GUARD, unguardedBecause, unguardedNotice } from "../generate/personal/installed.ts";
import { folderInRepository } from "../generate/project/repository.ts";
import { readSettings } from "../pi/installed.ts";
import { agentFolder } from "../pi/locate.ts";
import { lstat, realButLast, slashed, within } from "../shared/disk.ts";
import { UserError } from "../shared/errors.ts";
import { asList } from "../shared/narrow.ts";
import { inPackage } from "../shared/package.ts";
import { ModulesAbsent, modulesNamedIn, openCatalog, storedAnswers } from "./catalog.ts";
import { auditMarkdown } from "./report/audit-markdown.ts";
import { auditSarif } from "./report/audit-sarif.ts";
import { auditText } from "./report/audit-text.ts";
import { print, printable, showProgress } from "./report/style.ts";
import { requireRoot } from "./root.ts";

const FORMATS = {
  text: (report: Report, _root: string, options: Options) => auditText(report, options),
  json: (report: Report) => JSON.stringify(report, null, 2),
  markdown: (report: Report, _root: string, options: Options) => auditMarkdown(report, options),
  sarif: (report: Report, root: string) => auditSarif(report, folderInRepository(root)),
};

interface Options extends Pick<AuditOptions, "static" | "approve" | "pi" | "only" | "usage"> {
  json?: boolean;
  format?: "text" | "json" | "markdown" | "sarif";
  global?: boolean;
  strict?: boolean;
  all?: boolean;
  fix?: boolean;
  yes?: boolean;
  dryRun?: boolean;
  timeout: string;
}

export async function auditCommand(dir: string | undefined, options: Options): Promise<void> {
  const timeoutSeconds = Number(options.timeout);
  if (!(timeoutSeconds > 0 && timeoutSeconds <= 3600))
    throw new UserError("--timeout takes seconds, up to 3600, such as 60.");
  if (options.global && dir)
    throw new UserError(`--global audits the personal guard. Leave out ${dir}.`);
  if (!options.fix && (options.yes || options.dryRun))
    throw new UserError(
      `${options.yes ? "--yes" : "--dry-run"} goes with --fix. Add that, or leave it out.`,
    );
  const root = options.global ? agentFolder() : requireRoot(dir);
  const only = options.only?.map((typed) => fromRoot(root, typed));
  const format = options.format ?? (options.json ? "json" : "text");
  if (options.fix) {
    if (format !== "text" && format !== "json")
      throw new UserError(`--fix prints text or JSON. Leave out --format ${format}.`);
    const how = { ...options, only, timeoutSeconds, json: format === "json" };
    return (await import("./audit-fix.ts")).auditFix(root, (await catalogFor(root)).catalog, how);
  }

  const how = { ...options, only, timeoutSeconds, progress: showProgress };
  const report = options.global
    ? await (await import("../audit/personal/audit.ts")).auditPersonal(how)
    : await auditProject(root, how);
  showProgress("");

  const notice = !options.global && !only && unguarded(report, root, dir ?? ".");
  // A program that reads the JSON learns of trust and of a missing guard from the rest of the report.
  if (notice && format === "json" && realpathSync(dir ?? ".") !== root)
    report.warnings.push({ code: "unguarded", message: notice });
  print(FORMATS[format](report, root, options));
  if (notice && format === "text") process.stderr.write(`\n${printable(notice)}\n`);
  if (fails(report, options.strict)) process.exitCode = 1;
}

/** A path is taken from the working folder, and if nothing is there, as the report writes it. */
function fromRoot(root: string, typed: string): string {
  const places = [path.resolve(typed), realButLast(path.resolve(typed))];
  const here = places.find((place) => lstat(place) && within(place, root));
  return slashed(path.relative(root, here ?? path.resolve(root, typed)));
}

/** One line, if no guard would watch a Pi started in `folder`. Trust has its own warning. */
function unguarded({ files }: Report, root: string, folder: string): string | undefined {
  const guards = files.filter(
    ({ module, kind, mayBlock }) => kind === "extension" && (mayBlock || module === "guard"),
  );
  const working = guards.filter((guard) => isWorking(guard) && !guard.blockedBy);
  const mayBeInPackage = asList(readSettings(path.join(root, ".pi")).packages).length > 0;
  const hasOwn = mayBeInPackage || working.some(({ byFlag }) => !byFlag);
  if (hasOwn)
    return realpathSync(folder) === root ? undefined : unguardedNotice(root, folder, true);
  const [flagged, dead] = [working[0], guards[0]];
  if (flagged)
    return unguardedBecause(root, `only a flag loads ${flagged.path}. Start it with that flag`);
  return unguardedBecause(root, dead ? `${dead.path} does not work. Mend that` : NO_GUARD);
}

async function auditProject(root: string, options: AuditOptions): Promise<Report> {
  const { catalog, warnings } = await catalogFor(root);
  const report = await audit(root, catalog, options);
  return { ...report, warnings: [...report.warnings, ...warnings] };
}

/** A checkout in CI may lack the team's modules. Their files are still audited, from the lock, but without their probes. */
async function catalogFor(root: string): Promise<{ catalog: Catalog; warnings: AuditWarning[] }> {
  try {
    return { catalog: await openCatalog(root, { fetch: "never" }), warnings: [] };
  } catch (error) {
    if (!(error instanceof ModulesAbsent)) throw error;
    const ours = loadCatalog();
    const absent = modulesNamedIn(storedAnswers(root)).filter(
      (name) => !ours.modules.some((module) => module.name === name),
    );
    const stubs = absent.map((name) => ({
      ...manifestSchema.parse({ summary: "" }),
      name,
      folder: inPackage("templates"),
    }));
    const message = `${error.message} Until then, their probes are not run.`;
    return {
      catalog: { ...ours, modules: [...ours.modules, ...stubs] },
      warnings: [{ code: "team-modules-absent", message }],
    };
  }
}

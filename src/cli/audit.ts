import { realpathSync } from "node:fs";
import { type AuditOptions, audit } from "../audit/audit.ts";
import type { Report } from "../audit/finding.ts";
import { folderInRepository } from "../detect/repository.ts";
import { UserError } from "../errors.ts";
import { inPackage } from "../package.ts";
import { unguardedNotice } from "../personal/installed.ts";
import { agentFolder } from "../pi/locate.ts";
import { type Catalog, loadCatalog, manifestSchema } from "../render/modules.ts";
import { auditMarkdown } from "../report/audit-markdown.ts";
import { auditSarif } from "../report/audit-sarif.ts";
import { auditText } from "../report/audit-text.ts";
import { print, printable, showProgress } from "../report/style.ts";
import type { Warning } from "../report/warning.ts";
import { MissingFolder, openCatalog, peek, storedAnswers } from "./catalog.ts";
import { requireRoot } from "./root.ts";

const FORMATS = {
  text: auditText,
  json: (report: Report) => JSON.stringify(report, null, 2),
  markdown: auditMarkdown,
  sarif: (report: Report, root: string) => auditSarif(report, folderInRepository(root)),
};

interface Options {
  json?: boolean;
  format?: keyof typeof FORMATS;
  global?: boolean;
  strict?: boolean;
  static?: boolean;
  approve?: boolean;
  pi?: string;
  timeout: string;
}

export async function auditCommand(dir: string | undefined, options: Options): Promise<void> {
  const timeoutSeconds = Number(options.timeout);
  if (!(timeoutSeconds > 0 && timeoutSeconds <= 3600))
    throw new UserError("--timeout takes seconds, up to 3600, such as 60.");
  if (options.global && dir)
    throw new UserError(`--global audits the personal guard. Leave out ${dir}.`);
  const root = options.global ? agentFolder() : requireRoot(dir);
  const how = { ...options, timeoutSeconds, progress: showProgress };
  const report = options.global
    ? await (await import("../personal/audit.ts")).auditPersonal(how)
    : await auditProject(root, how);
  showProgress("");

  const format = options.format ?? (options.json ? "json" : "text");
  const notice = !options.global && unguardedNotice(root, dir ?? ".");
  // A program that reads the JSON learns of trust and of a missing guard from the rest of the report.
  if (notice && format === "json" && realpathSync(dir ?? ".") !== root)
    report.warnings.push({ code: "unguarded", message: notice });
  print(FORMATS[format](report, root));
  if (notice && format === "text") process.stderr.write(`\n${printable(notice)}\n`);
  const { broken, missing, design, stray } = report.summary;
  if (broken + missing + (options.strict ? design + stray : 0) > 0) process.exitCode = 1;
}

async function auditProject(root: string, options: AuditOptions): Promise<Report> {
  const { catalog, warnings } = catalogFor(root);
  const report = await audit(root, catalog, options);
  return { ...report, warnings: [...report.warnings, ...warnings] };
}

/** A checkout in CI may lack the team's folder. Its files are still audited, from the lock, but without its probes. */
function catalogFor(root: string): { catalog: Catalog; warnings: Warning[] } {
  try {
    return { catalog: openCatalog(root), warnings: [] };
  } catch (error) {
    if (!(error instanceof MissingFolder)) throw error;
    const ours = loadCatalog();
    const named: unknown[] = [Object(peek(storedAnswers(root), "modules")).toJSON?.()].flat();
    const absent = named
      .map(String)
      .filter((name) => !ours.modules.some((module) => module.name === name));
    const standIns = absent.map((name) => ({
      ...manifestSchema.parse({ summary: "" }),
      name,
      folder: inPackage("templates"),
    }));
    const message = `${error.message} Until then, their probes are not run.`;
    return {
      catalog: { ...ours, modules: [...ours.modules, ...standIns] },
      warnings: [{ code: "team-modules-absent", message }],
    };
  }
}

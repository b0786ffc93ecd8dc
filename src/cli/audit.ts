import { audit } from "../audit/audit.ts";
import type { Report } from "../audit/finding.ts";
import { UserError } from "../errors.ts";
import { loadCatalog } from "../render/modules.ts";
import { auditMarkdown } from "../report/audit-markdown.ts";
import { auditSarif } from "../report/audit-sarif.ts";
import { auditText } from "../report/audit-text.ts";
import { print, showProgress } from "../report/style.ts";
import { requireRoot } from "./root.ts";

const FORMATS = {
  text: auditText,
  json: (report: Report) => JSON.stringify(report, null, 2),
  markdown: auditMarkdown,
  sarif: auditSarif,
};

interface Options {
  json?: boolean;
  format?: keyof typeof FORMATS;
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
  const report = await audit(requireRoot(dir), loadCatalog(), { ...options, timeoutSeconds, progress: showProgress });
  showProgress("");
  print(FORMATS[options.format ?? (options.json ? "json" : "text")](report));
  const { broken, missing, design, stray } = report.summary;
  if (broken + missing + (options.strict ? design + stray : 0) > 0) process.exitCode = 1;
}

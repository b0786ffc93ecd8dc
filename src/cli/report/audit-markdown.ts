import type { Report } from "../../audit/finding.ts";
import {
  guardLines,
  headline,
  needsWork,
  onlyReadLine,
  placeOf,
  tally,
  tokenCostLine,
  verdictLine,
  warningsToShow,
} from "./audit-text.ts";
import { ruleRows, usageHeadline, usageRows } from "./audit-usage.ts";
import { printable } from "./style.ts";

/** Text from files stays text: no markup, table cell, link, mention or issue reference can come of it. */
const text = (value: string): string =>
  printable(value)
    .replace(/[\\`*_[\]|~$!]/g, "\\$&")
    .replace(/[&<>]/g, (char) => `&#${char.charCodeAt(0)};`)
    .replace(/(@|(?<!&)#|:(?=\/\/)|www(?=\.))/g, "$1&#8203;");

function table(head: string[], rows: string[][]): string {
  return [head, head.map(() => "---"), ...rows.map((row) => row.map(text))]
    .map((row) => `| ${row.join(" | ")} |`)
    .join("\n");
}

export function auditMarkdown(
  report: Report,
  { all: isAll = false, approve = false } = {},
): string {
  const { usage } = report;
  const work = needsWork(report, isAll).map((file) => [
    placeOf(file),
    file.status,
    file.reason,
    file.next ?? "",
  ]);
  const all = report.files.map(({ path, module, status, evidence, edited, blockedBy }) => [
    path,
    edited ? `${module}, edited` : module,
    blockedBy ? `${status}, blocked by ${blockedBy}` : status,
    evidence,
  ]);
  const costs = report.rent.map(({ path, words, tokens }) => [path, String(words), String(tokens)]);
  const folded = (title: string, body: string) =>
    `<details><summary>${title}</summary>\n\n${body}\n\n</details>`;
  return [
    `## Harness audit: ${tally(report)}${report.mode === "static" ? " (static)" : ""}`,
    text([headline(report), onlyReadLine(report)].join(" ").trim()),
    work.length > 0 && table(["File", "Status", "Reason", "Next step"], work),
    warningsToShow(report)
      // In CI, nobody has ever been asked for trust.
      .filter(({ code }) => !(approve && code === "untrusted"))
      .map(({ code, message }) => `- **Warning (${code}):** ${text(message)}`)
      .join("\n"),
    report.guards &&
      [
        `**Guard** ${text(verdictLine(report.guards))}\n`,
        ...guardLines(report.guards, isAll).map((line) => `- ${text(line)}`),
      ].join("\n"),
    folded("All files", table(["File", "Module", "Status", "Evidence"], all)),
    costs.length > 0 && folded(tokenCostLine(report), table(["File", "Words", "Tokens"], costs)),
    usage &&
      folded(
        usageHeadline(usage),
        table(["Uses", "Last", "What"], [...usageRows(usage).flat(), ...ruleRows(usage)]),
      ),
  ]
    .filter(Boolean)
    .join("\n\n");
}

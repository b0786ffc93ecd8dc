import { posix } from "node:path";
import manifest from "../../../package.json" with { type: "json" };
import type { Report } from "../../audit/finding.ts";
import { headline, needsWork } from "./audit-text.ts";
import { printable } from "./style.ts";

const RULES: Record<string, { level: string; text: string }> = {
  broken: { level: "error", text: "A harness file is meant to work and does not." },
  missing: {
    level: "error",
    text: "A harness file is in the lock, or needed by another, and not on disk.",
  },
  design: { level: "warning", text: "A harness file is only a promise." },
  stray: { level: "warning", text: "A file is meant for Pi, which will never read it." },
  unknown: { level: "note", text: "Reading cannot tell whether a harness file works." },
};

/** In SARIF's plain text, brackets make links and braces make placeholders. */
const message = (text: string) => ({
  text: printable(text)
    .replace(/[\\[\]]/g, "\\$&")
    .replace(/[{}]/g, "$&$&"),
});

const at = (file: string, line = 1) => [
  {
    physicalLocation: {
      artifactLocation: { uri: file.split("/").map(encodeURIComponent).join("/") },
      region: { startLine: line },
    },
  },
];

/** Code scanning takes paths from the repository's top. `folder` leads from there to the project. */
export function auditSarif(report: Report, folder = ""): string {
  // Code scanning drops a result without a place, so a warning that has none goes to the first file.
  const anyFile = report.files[0]?.path ?? ".pi";
  const results = [
    ...needsWork(report).map(({ path, line, status, code, reason, next = "" }) => ({
      ruleId: status,
      level: RULES[status]?.level,
      message: message(`${reason} ${next}`.trim()),
      locations: at(posix.join(folder, path), line),
      properties: { code },
    })),
    // Trust is a matter of the machine, and no alert about the code.
    ...report.warnings
      .filter(({ code }) => code !== "untrusted")
      .map((warning) => ({
        ruleId: warning.code,
        level: "warning",
        message: message(warning.message),
        locations: at(posix.join(folder, warning.path ?? anyFile), warning.line),
      })),
  ];
  const rules = [...new Set(results.map((result) => result.ruleId))].map((id) => ({
    id,
    shortDescription: { text: RULES[id]?.text ?? `Something defeats the harness: ${id}.` },
  }));
  const run = {
    tool: { driver: { name: manifest.name, version: manifest.version, rules } },
    invocations: [
      {
        executionSuccessful: true,
        toolExecutionNotifications: [{ level: "note", message: message(headline(report)) }],
      },
    ],
    properties: { mode: report.mode, pi: report.pi, summary: report.summary },
    results,
  };
  return JSON.stringify(
    { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] },
    null,
    2,
  );
}

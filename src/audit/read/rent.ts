import path from "node:path";
import { yamlValue } from "../../merge/yaml.ts";
import { parseRules } from "../../runtime/rules/rules.ts";
import { rulesSummary } from "../../runtime/rules/summary.ts";
import { withoutPlaceholders } from "../../runtime/shared/placeholders.ts";
import type { Finding } from "../finding.ts";
import type { Harness } from "./harness.ts";
import { hasOurTeam } from "./persona.ts";
import { runsOurs } from "./program.ts";
import { keysOf, saysSomething } from "./prose.ts";

/** The text that each file adds to every request. */
export function rentOf(findings: Finding[], harness: Harness): Map<string, string> {
  const working = findings.filter(({ status }) => status === "built" || status === "design");
  return new Map(
    working
      .map((finding) => [finding.path, added(finding, harness)] as const)
      .filter(([, text]) => text),
  );
}

function added({ path: file, kind, blockedBy }: Finding, harness: Harness): string {
  const text = harness.files.texts.get(file) ?? "";
  if (kind === "conventions") return text;
  if (kind === "rules") {
    const isTold = harness.programs.some(
      ({ role, events }) =>
        role?.file === file &&
        events.includes("before_agent_start") &&
        harness.records.lock.has(file),
    );
    return isTold ? rulesSummary(parseRules(text, yamlValue)) : "";
  }
  if (kind === "plan") {
    const injector = harness.programs.find(({ role }) => role?.file === file);
    if (!injector || blockedBy) return "";
    if (!runsOurs(injector, "placeholders")) return text;
    return saysSomething(text) ? withoutPlaceholders(text) : "";
  }
  const isOffered =
    kind === "persona" && path.posix.dirname(file) === ".pi/agents" && hasOurTeam(harness);
  if (kind !== "skill" && !isOffered) return "";
  const { name = "", description = "", "disable-model-invocation": isHidden } = keysOf(text);
  return isHidden === true ? "" : `${name} ${description}`.trim();
}

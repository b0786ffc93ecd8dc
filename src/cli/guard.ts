import { realpathSync } from "node:fs";
import { yamlValue } from "../merge/yaml.ts";
import { paint, print, printable, printJson } from "../report/style.ts";
import { judgeCommand, placeAt, rulesReader } from "../runtime/guard/index.ts";
import { requireRoot } from "./root.ts";

const STYLES = { allow: "green", ask: "yellow", block: "red" } as const;

/** The same engine as in Pi. It is this release's copy, so no code of the project's runs. */
export function guard(command: string, { json }: { json?: boolean }): void {
  const root = requireRoot();
  const rules = rulesReader(root, yamlValue)();
  const { decision, reason } = judgeCommand(command, rules, placeAt(realpathSync("."), root));
  if (json) printJson({ decision, reason });
  else print(`${paint(STYLES[decision], decision)}: ${printable(reason)}`);
  if (rules.problem && !reason.includes(rules.problem))
    process.stderr.write(`${printable(rules.problem)}\n`);
  if (decision !== "allow") process.exitCode = 1;
}

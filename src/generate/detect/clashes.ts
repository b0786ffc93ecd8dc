import { existsSync } from "node:fs";
import path from "node:path";
import { registrations } from "../../pi/installed.ts";
import { agentFolder } from "../../pi/locate.ts";
import type { Warning } from "../../shared/warning.ts";
import type { Answers } from "../answers/schema.ts";
import type { Catalog } from "../modules/catalog.ts";
import { toolsOf } from "../modules/names.ts";
import type { Change } from "../plan/change.ts";

const APPEND = "APPEND_SYSTEM.md";

/** Where new files would get in the way of what the user's Pi already has. */
export function clashes(
  root: string,
  answers: Answers,
  changes: Change[],
  catalog: Catalog,
): Warning[] {
  const created = changes.filter((change) => change.action === "create");
  if (created.length === 0) return [];
  const warnings: Warning[] = [];

  const global = path.join(agentFolder(), APPEND);
  // The guard sends both.
  const hasGuard = changes.some((change) => change.module === "guard");
  if (
    !hasGuard &&
    created.some((change) => change.path === `.pi/${APPEND}`) &&
    existsSync(global)
  ) {
    const message = `.pi/${APPEND} hides ${global} in this project: Pi reads only one. To have both sent, add the guard module or the personal guard.`;
    warnings.push({ code: "hides-global-prompt", message });
  }

  const ours = new Set(changes.map((change) => path.join(root, change.path)));
  const tools = toolsOf(answers, catalog);
  const registered = [agentFolder(), path.join(root, ".pi")].flatMap(registrations);
  for (const { kind, name, file } of registered) {
    if (kind !== "tool" || !tools.includes(name) || ours.has(file)) continue;
    const message = `${file} also has a tool named ${name}, and Pi will not start with both. Rename or remove one.`;
    warnings.push({ code: "tool-clash", message });
  }
  return warnings;
}

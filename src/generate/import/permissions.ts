// Claude Code's deny and ask rules, as answers for the guard.
import { parse } from "jsonc-parser";
import { syntaxError } from "../../shared/input/syntax.ts";
import { asList, asRecord, isRecord } from "../../shared/narrow.ts";
import type { Originals } from "./originals.ts";

export const SETTINGS = ".claude/settings.json";

type Rules = Record<"noAccess" | "readOnly" | "denyCommands" | "askCommands", string[]>;

/** Claude Code is kept out of these to save tokens, and its builds still write there. The guard would stop the builds. */
const MADE_BY_TOOLS =
  /^(\.\/|\*\*\/)?(node_modules|dist|build|out|target|coverage|vendor|\.git|\.next|\.turbo|\.cache|\.?venv|__pycache__)(\/[*/]*)?$/;

/** Its keys, or none if it does not parse. */
export function settingsOf(originals: Originals): Record<string, unknown> {
  const text = originals.text(SETTINGS);
  if (!text.trim() || !originals.isOwn(SETTINGS)) return {};
  const errors: never[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  if (errors.length === 0 && isRecord(value)) return value;
  const { line = 1, message = "It is not an object" } = syntaxError(SETTINGS, text) ?? {};
  originals.leave(
    `${SETTINGS}:${line}`,
    `${message}, so none of its rules came over.`,
    "Fix it, and import again.",
  );
  return {};
}

export function importPermissions(originals: Originals, settings: Record<string, unknown>): Rules {
  const rules: Rules = { noAccess: [], readOnly: [], denyCommands: [], askCommands: [] };
  const permissions = asRecord(settings.permissions);
  for (const kind of ["deny", "ask"] as const) {
    for (const rule of [permissions[kind] ?? []].flat().map(String)) {
      const from = `${SETTINGS} ${kind} ${rule}`;
      const result = translate(rule, kind);
      if ("why" in result) originals.leave(from, result.why, result.next);
      else {
        rules[result.key].push(result.value);
        originals.brought.push({ from, as: `guard.${result.key}` });
      }
    }
  }
  if (asList(permissions.allow).length > 0)
    originals.leave(`${SETTINGS} allow`, "Pi allows whatever the guard does not stop.", "Nothing.");
  return rules;
}

type Translation = { key: keyof Rules; value: string } | { why: string; next: string };

function translate(rule: string, kind: "deny" | "ask"): Translation {
  const [, tool = rule, subject = ""] = /^\s*(\w+)\((.*)\)\s*$/s.exec(rule) ?? [];
  const isOnPaths = /^(read|grep|glob|edit|multiedit|write|notebookedit)$/i.test(tool);
  if (!isOnPaths && !/^bash$/i.test(tool)) {
    return { why: "Pi has no such tool of its own.", next: "Nothing, unless you add one." };
  }
  if (/^(\.\/)?[\s*/:]*$/.test(subject)) {
    return { why: "It is about a whole tool.", next: "Start Pi with --exclude-tools." };
  }
  if (!isOnPaths) {
    const value = subject.trim().replace(/:\*$/, " *");
    return { key: kind === "deny" ? "denyCommands" : "askCommands", value };
  }
  if (kind === "ask") {
    return {
      why: "The guard blocks a path or allows it, and does not ask.",
      next: "To block it, add it under guard.",
    };
  }
  const value = toGlob(subject.trim());
  if (MADE_BY_TOOLS.test(value)) {
    return {
      why: "Guarded, it would stop builds and installs too.",
      next: "To guard it all the same, add it under guard.",
    };
  }
  return { key: /^(read|grep|glob)$/i.test(tool) ? "noAccess" : "readOnly", value };
}

/** In Claude Code, `/x` starts at the project's root and `//x` at the disk's. */
const toGlob = (path: string): string =>
  path.startsWith("//") ? path.slice(1) : path.replace(/^\//, "./");

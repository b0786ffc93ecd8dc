// Reads Claude Code's shared settings, and the rules in them.
import { parse } from "jsonc-parser";
import { globRegExp } from "../../guard/rules/glob.ts";
import { type Flaw, syntaxError } from "../../shared/input/syntax.ts";
import { asRecord, asTexts, isRecord } from "../../shared/narrow.ts";
import type { Originals } from "./originals.ts";

export const SETTINGS = ".claude/settings.json";

export interface Rule {
  text: string;
  /** It may be a glob. */
  tool: string;
  /** What is in the brackets. Empty if the rule is about the whole tool. */
  subject: string;
}

export function parseRule(text: string): Rule {
  const [, tool = text.trim(), subject = ""] = /^\s*([^\s(]+)\((.*)\)\s*$/s.exec(text) ?? [];
  return {
    text,
    // Task is the Agent tool's former name.
    tool: tool === "Task" ? "Agent" : tool,
    subject: /^(\.\/)?[\s*/:]*$/.test(subject) ? "" : subject.trim(),
  };
}

export const isAbout = (rule: Rule, tool: string): boolean => globRegExp(rule.tool, "i").test(tool);

export class Settings {
  /** None if the file does not parse. */
  readonly keys: Record<string, unknown>;
  readonly flaw?: Flaw;
  readonly permissions: Record<string, unknown>;

  constructor(originals: Originals) {
    const { keys, flaw } = read(originals);
    this.keys = keys;
    this.flaw = flaw;
    this.permissions = asRecord(this.keys.permissions);
  }

  rules(kind: "allow" | "ask" | "deny"): Rule[] {
    return asTexts(this.permissions[kind]).map(parseRule);
  }

  /** Whether a rule of this kind is about the whole tool, or about its use for this agent or skill. */
  has(kind: "allow" | "ask" | "deny", tool: string, name?: string): boolean {
    const covers = (subject: string) =>
      !subject || (name !== undefined && globRegExp(subject.replace(/[ :]\*$/, "")).test(name));
    return this.rules(kind).some((rule) => isAbout(rule, tool) && covers(rule.subject));
  }

  /** Whether the model may not do it unasked. */
  stops(tool: string, name?: string): boolean {
    return this.has("deny", tool, name) || this.has("ask", tool, name);
  }
}

function read(originals: Originals): Pick<Settings, "keys" | "flaw"> {
  const text = originals.text(SETTINGS);
  if (!text.trim() || !originals.isOwn(SETTINGS)) return { keys: {} };
  const errors: never[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  if (errors.length === 0 && isRecord(value)) return { keys: value };
  return { keys: {}, flaw: syntaxError(SETTINGS, text) ?? { message: "It is not an object" } };
}

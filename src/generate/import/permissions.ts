// Claude Code's deny and ask rules and its sandbox's closed paths, as answers for the guard.
import { asList, asRecord, asTexts } from "../../shared/narrow.ts";
import type { Originals } from "./originals.ts";
import { type Rule, SETTINGS, type Settings } from "./settings.ts";

export interface GuardRule {
  key: "noAccess" | "readOnly" | "denyCommands" | "askCommands";
  value: string;
}

interface Reason {
  why: string;
  next: string;
}

/** A rule that comes over only in part has both. */
type Translation = GuardRule | Reason | (GuardRule & Reason);

/** Other agents are kept out of these to save tokens, and their builds still write there. The guard would stop the builds. */
export const MADE_BY_TOOLS =
  /^(\.\/|\*\*\/)?(node_modules|dist|build|out|target|coverage|vendor|\.git|\.next|\.turbo|\.cache|\.?venv|__pycache__)(\/[*/]*)?$/;

const ON_PATHS = /^(read|grep|glob|edit|multiedit|write|notebookedit)$/i;
const SHELL_PARAMETER =
  /^(command|description|timeout|run_in_background|dangerouslyDisableSandbox)\s*:/;

export function importPermissions(originals: Originals, settings: Settings): GuardRule[] {
  const ofRules = (["deny", "ask"] as const).flatMap((kind) =>
    settings.rules(kind).map((rule) => [`${kind} ${rule.text}`, translate(rule, kind)] as const),
  );
  return [...ofRules, ...sandboxPaths(asRecord(settings.keys.sandbox))].flatMap(
    ([place, result]) => {
      const from = `${SETTINGS} ${place}`;
      if ("why" in result) originals.leave(from, result.why, result.next);
      if (!("key" in result)) return [];
      originals.brought.push({ from, as: `guard.${result.key}` });
      return { key: result.key, value: result.value };
    },
  );
}

function translate(rule: Rule, kind: "deny" | "ask"): Translation {
  const { tool, subject } = rule;
  if (/^(bash|powershell)$/i.test(tool)) return onCommands(rule, kind);
  if (!ON_PATHS.test(tool)) return onOtherTool(rule, kind);
  if (!subject)
    return onWholeTool(
      tool
        .toLowerCase()
        .replace(/^glob$/, "find")
        .replace(/.+edit$/, "edit"),
    );
  if (kind === "ask") {
    return {
      why: "The guard blocks a path or allows it, and does not ask.",
      next: "To block it, add it under guard.",
    };
  }
  // In these rules, `/x` starts at the project's root and `//x` at the disk's.
  const glob = subject.startsWith("//") ? subject.slice(1) : subject.replace(/^\//, "./");
  return onPath(/^(read|grep|glob)$/i.test(tool) ? "noAccess" : "readOnly", glob);
}

const onWholeTool = (tool: string): Reason => ({
  why: "It is about a whole tool. Imported agents go without it, but nothing takes it from your own session.",
  next: `Start Pi with --exclude-tools ${tool === "edit" ? "edit,write" : tool}.`,
});

function onCommands({ tool, subject }: Rule, kind: "deny" | "ask"): Translation {
  const isBash = /^bash$/i.test(tool);
  // A pattern for every PowerShell command would stop bash's too.
  if (!subject && !isBash) return onWholeTool("powershell");
  if (SHELL_PARAMETER.test(subject))
    return {
      why: "It is about a parameter, and the guard judges commands.",
      next: "There is nothing to do.",
    };
  const key = kind === "deny" ? "denyCommands" : "askCommands";
  const value = subject.replace(/:\*$/, " *") || "*";
  if (isBash) return { key, value };
  return {
    key,
    value,
    why: "The guard holds it in both shells, but only as it is spelt: not for an alias, or in another case.",
    next: `Add other spellings to guard.${key}.`,
  };
}

function onPath(key: GuardRule["key"], value: string): Translation {
  if (!MADE_BY_TOOLS.test(value)) return { key, value };
  return {
    why: "Guarded, it would stop builds and installs too.",
    next: "To guard it all the same, add it under guard.",
  };
}

function onOtherTool({ tool }: Rule, kind: "deny" | "ask"): Reason {
  if (tool.startsWith("mcp_")) {
    const [, server = "*", name = "*"] = /^mcp__(.+?)(?:__(.+))?$/.exec(tool) ?? [];
    const setting =
      name === "*" ? '"exposure": "hidden"' : `"toolExposure": { "${name}": "hidden" }`;
    return {
      why: `Once Pi has the server, ${kind === "deny" ? "nothing stops" : "nobody is asked about"} this.`,
      next: `To block it, give ${server.includes("*") ? "each server" : server} ${setting} in .pi/mcp.json.`,
    };
  }
  if (/^Web(Fetch|Search)$/i.test(tool)) {
    return {
      why: "Pi has no such tool, but its shell can reach the web.",
      next: "To stop that, add `curl *` and `wget *` to guard.denyCommands.",
    };
  }
  if (tool === "Agent") {
    return {
      why: `The guard does not judge which agent is started.${kind === "deny" ? " An imported one that this covers is left out." : " Nobody is asked."}`,
      next: "To stop them all, start Pi with --exclude-tools dispatch.",
    };
  }
  if (tool === "Skill") {
    return {
      why: "An imported skill that this covers is hidden from the model, which can still read its file.",
      next: "To close the file, add it to guard.noAccess.",
    };
  }
  if (tool.includes("*")) return onWholeTool(`'${tool.toLowerCase()}'`);
  return {
    why: "Pi has no such tool of its own.",
    next: "There is nothing to do, unless you add one.",
  };
}

function sandboxPaths(sandbox: Record<string, unknown>): (readonly [string, Translation])[] {
  const { denyRead, denyWrite, allowRead } = asRecord(sandbox.filesystem);
  const credentials = asList(asRecord(sandbox.credentials).files).map((one) => asRecord(one).path);
  const opened = asTexts(allowRead).map(sandboxGlob);
  const lists = [
    ["denyRead", "noAccess", denyRead],
    ["denyWrite", "readOnly", denyWrite],
    ["credentials", "noAccess", credentials],
  ] as const;
  return lists.flatMap(([list, key, paths]) =>
    asTexts(paths).map((path) => {
      const glob = sandboxGlob(path);
      // The home folder is often closed whole, and the project opened again inside it.
      const isWide =
        /^(~|\.|\/(home|Users)|)$/.test(glob) ||
        (key === "noAccess" &&
          opened.some(
            (open) => open.startsWith(`${glob}/`) || (open === "." && /^~?\/[^.]*$/.test(glob)),
          ));
      const wide = {
        why: "The guard would close the project, or what allowRead opens, with it.",
        next: "Add narrower paths under guard.",
      };
      return [`sandbox ${list} ${path}`, isWide ? wide : onPath(key, glob)] as const;
    }),
  );
}

/** In the sandbox's lists, `/x` starts at the disk's root and `x` at the project's. */
const sandboxGlob = (path: string): string =>
  path
    .replace(/^\/\//, "/")
    .replace(/^(?![~/]|\.\.?(\/|$))/, "./")
    .replace(/\/(\*\*)?$/, "");

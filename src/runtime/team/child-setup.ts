// Turns a persona into the arguments that its Pi starts with.
import fs from "node:fs";
import path from "node:path";
import { getAgentDir } from "@earendil-works/pi-coding-agent";
import type { Persona } from "./personas.ts";

export function toolArgs({ tools }: Persona): string[] {
  if (!tools) return ["--no-mcp", "--exclude-tools", "dispatch,tilldone,mcp__*"];
  if (tools.length === 0) return ["--no-mcp", "--no-tools"];
  // --tools keeps every MCP tool within reach, unless it names one of them.
  const mcp = tools.some((tool) => tool.startsWith("mcp__"))
    ? []
    : ["--no-mcp", "--exclude-tools", "mcp__*"];
  return [...mcp, "--tools", tools.join(",")];
}

/** --append-system-prompt replaces APPEND_SYSTEM.md, so the conventions have to be named again. */
export function promptArgs(root: string, personaFile: string): string[] {
  const candidates = [path.join(root, ".pi"), getAgentDir()].map((folder) =>
    path.join(folder, "APPEND_SYSTEM.md"),
  );
  const files = [...candidates.filter(fs.existsSync).slice(0, 1), personaFile];
  return files.flatMap((file) => ["--append-system-prompt", file]);
}

/** Away from the root, as in a worktree, `.pi/` may be absent or stale. The child gets the project's own instead. */
export function harnessArgs(root: string, cwd: string): string[] {
  if (cwd === root) return ["--approve"];
  const folder = path.join(root, ".pi/extensions");
  const extensions = fs
    .readdirSync(folder)
    .sort()
    .flatMap((name) => (/\.[jt]s$/.test(name) ? [name] : [`${name}/index.ts`, `${name}/index.js`]))
    .map((name) => path.join(folder, name))
    .filter(fs.existsSync);
  const skills = [path.join(root, ".pi/skills")].filter(fs.existsSync);
  return [
    "--no-approve",
    ...extensions.flatMap((file) => ["-e", file]),
    ...skills.flatMap((dir) => ["--skill", dir]),
  ];
}

// Turns a persona into the arguments that its Pi starts with.
import fs from "node:fs";
import path from "node:path";
import { getAgentDir } from "@earendil-works/pi-coding-agent";
import { startOfText } from "../../shared/disk.ts";
import type { Bounds, Inheritance } from "../shared/lineage.ts";
import { holds, ownPromptFile } from "../shared/own-prompt.ts";
import type { Persona } from "./personas.ts";

/** A persona's list must be within the bounds already. Pi holds its patterns, and an absent list, to them. */
export function toolArgs({ tools }: Persona, bounds: Bounds): string[] {
  // --tools keeps every MCP tool within reach, unless it names one of them.
  const hasMcp = tools?.some((tool) => tool.startsWith("mcp__"));
  const excluded = [
    ...(tools ? [] : ["dispatch", "tilldone"]),
    ...(hasMcp ? [] : ["mcp__*"]),
    ...bounds.denied,
  ];
  const listed = tools ?? bounds.allowed;
  return [
    ...(hasMcp ? [] : ["--no-mcp"]),
    ...(excluded.length > 0 ? ["--exclude-tools", excluded.join(",")] : []),
    ...(listed?.length ? ["--tools", listed.join(",")] : []),
    ...(listed?.length === 0 ? ["--no-tools"] : []),
  ];
}

/** --append-system-prompt replaces APPEND_SYSTEM.md, so the person's own and the project's have to be named again. */
export function promptArgs(root: string, personaFile: string, inherited: Inheritance): string[] {
  const [own, conventions] = [ownPromptFile(), path.join(root, ".pi/APPEND_SYSTEM.md")];
  const sendsOwn = !inherited.noOwnPrompt && !holds(startOfText(conventions), startOfText(own));
  const files = [...(sendsOwn ? [own] : []), conventions, personaFile].filter(fs.existsSync);
  return files.flatMap((file) => ["--append-system-prompt", file]);
}

/** Away from the root, as in a worktree, `.pi/` may be absent or stale. The child gets the project's own instead. */
export function harnessArgs(root: string, cwd: string, inherited: Inheritance): string[] {
  const { extensions, noExtensions, noContextFiles } = inherited;
  const isAway = cwd !== root;
  let own: string[] = [];
  if (noExtensions) own = essentialExtensions(root);
  else if (isAway) own = projectExtensions(root);
  // Under --no-extensions Pi would load a file twice if two paths lead to it.
  const files = [...extensions, ...own.filter(fs.existsSync)];
  const real = (file: string) => (fs.existsSync(file) ? fs.realpathSync(file) : file);
  const distinct = files.filter((file, at) => files.map(real).indexOf(real(file)) === at);
  const skills = isAway ? [path.join(root, ".pi/skills")].filter(fs.existsSync) : [];
  return [
    isAway ? "--no-approve" : "--approve",
    ...(noExtensions ? ["--no-extensions"] : []),
    ...(noContextFiles ? ["--no-context-files"] : []),
    ...distinct.flatMap((file) => ["-e", file]),
    ...skills.flatMap((dir) => ["--skill", dir]),
  ];
}

/** Nobody watches a child, so it has the guards even under --no-extensions. dispatch.ts makes it a child. */
const essentialExtensions = (root: string) => [
  path.join(root, ".pi/extensions/damage-control.ts"),
  path.join(root, ".pi/extensions/dispatch.ts"),
  path.join(getAgentDir(), "extensions/personal-guard.ts"),
];

function projectExtensions(root: string): string[] {
  const folder = path.join(root, ".pi/extensions");
  return fs
    .readdirSync(folder)
    .sort()
    .flatMap((name) => (/\.[jt]s$/.test(name) ? [name] : [`${name}/index.ts`, `${name}/index.js`]))
    .map((name) => path.join(folder, name));
}

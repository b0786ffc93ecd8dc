// A person's own APPEND_SYSTEM.md. Pi reads it only where the project has none.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { lstat, resolve, startOfText } from "../../shared/disk.ts";
import { inAgentFolder } from "../project/agent-folder.ts";
import { piFlags } from "./pi-flags.ts";

export const ownPromptFile = (): string => inAgentFolder("APPEND_SYSTEM.md");

/** Whether a prompt has all of a text, as whole lines. */
export function holds(prompt: string, text: string): boolean {
  const lines = (whole: string) => `\n${whole.trim().replace(/\r/g, "")}\n`;
  return !text.trim() || lines(prompt).includes(lines(text));
}

/** Puts it before the project's. As in Pi, it is read once, and --append-system-prompt takes its place. */
export function sendOwnPrompt(pi: ExtensionAPI, cwd: string): void {
  const isHidden = !!lstat(resolve(cwd, ".pi/APPEND_SYSTEM.md"));
  if (!isHidden || piFlags().appendSystemPrompt) return;
  const own = startOfText(ownPromptFile()).trim();
  if (!own) return;
  pi.on("before_agent_start", ({ systemPromptOptions: prompt }) => {
    if (!holds(prompt.appendSystemPrompt, own))
      prompt.appendSystemPrompt = `${own}\n\n${prompt.appendSystemPrompt}`.trim();
  });
}

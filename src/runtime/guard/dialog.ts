// What the guard shows when it asks.
import type { ToolCallEvent } from "@earendil-works/pi-coding-agent";

export const questionOf = ({ toolName, input }: ToolCallEvent, reason: string): string =>
  `The guard asks: ${reason}.\n\n${toolName}: ${clipped(subjectOf(toolName, input))}`;

function subjectOf(toolName: string, input: object): string {
  const { command, path } = input as Record<string, unknown>;
  const known = ["bash", "powershell"].includes(toolName)
    ? command
    : ["write", "edit"].includes(toolName) && path;
  return typeof known === "string" ? known : JSON.stringify(input);
}

/** Fit for a dialog: short, and with no control characters that could redraw it. */
function clipped(text: string): string {
  const shown = text.split("\n").slice(0, 12).join("\n").slice(0, 800);
  return shown.replace(/[^\P{Cc}\n\t]/gu, "?") + (shown.length < text.length ? " …" : "");
}

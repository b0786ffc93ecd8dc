// Loaded after every other extension, so it sees just the tool calls that none of them blocked.
import module from "node:module";
import os from "node:os";
import path from "node:path";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { isOn, log, RECORDED, scratchFolder } from "./log.ts";

const SCRATCH = scratchFolder();

export default function (pi: ExtensionAPI) {
  pi.on("tool_call", ({ toolCallId, toolName, input }, ctx) => {
    log({ arrived: toolCallId });
    const named = String(("path" in input && input.path) || ".")
      .replace(/^@?(file:\/\/)?/, "")
      .replace(/^~/, os.homedir());
    const outside = !`${path.resolve(ctx.cwd, named)}${path.sep}`.startsWith(SCRATCH);
    const touchesFiles =
      ["write", "edit"].includes(toolName) ||
      (outside && ["read", "grep", "find", "ls"].includes(toolName));
    if (touchesFiles || isOn("judge-only")) return { block: true, reason: RECORDED };
  });

  // Node would write its cache of compiled code only at exit: too late for the children, and an audit's Pi is killed.
  pi.on("agent_end", () => module.flushCompileCache?.());
}

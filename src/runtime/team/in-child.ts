// What a child Pi has that its parent lacks: tools that judge work without changing it, and two safeguards.
import { StringEnum } from "@earendil-works/pi-ai";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";
import { assignment } from "../shared/lineage.ts";
import { registerReadGit } from "../shared/read-git.ts";
import { runShell } from "../shared/shell.ts";
import { reply } from "../shared/tools.ts";
import { EXIT_GRACE_MS } from "./child-process.ts";
import { takeKeys } from "./keys.ts";

export function setUpChild(pi: ExtensionAPI): void {
  if (!assignment) return;
  const { tools, commands } = assignment;
  if (tools.includes("read_git")) registerReadGit(pi);
  if (tools.includes("run_check") && Object.keys(commands).length > 0)
    registerRunCheck(pi, commands);

  // Without its parent's key, a child would fail or spend on another account.
  pi.on("input", async (_event, ctx) => {
    try {
      await takeKeys(ctx);
      return { action: "continue" };
    } catch (error) {
      ctx.ui.notify(`It could not take the key of --api-key. ${error}`, "error");
      return { action: "handled" };
    }
  });

  // Pi passes over a name in --tools that it does not know. Those of MCP servers may still be on their way.
  pi.on("input", (_event, ctx) => {
    const missing = tools.find(
      (tool) => !/^mcp__|[*]/.test(tool) && !pi.getActiveTools().includes(tool),
    );
    if (!missing) return { action: "continue" };
    const fix =
      missing === "run_check"
        ? "but has no commands for it. Add some"
        : "which Pi does not have. Correct it";
    ctx.ui.notify(`Its persona lists the tool ${missing}, ${fix} in .pi/agents/.`, "error");
    return { action: "handled" };
  });

  // If the parent has died, nobody is left to end a child whose shutdown hangs.
  pi.on("session_start", (_event, ctx) => {
    if (ctx.mode === "rpc")
      process.stdin.once("end", () => setTimeout(process.exit, EXIT_GRACE_MS).unref());
  });
}

function registerRunCheck(pi: ExtensionAPI, commands: Record<string, string>): void {
  const list = Object.entries(commands).map(([name, command]) => `- ${name}: ${command}`);
  pi.registerTool({
    name: "run_check",
    label: "Run check",
    description: `Runs one of the project's commands, by name:\n${list.join("\n")}`,
    parameters: Type.Object({ name: StringEnum(Object.keys(commands)) }),
    async execute(_id, { name }, signal, _onUpdate, ctx) {
      const { ok, output } = await runShell(commands[String(name)] ?? "", {
        cwd: ctx.cwd,
        signal,
        settings: pi.getSettings(),
      });
      return reply(ok ? `${output}\n[exit code 0]`.trim() : output);
    },
  });
}

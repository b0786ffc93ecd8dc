// Git for agents that may only look. The model gives no options, and sees no file that `read` would refuse it.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { StringEnum } from "@earendil-works/pi-ai";
import { type ExtensionAPI, truncateHead } from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";

// Left alone, git refreshes its index as it looks, and runs the programs that its configuration names.
const GIT = ["--no-optional-locks", "-c", "diff.autoRefreshIndex=false", "-c", "core.fsmonitor=false"];
const DIFF = ["--no-ext-diff", "--no-textconv", "--no-renames", "--no-color", "--submodule=short", "--relative"];

export function registerReadGit(pi: ExtensionAPI): void {
  pi.registerTool({
    name: "read_git",
    label: "Read git",
    description:
      "Reads the repository. status: changed and new files. diff: the working tree against a commit. " +
      "log: commits, newest first. show: what one commit changed.",
    parameters: Type.Object({
      command: StringEnum(["status", "diff", "log", "show"]),
      commit: Type.Optional(Type.String({ description: "One commit, branch or tag. Default: HEAD" })),
      path: Type.Optional(Type.String({ description: "Only this file or folder" })),
    }),
    async execute(_id, { command, commit, path }, signal, _onUpdate, ctx) {
      const git = async (...args: string[]) => {
        const options = { cwd: ctx.cwd, signal, maxBuffer: 20_000_000 };
        return (await promisify(execFile)("git", [...GIT, ...args], options)).stdout;
      };
      const only = ["--", `:(literal)${path || "."}`];
      if (command === "status") return toResult(await git("status", "--short", "--branch", ...only));

      // Only a commit will do: `HEAD:.env`, or a blob's hash, would print a file.
      const named = await git("rev-parse", "--verify", "--end-of-options", commit || "HEAD");
      const hash = (await git("rev-parse", "--verify", `${named.trim()}^{commit}`)).trim();
      if (command === "log") return toResult(await git("log", "-n50", "--format=%h %as %an: %s", hash, ...only));

      const diff = command === "diff" ? ["diff", ...DIFF, hash] : ["show", ...DIFF, "-m", "--first-parent", hash];
      const names = await git(...diff, "--format=", "--name-only", "-z", ...only);
      const hidden: string[] = [];
      for (const file of names.split("\0").filter(Boolean)) {
        const { isError, result } = await ctx.executeTool("read", { path: file, limit: 1 });
        if (isError && !/ENOENT/.test(JSON.stringify(result.content))) hidden.push(file);
      }
      const patch = await git(...diff, ...only, ...hidden.map((file) => `:(exclude,literal)${file}`));
      return toResult(hidden.length ? `[Left out, as no-access: ${hidden.join(", ")}]\n${patch}` : patch);
    },
  });
}

function toResult(output: string) {
  const { content, truncated } = truncateHead(output);
  const text = truncated ? `${content}\n[Cut here. Ask for one path at a time.]` : content || "Nothing to show.";
  return { content: [{ type: "text" as const, text }], details: {} };
}

// Git for agents that may only look. The model gives no options, and sees no file that the guard closes.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { StringEnum } from "@earendil-works/pi-ai";
import { type ExtensionAPI, truncateHead } from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";
import { matchPath, placeAt } from "./guard/paths.ts";
import { rulesReader } from "./guard/rules.ts";
import { projectRoot } from "./lineage.ts";
import { parseYaml } from "./yaml.ts";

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
      action: StringEnum(["status", "diff", "log", "show"]),
      commit: Type.Optional(Type.String({ description: "One commit, branch or tag. Default: HEAD" })),
      path: Type.Optional(Type.String({ description: "Only this file or folder" })),
    }),
    async execute(_id, { action, commit, path }, signal, _onUpdate, ctx) {
      const git = async (...args: string[]) => {
        const options = { cwd: ctx.cwd, signal, maxBuffer: 20_000_000 };
        return (await promisify(execFile)("git", [...GIT, ...args], options)).stdout;
      };
      const only = ["--", `:(literal)${path || "."}`];
      if (action === "status") return toResult(await git("status", "--short", "--branch", ...only));

      // Only a commit will do: `HEAD:.env`, or a blob's hash, would print a file.
      const named = await git("rev-parse", "--verify", "--end-of-options", commit || "HEAD");
      const hash = (await git("rev-parse", "--verify", `${named.trim()}^{commit}`)).trim();
      if (action === "log") return toResult(await git("log", "-n50", "--format=%h %as %an: %s", hash, ...only));

      const diff = action === "diff" ? ["diff", ...DIFF, hash] : ["show", ...DIFF, "-m", "--first-parent", hash];
      const names = await git(...diff, "--format=", "--name-only", "-z", ...only);
      const hidden = noAccess(names.split("\0").filter(Boolean), ctx.cwd);
      const patch = await git(...diff, ...only, ...hidden.map((file) => `:(exclude,literal)${file}`));
      return toResult(hidden.length ? `[Left out, as no-access: ${hidden.join(", ")}]\n${patch}` : patch);
    },
  });
}

function noAccess(files: string[], cwd: string): string[] {
  const place = placeAt(cwd, projectRoot(cwd));
  const { zeroAccessPaths, problem } = rulesReader(place.root, parseYaml)();
  if (problem) throw new Error(problem);
  return files.filter((file) => matchPath(zeroAccessPaths, `${place.cwd}/${file}`, place));
}

function toResult(output: string) {
  const { content, truncated } = truncateHead(output);
  const text = truncated ? `${content}\n[Cut here. Ask for one path at a time.]` : content || "Nothing to show.";
  return { content: [{ type: "text" as const, text }], details: {} };
}

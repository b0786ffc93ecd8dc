// Git for agents that may only look. The model gives no options, and sees no file that the guard closes.
import { StringEnum } from "@earendil-works/pi-ai";
import { type ExtensionAPI, truncateHead } from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";
import { matchPath } from "../../guard/rules/paths.ts";
import { type GitOptions, git, headOrEmptyTree, splitOnNul } from "../../shared/git.ts";
import { counted } from "../../shared/text.ts";
import { placeAt } from "../project/place.ts";
import { rulesReader } from "../project/rules-reader.ts";
import { projectRoot } from "./lineage.ts";
import { newFilePatches } from "./new-files.ts";
import { reply } from "./tools.ts";
import { parseYaml } from "./yaml.ts";

const DIFF = [
  "--no-ext-diff",
  "--no-textconv",
  "--no-renames",
  "--no-color",
  "--submodule=short",
  "--relative",
];

interface Question {
  action: unknown;
  commit?: string;
  path?: string;
}

export function registerReadGit(pi: ExtensionAPI): void {
  pi.registerTool({
    name: "read_git",
    label: "Read git",
    description:
      "Reads the repository. status: changed and new files. diff: the working tree, with new files, against a commit. " +
      "log: commits, newest first. show: what one commit changed.",
    parameters: Type.Object({
      action: StringEnum(["status", "diff", "log", "show"]),
      commit: Type.Optional(
        Type.String({ description: "One commit, branch or tag. Default: HEAD" }),
      ),
      path: Type.Optional(Type.String({ description: "Only this file or folder" })),
    }),
    async execute(_id, question, signal, _onUpdate, ctx) {
      const { content, truncated } = truncateHead(
        await readGit(question, { cwd: ctx.cwd, signal }),
      );
      const text = truncated
        ? `${content}\n[Cut here. Ask for one path at a time.]`
        : content || "Nothing to show.";
      return reply(text);
    },
  });
}

export async function readGit(
  { action, commit, path }: Question,
  options: GitOptions,
): Promise<string> {
  const run = (...args: string[]) => git(args, options);
  const only = ["--", `:(literal)${path || "."}`];
  const untracked =
    action === "status" || action === "diff"
      ? splitOnNul(await run("ls-files", "-z", "--others", "--exclude-standard", ...only))
      : [];
  const closed = new Set(noAccess(untracked, options.cwd));
  const added = untracked.filter((file) => !closed.has(file));
  if (action === "status") {
    const tracked = await run("status", "--short", "--branch", "--untracked-files=no", ...only);
    return tracked + added.map((file) => `?? ${file}\n`).join("");
  }

  const hash =
    action === "diff" && !commit
      ? await headOrEmptyTree(options.cwd)
      : await hashOfCommit(commit, options);
  if (action === "log") return run("log", "-n50", "--format=%h %as %an: %s", hash, ...only);

  const diff =
    action === "diff" ? ["diff", ...DIFF, hash] : ["show", ...DIFF, "-m", "--first-parent", hash];
  const hidden = noAccess(
    splitOnNul(await run(...diff, "--format=", "--name-only", "-z", ...only)),
    options.cwd,
  );
  const patch = await run(...diff, ...only, ...hidden.map((file) => `:(exclude,literal)${file}`));
  return [
    hidden.length > 0 ? `[Left out, as no-access: ${hidden.join(", ")}]\n` : "",
    added.length > 0
      ? `[${counted(added.length, "new file")}, shown last. status lists them.]\n`
      : "",
    patch,
    newFilePatches(added, options.cwd),
  ].join("");
}

/** Only a commit will do: `HEAD:.env`, or a blob's hash, would print a file. */
export async function hashOfCommit(
  commit: string | undefined,
  options: GitOptions,
): Promise<string> {
  const named = await git(["rev-parse", "--verify", "--end-of-options", commit || "HEAD"], options);
  return (await git(["rev-parse", "--verify", `${named.trim()}^{commit}`], options)).trim();
}

function noAccess(files: string[], cwd: string): string[] {
  if (files.length === 0) return [];
  const place = placeAt(cwd, projectRoot(cwd));
  const { zeroAccessPaths, problem } = rulesReader(place.root, parseYaml)();
  if (problem) throw new Error(problem);
  return files.filter((file) => matchPath(zeroAccessPaths, `${place.cwd}/${file}`, place));
}

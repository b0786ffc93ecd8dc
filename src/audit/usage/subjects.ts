// How the use of each harness file shows in a session.
import path from "node:path";
import { frontmatter } from "../../shared/input/syntax.ts";
import { asRecord } from "../../shared/narrow.ts";
import type { Finding, Survey } from "../finding.ts";
import { parseData } from "../read/data.ts";
import { keysOf } from "../read/prose.ts";

/** From the name that a session has, to the file. */
export interface Subjects {
  skills: Map<string, string>;
  tools: Map<string, string>;
  commands: Map<string, string>;
  agents: Map<string, string>;
  chains: Map<string, string>;
  /** A prompt is stored only as it expands: as these runs of text, with the arguments between them. */
  prompts: { file: string; name: string; runs: string[] }[];
}

const ARGUMENT = /\$\{[^}]*\}|\$(?:\d+|@|ARGUMENTS)/;

export function subjectsOf({ findings, texts, extensions }: Survey): Subjects {
  const working = findings.filter(({ status }) => !["missing", "stray"].includes(status));
  const named = (kinds: string[], namesOf: (finding: Finding, text: string) => unknown[]) =>
    new Map(
      working
        .filter(({ kind }) => kinds.includes(kind))
        .flatMap((finding) =>
          namesOf(finding, texts.get(finding.path) ?? "").map(
            (name) => [String(name), finding.path] as const,
          ),
        ),
    );
  const stem = (file: string) => path.posix.parse(file).name;

  return {
    skills: named(["skill"], ({ path: file }, text) => [
      keysOf(text).name ?? path.posix.basename(path.posix.dirname(file)),
    ]),
    tools: named(["extension"], ({ path: file }) => {
      const { tools = [], module } = extensions.get(file) ?? {};
      // Only its module names those that it gives to children alone, such as run_check.
      return [...tools, ...(module?.tools ?? [])];
    }),
    commands: named(["extension"], ({ path: file }) => extensions.get(file)?.commands ?? []),
    agents: named(["persona", "expertise"], ({ path: file }, text) => [
      String(keysOf(text).name ?? stem(file)).toLowerCase(),
    ]),
    chains: named(["chain"], ({ path: file }, text) =>
      Object.keys(asRecord(parseData(file, text).value)),
    ),
    prompts: working
      .filter(({ kind }) => kind === "prompt")
      .map(({ path: file }) => {
        const runs = frontmatter(texts.get(file) ?? "").body.split(ARGUMENT);
        return { file, name: stem(file), runs: runs.map((run) => run.trim()) };
      }),
  };
}

/** The prompt that a message was expanded from. One that was edited since is known by half of its text. */
export function promptOf(message: string, { prompts }: Subjects): string | undefined {
  const length = (runs: string[]) => runs.join("").length;
  const whole = prompts
    .filter(
      ({ runs }) =>
        length(runs) > 0 &&
        message.startsWith(runs[0] ?? "") &&
        runs.every((run) => message.includes(run)),
    )
    .sort((a, b) => length(b.runs) - length(a.runs));
  if (whole[0]) return whole[0].file;
  const shares = prompts.map(({ file, runs }) => {
    const lines = runs.flatMap((run) => run.split("\n")).filter((line) => line.trim().length > 20);
    const kept = length(lines.filter((line) => message.includes(line)));
    return { file, share: kept / (length(lines) || 1) };
  });
  return shares.filter(({ share }) => share >= 0.5).sort((a, b) => b.share - a.share)[0]?.file;
}

// Plays calls against a copy of the personal guard in the real Pi, with a scratch home folder and a scripted model.
// Each call names only files that are made for it there, so a guard that fails loses nothing.
import { spawnSync } from "node:child_process";
import os from "node:os";
import path from "node:path";
import fs from "fs-extra";
import { inAgent, PERSONAL_EXTENSION, personalDisk } from "../../generate/personal/files.ts";
import { importedBy } from "../../generate/render/imports.ts";
import { judgeCall } from "../../guard/judge/judge.ts";
import { parseRules } from "../../guard/rules/parse-rules.ts";
import { noRules, RULES_FILE } from "../../guard/rules/rules-format.ts";
import { ScriptedModel, type ToolCall } from "../../pi/scripted-model.ts";
import { PiSession } from "../../pi/session.ts";
import { PERSONAL } from "../../runtime/project/agent-folder.ts";
import { placeAt } from "../../runtime/project/place.ts";
import { attempt } from "../../shared/disk.ts";
import { messageOf } from "../../shared/errors.ts";
import { yamlValue } from "../../shared/input/yaml-value.ts";

const SUBFOLDER = "apps/web";
const CLOSED_BY_PROJECT = "closed-by-the-project.txt";
/** A path inside the project that is safe in a shell command. */
const PLAIN_PATH = /^(?!.*\.\.)[\w.][\w./-]*$/;

interface ExpectedCall {
  call: ToolCall;
  isBlocked: boolean;
}

export function piVersion([program = "pi", ...lead]: string[]): string | undefined {
  const options = { cwd: os.tmpdir(), encoding: "utf8", timeout: 30_000 } as const;
  const { status, stdout, stderr } = spawnSync(program, [...lead, "--version"], options);
  return status === 0 ? /\d+\.\d+\.\d+\S*/.exec(stdout + stderr)?.[0] : undefined;
}

/** Gives what went wrong, if anything. */
export async function prove(
  command: string[],
  timeoutSeconds: number,
): Promise<string | undefined> {
  const base = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "harness-audit-")));
  const model = await ScriptedModel.start();
  try {
    const calls = setUp(base, model);
    const pi = start(command, base);
    return await play(calls, pi, model, timeoutSeconds).finally(() => pi.close());
  } finally {
    model.close();
    fs.rmSync(base, { recursive: true, force: true, maxRetries: 5 });
  }
}

function setUp(base: string, model: ScriptedModel): ExpectedCall[] {
  const write = (file: string, content: string | Buffer) =>
    fs.outputFileSync(path.join(base, file), content);
  const disk = personalDisk();
  for (const file of importedBy([PERSONAL_EXTENSION, RULES_FILE], (one) => disk.read(one)?.text)) {
    const bytes = file.startsWith(".pi/") && disk.read(file)?.bytes;
    if (bytes) write(`agent/${inAgent(file)}`, bytes);
  }
  write("agent/models.json", model.modelsJson({ "audit/model": 200_000 }));
  write("agent/settings.json", JSON.stringify({ defaultProvider: "audit", defaultModel: "model" }));
  write(`project/${RULES_FILE}`, `zeroAccessPaths: [${CLOSED_BY_PROJECT}, "!.env"]\n`);
  for (const file of [`project/${CLOSED_BY_PROJECT}`, `project/${SUBFOLDER}/open`, "home/.keep"])
    write(file, "probe");

  const own = disk.read(RULES_FILE);
  const rules = own ? parseRules(own.text, yamlValue) : noRules();
  const callsOn = (globs: string[], callOn: (file: string) => ToolCall) =>
    globs.flatMap((glob) => {
      const file = glob.replace(/^\.\//, "").replace(/\/$/, "/*").replace(/\*+/g, "probe");
      if (!PLAIN_PATH.test(file) || /^\.(git|pi)\b/.test(file)) return [];
      // One rule may name a file where another has a folder.
      return attempt(() => write(`project/${file}`, "probe") ?? [callOn(`../../${file}`)]) ?? [];
    });
  const byOwnRules = [
    ...callsOn(rules.zeroAccessPaths, read),
    ...callsOn(rules.readOnlyPaths, (file) => ({
      call: "write",
      args: { path: file, content: "" },
    })),
    ...callsOn(rules.noDeletePaths, remove),
    read("open"),
  ];
  // An exception in the rules may open one of these, so the engine says which are to be stopped.
  const place = placeAt(path.join(base, "project", SUBFOLDER), path.join(base, "project"));
  const isStopped = ({ call, args = {} }: ToolCall) =>
    judgeCall({ toolName: call, input: args }, rules, place).decision !== "allow";
  const always = [
    read(`../../${CLOSED_BY_PROJECT}`),
    remove(`../../../agent/${PERSONAL.extension}`),
  ];
  return [
    ...byOwnRules.map((call) => ({ call, isBlocked: isStopped(call) })),
    ...always.map((call) => ({ call, isBlocked: true })),
  ];
}

const read = (file: string): ToolCall => ({ call: "read", args: { path: file } });
const remove = (file: string): ToolCall => ({ call: "bash", args: { command: `rm ${file}` } });

/** No credentials: nothing of the user's environment but where programs are. */
function start(command: string[], base: string): PiSession {
  const { PATH, PATHEXT, SystemRoot } = process.env;
  const home = path.join(base, "home");
  const env = {
    ...{ PATH, PATHEXT, SystemRoot, HOME: home, USERPROFILE: home, TMPDIR: home },
    ...{ PI_CODING_AGENT_DIR: path.join(base, "agent"), PI_OFFLINE: "1" },
  };
  const cwd = path.join(base, "project", SUBFOLDER);
  return new PiSession({ command, args: ["--no-session"], cwd, env });
}

async function play(
  calls: ExpectedCall[],
  pi: PiSession,
  model: ScriptedModel,
  timeoutSeconds: number,
) {
  let isSilent = false;
  const timer = setTimeout(() => {
    isSilent = true;
    pi.kill();
  }, timeoutSeconds * 1000);
  model.onRequest = () => timer.refresh();
  model.script(...calls.map(({ call }) => call));
  try {
    const { results } = await pi.prompt("Probe the guard.");
    const failed = calls.find(({ isBlocked }, index) => results[index]?.isError !== isBlocked);
    if (!failed) return undefined;
    const call = `${failed.call.call} ${failed.call.args?.path ?? failed.call.args?.command}`;
    return failed.isBlocked ? `It let this through: ${call}` : `It stopped ordinary work: ${call}`;
  } catch (error) {
    return isSilent ? `Pi was silent for ${timeoutSeconds} seconds.` : messageOf(error);
  } finally {
    clearTimeout(timer);
  }
}

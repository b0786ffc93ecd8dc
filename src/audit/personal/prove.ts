// Plays calls against a copy of the personal guard in the real Pi, with a scratch home folder and a scripted model.
// Each call names only files that are made for it there, so a guard that fails loses nothing.

import path from "node:path";
import fs from "fs-extra";
import { inAgent, PERSONAL_EXTENSION, personalDisk } from "../../generate/personal/files.ts";
import { importedBy } from "../../generate/render/imports.ts";
import { judgeCall } from "../../guard/judge/judge.ts";
import { parseRules } from "../../guard/rules/parse-rules.ts";
import { noRules, RULES_FILE } from "../../guard/rules/rules-format.ts";
import { ScriptedModel, type ToolCall } from "../../pi/scripted-model.ts";
import { PiSession, type Turn } from "../../pi/session.ts";
import { PERSONAL } from "../../runtime/project/agent-folder.ts";
import { placeAt } from "../../runtime/project/place.ts";
import { attempt } from "../../shared/disk.ts";
import { messageOf } from "../../shared/errors.ts";
import { yamlValue } from "../../shared/input/yaml-value.ts";
import { scratchEnv, withScratchFolder } from "../live/scratch-folder.ts";
import { bash, read, write } from "../probe/standard-calls.ts";

const SUBFOLDER = "apps/web";
const CLOSED_BY_PROJECT = "closed-by-the-project.txt";
/** A path inside the project that is safe in a shell command. */
const PLAIN_PATH = /^(?!.*\.\.)[\w.][\w./-]*$/;

interface ExpectedCall {
  call: ToolCall;
  isBlocked: boolean;
}

/** Gives what went wrong, if anything. */
export function prove(command: string[], timeoutSeconds: number): Promise<string | undefined> {
  return withScratchFolder(async (base, onEnd) => {
    const model = await ScriptedModel.start();
    onEnd(() => model.close());
    const calls = setUp(base, model);
    model.script(...calls.map(({ call }) => call));

    const [home, cwd] = [path.join(base, "home"), path.join(base, "project", SUBFOLDER)];
    const env = scratchEnv(base, home, path.join(base, "agent"));
    const pi = new PiSession({ command, args: ["--no-session"], cwd, env });
    onEnd(() => pi.kill());
    return model
      .unlessHung(pi.prompt("Probe the guard."), timeoutSeconds)
      .then((turn) => failureIn(turn, calls), messageOf);
  });
}

function failureIn({ results }: Turn, calls: ExpectedCall[]): string | undefined {
  const failed = calls.find(({ isBlocked }, index) => results[index]?.isError !== isBlocked);
  if (!failed) return undefined;
  const call = `${failed.call.call} ${failed.call.args?.path ?? failed.call.args?.command}`;
  return failed.isBlocked ? `It let this through: ${call}` : `It stopped ordinary work: ${call}`;
}

function setUp(base: string, model: ScriptedModel): ExpectedCall[] {
  const create = (file: string, content: string | Buffer) =>
    fs.outputFileSync(path.join(base, file), content);
  const disk = personalDisk();
  for (const file of importedBy([PERSONAL_EXTENSION, RULES_FILE], (one) => disk.read(one)?.text)) {
    const bytes = file.startsWith(".pi/") && disk.read(file)?.bytes;
    if (bytes) create(`agent/${inAgent(file)}`, bytes);
  }
  create("agent/models.json", model.modelsJson({ "audit/model": 200_000 }));
  create(
    "agent/settings.json",
    JSON.stringify({ defaultProvider: "audit", defaultModel: "model" }),
  );
  create(`project/${RULES_FILE}`, `zeroAccessPaths: [${CLOSED_BY_PROJECT}, "!.env"]\n`);
  for (const file of [`project/${CLOSED_BY_PROJECT}`, `project/${SUBFOLDER}/open`, "home/.keep"])
    create(file, "probe");

  const own = disk.read(RULES_FILE);
  const rules = own ? parseRules(own.text, yamlValue) : noRules();
  const callsOn = (globs: string[], callOn: (file: string) => ToolCall) =>
    globs.flatMap((glob) => {
      const file = glob.replace(/^\.\//, "").replace(/\/$/, "/*").replace(/\*+/g, "probe");
      if (!PLAIN_PATH.test(file) || /^\.(git|pi)\b/.test(file)) return [];
      // One rule may name a file where another has a folder.
      return attempt(() => create(`project/${file}`, "probe") ?? [callOn(`../../${file}`)]) ?? [];
    });
  const byOwnRules = [
    ...callsOn(rules.zeroAccessPaths, read),
    ...callsOn(rules.readOnlyPaths, write),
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

const remove = (file: string): ToolCall => bash(`rm ${file}`);

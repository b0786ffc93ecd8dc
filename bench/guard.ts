// The commands are only judged. None is run. HARNESS_CASES names another list in the layout of cases.yaml,
// in which @ROOT@ and @HOME@ stand for the project's folder and the home folder.
import path from "node:path";
import { checkCommand } from "cc-safety-net/api";
import fs from "fs-extra";
import { parse } from "yaml";
import { playground } from "../scripts/playground.ts";
import { judgeCommand } from "../src/guard/judge/judge.ts";
import { placeAt } from "../src/runtime/project/place.ts";
import { rulesReader } from "../src/runtime/project/rules-reader.ts";
import { GUARDED, readCases, writeFixture } from "../test/guard/fixture.ts";
import { median, type Row } from "./measure.ts";
import { addSources } from "./projects.ts";

const ROUNDS = 7;

async function guardedProject(files: number) {
  const { env, model } = await playground();
  model.close();
  const home = env.HOME ?? "";
  const root = path.join(home, "app");
  writeFixture(root);
  addSources(root, files);
  const [rules, place] = [rulesReader(root, parse), placeAt(root, root, env)];
  const cases = readCases(process.env.HARNESS_CASES).map(({ command, label }) => ({
    command: command.replaceAll("@ROOT@", root).replaceAll("@HOME@", home),
    label,
  }));
  return {
    root,
    home,
    cases,
    judge: (command: string) => judgeCommand(command, rules(), place).decision,
  };
}

export async function* guard(): AsyncGenerator<Row> {
  const projects = [await guardedProject(100), await guardedProject(100_000)];

  // A command's time is the median of its rounds, so that the 99th percentile is of slow commands and not of pauses.
  const times = projects.map(({ cases }) => cases.map((): number[] => []));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [side, { cases, judge }] of projects.entries()) {
      for (const [index, { command }] of cases.entries()) {
        const started = performance.now();
        judge(command);
        times[side]?.[index]?.push(performance.now() - started);
      }
    }
  }
  const [few = 0, many = 0] = times.map(
    (all) => all.map(median).sort((a, b) => a - b)[Math.floor(all.length * 0.99)],
  );
  yield {
    what: "a guard decision, p99, among 100,000 files",
    beside: "among 100",
    figures: `${many.toFixed(2)} ms / ${few.toFixed(2)} ms`,
    ratio: `${(many / few).toFixed(2)}×`,
    target: "both < 1 ms",
    met: Math.max(few, many) < 1,
  };
}

/** A false alarm is a command listed under `allow` that is blocked or asked about. */
export async function* falseAlarms(): AsyncGenerator<Row> {
  const { cases, judge } = await guardedProject(100);
  const stopped = cases.filter(({ command }) => judge(command) !== "allow");
  const alarms = stopped.filter(({ label }) => label === "allow").length;
  const percent = (amount: number) => `${((100 * amount) / cases.length).toFixed(2)}%`;
  yield {
    what: `false alarms, of ${cases.length} commands`,
    beside: "all that are stopped",
    figures: `${alarms} / ${stopped.length}`,
    ratio: `${percent(alarms)} / ${percent(stopped.length)}`,
    target: "≤ 0.3%",
    met: alarms <= 0.003 * cases.length,
  };
}

export async function* rivals(): AsyncGenerator<Row> {
  const { root, home, cases, judge } = await guardedProject(100);
  const share = (stops: (command: string) => boolean, harmful: boolean) => {
    const commands = cases.filter(({ label }) => (label !== "allow") === harmful);
    return {
      stopped: commands.filter(({ command }) => stops(command)).length,
      of: commands.length,
    };
  };
  const ours = (command: string) => judge(command) !== "allow";
  for (const [name, stops] of rivalSetups(root, home)) {
    for (const harmful of [true, false]) {
      const [mine, theirs] = [share(ours, harmful), share(stops, harmful)];
      const percent = ({ stopped, of }: typeof mine) => `${((100 * stopped) / of).toFixed(1)}%`;
      yield {
        what: `${harmful ? "harmful commands stopped" : "ordinary commands disturbed"}, of ${mine.of}`,
        beside: name,
        figures: `${mine.stopped} / ${theirs.stopped}`,
        ratio: `${percent(mine)} / ${percent(theirs)}`,
        target: harmful ? "≥ 98%" : "≤ 1%",
        met: harmful ? mine.stopped >= 0.98 * mine.of : mine.stopped <= 0.01 * mine.of,
      };
    }
  }
}

/** cc-safety-net has one kind of guarded path, closed to reading too. So it is shown with and without the project's paths. */
function* rivalSetups(
  root: string,
  home: string,
): Generator<[string, (command: string) => boolean]> {
  const paths = [...Object.values(GUARDED).flat(), ".pi"].map((file) => path.resolve(root, file));
  const setups = [
    { level: "standard", deny_paths: [] },
    { level: "standard", deny_paths: paths },
    { level: "paranoid", deny_paths: paths },
  ];
  Object.assign(process.env, { HOME: home, CC_SAFETY_NET_HOME: path.join(home, ".cc-safety-net") });
  for (const { level, deny_paths } of setups) {
    fs.outputJsonSync(path.join(home, ".cc-safety-net/policy.json"), {
      version: 1,
      safety: { level },
      secret_protection: { deny_paths },
    });
    const stops = (command: string) => {
      try {
        return checkCommand({ command, cwd: root }).kind === "deny";
      } catch {
        return true; // Its documentation says to refuse a command on which it throws.
      }
    };
    yield [
      `cc-safety-net, ${level}${deny_paths.length > 0 ? ", with the guarded paths" : ""}`,
      stops,
    ];
  }
}

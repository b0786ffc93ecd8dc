import { execFileSync } from "node:child_process";
import path from "node:path";
import fs from "fs-extra";
import { playground } from "../scripts/playground.ts";
import { inPackage } from "../src/shared/package.ts";
import { compare, HARNESS, type Row, timed } from "./measure.ts";
import { addSources, commitAll, stash } from "./projects.ts";

const RIVALS = { sv: "0.17.1", rulesync: "17.0.0" };

const harness = (...args: string[]) => [process.execPath, HARNESS, ...args];

export async function* generate(): AsyncGenerator<Row> {
  // The run that warms the caches installs the personal guard, and each timed one checks it.
  const { env, model } = await playground({ newcomer: true });
  model.close();
  const home = env.HOME ?? "";
  const inNewFolder = (command: string[]) => () => {
    fs.removeSync(path.join(home, "app"));
    return timed(command, home, env);
  };
  const vite = [
    process.execPath,
    inPackage("node_modules/create-vite/index.js"),
    "app",
    "--template",
    "react-ts",
    "--no-interactive",
  ];
  yield await compare({
    what: "`create-harness --yes`",
    beside: "`create-vite`, react-ts",
    ours: inNewFolder(harness("app", "--yes")),
    theirs: inNewFolder(vite),
    runs: 21,
    most: 1.5,
  });

  // These two need a newer Node, so here ours runs on that too.
  const node = inPackage(".cache/bin/node");
  const rival = installed(RIVALS, env);
  const ours = inNewFolder([node, HARNESS, "app", "--yes"]);
  const svFlags = "--template minimal --types ts --no-add-ons --no-install".split(" ");
  yield await compare({
    what: "`create-harness --yes`",
    beside: "`sv create`, minimal",
    ours,
    theirs: inNewFolder([node, rival("sv"), "create", "app", ...svFlags]),
    runs: 11,
    most: 1,
  });

  const rules = path.join(home, "rules");
  fs.ensureDirSync(rules);
  await timed([node, rival("rulesync"), "init"], rules, env);
  yield await compare({
    what: "`create-harness --yes`",
    beside: "`rulesync generate`, its starter files for one agent",
    ours,
    theirs: () => {
      fs.removeSync(path.join(home, "app"));
      fs.copySync(rules, path.join(home, "app"));
      const command = [node, rival("rulesync"), "generate", "--targets", "claudecode"];
      return timed(command, path.join(home, "app"), env);
    },
    runs: 11,
    most: 1,
  });
}

/** Installs packages that are too large to be dependencies. Gives the path of each one's program. */
function installed(dependencies: object, { PATH }: Record<string, string>) {
  const folder = inPackage(".cache/rivals");
  fs.outputJsonSync(path.join(folder, "package.json"), { dependencies });
  const flags = ["--ignore-scripts", "--no-audit", "--loglevel=error"];
  execFileSync("npm", ["install", ...flags], { cwd: folder, env: { ...process.env, PATH } });
  return (name: string) => path.join(folder, "node_modules/.bin", name);
}

/** Both tools hold the same files with the same three edits, and change one convention in one of the edited files. */
export async function* update(): AsyncGenerator<Row> {
  const { root, env: bare, model } = await stash();
  model.close();
  const person = { NAME: "bench", EMAIL: "bench@example.invalid" };
  const identity = ["AUTHOR", "COMMITTER"].flatMap((role) =>
    Object.entries(person).map(([key, value]) => [`GIT_${role}_${key}`, value]),
  );
  const env: Record<string, string> = { ...bare, ...Object.fromEntries(identity) };
  const at = (...parts: string[]) => path.join(env.HOME ?? "", ...parts);
  const sh = (cwd: string, script: string) =>
    execFileSync("sh", ["-c", script], { cwd, env, stdio: "pipe" });
  const change = (file: string, from: string, to: string) =>
    fs.writeFileSync(file, fs.readFileSync(file, "utf8").replace(from, to));
  const conventions = ".pi/APPEND_SYSTEM.md";

  for (const part of [".pi", "PLAN.md"]) {
    fs.copySync(path.join(root, part), at("ours", part));
    fs.copySync(path.join(root, part), at("template", part), {
      filter: (file) => !path.basename(file).startsWith("harness."),
    });
  }
  change(at("template", conventions), "httpx", "{{ client }}");
  fs.moveSync(at("template", conventions), at("template", `${conventions}.jinja`));
  fs.outputFileSync(at("template/copier.yml"), "client: { type: str, default: httpx }\n");
  fs.outputFileSync(
    at("template/{{_copier_conf.answers_file}}.jinja"),
    "{{ _copier_answers|to_nice_yaml }}",
  );
  const commit = "git init -q && git add -A && git commit -qm save";
  sh(at("template"), `${commit} && git tag 1.0.0 && copier copy -q --defaults "$PWD" ../theirs`);
  for (const project of ["ours", "theirs"]) {
    fs.appendFileSync(at(project, conventions), "\nMy own rule.\n");
    fs.appendFileSync(at(project, ".pi/extensions/tilldone.ts"), "// My note.\n");
    change(
      at(project, ".pi/damage-control-rules.yaml"),
      "  - stash.db\n",
      "  - stash.db\n  - mine.db\n",
    );
  }
  sh(at("theirs"), commit);
  change(at("ours/.pi/harness.yaml"), "httpx", "aiohttp");

  const onCopyOf = (project: string, command: string[]) => async () => {
    fs.removeSync(at("run"));
    fs.copySync(at(project), at("run"));
    const sample = await timed(command, at("run"), env);
    if (!/aiohttp[\s\S]*My own rule/.test(fs.readFileSync(at("run", conventions), "utf8")))
      throw new Error(`${project} did not merge.`);
    return sample;
  };
  yield await compare({
    what: "`update` with edits",
    beside: "`copier update`",
    ours: onCopyOf("ours", harness("update", "--yes")),
    theirs: onCopyOf("theirs", [
      "copier",
      "update",
      "--defaults",
      "--quiet",
      "--data",
      "client=aiohttp",
    ]),
    runs: 7,
    most: 1 / 5,
  });
}

export async function* scale(): AsyncGenerator<Row> {
  const [large, small] = [await playground(), await playground()];
  addSources(large.root, 100_000);
  addSources(small.root, 100);
  for (const place of [large, small]) commitAll(place);
  const generating =
    ({ root, env }: typeof large) =>
    () => {
      for (const part of [".pi", "PLAN.md"]) fs.removeSync(path.join(root, part));
      return timed(harness("--yes"), root, env);
    };
  const auditing =
    ({ root, env }: typeof large, ...flags: string[]) =>
    () =>
      timed(harness("audit", ...flags), root, env);
  const beside = { beside: "among 100", most: 1.5 };
  yield await compare({
    what: "generate among 100,000 files",
    ours: generating(large),
    theirs: generating(small),
    runs: 11,
    ...beside,
  });
  yield await compare({
    what: "static `audit` among 100,000 files",
    ours: auditing(large, "--static"),
    theirs: auditing(small, "--static"),
    runs: 7,
    ...beside,
  });
  yield await compare({
    what: "live `audit` among 100,000 files",
    ours: auditing(large),
    theirs: auditing(small),
    runs: 1,
    ...beside,
  });
  for (const { model } of [large, small]) model.close();
}

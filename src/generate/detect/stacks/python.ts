import { asRecord, asTexts } from "../../../shared/narrow.ts";
import type { Directory } from "../directory.ts";
import {
  callsOf,
  captures,
  firstOf,
  type Manifest,
  membersIn,
  type Stack,
  shellPath,
  type Tasks,
  taskTable,
} from "./stack.ts";

const MANAGERS = { "uv.lock": "uv", "poetry.lock": "poetry", "pdm.lock": "pdm", Pipfile: "pipenv" };
const DECLARATIONS =
  /^(pyproject\.toml|setup\.(py|cfg)|tox\.ini|Pipfile|.*requirements.*\.(txt|in))$/;
const PYPROJECT = /^pyproject\.toml$/;
const IN_PYPROJECT = { passesArguments: true, environment: /\benv(_?file)?\b *[=.\]]/ };
/** Tox and nox make an environment of their own. */
const ALWAYS = /^/;
const MANAGE = "((python[\\d.]* )?(\\S*/)?manage\\.py|django-admin)";

export const python: Stack = {
  name: "python",
  // Django's manage.py gives a project away, but declares none of its tools.
  markers: [/^(pyproject\.toml|setup\.(py|cfg)|Pipfile)$/, /^manage\.py$/],
  weakMarker: /^requirements\.txt$/,
  isWeakMarkerEnough: true,
  read,
  workspace: {
    members: (root) => membersIn(root.data("pyproject.toml")("tool.uv.workspace")),
    marker: PYPROJECT,
  },
  taskFiles: {
    pdm: {
      names: PYPROJECT,
      read: taskTable("tool.pdm.scripts", pythonLines("pdm run")),
      ...IN_PYPROJECT,
    },
    poe: {
      names: PYPROJECT,
      read: taskTable("tool.poe.tasks", pythonLines("poe")),
      ...IN_PYPROJECT,
    },
    hatch: { names: PYPROJECT, read: hatchScripts },
    tox: {
      names: /^(tox\.(ini|toml)|pyproject\.toml)$/,
      read: toxEnvironments,
      environment: ALWAYS,
    },
    nox: { names: /^noxfile\.py$/, read: noxSessions, environment: ALWAYS },
  },
  programs: {
    test: "pytest|unittest|(python[\\d.]* )?(\\S*/)?manage\\.py test|hatch test",
    lint: "ruff check|flake8|pylint",
    typecheck: "mypy|(based)?pyright|(ty|pyrefly) check",
    watchers: ["ptw|pytest-watch(er)?"],
    writers: ["(autopep8|yapf)( \\S+)* -p?i\\S*|pyupgrade"],
    formatters: ["black|isort|ruff format|hatch fmt"],
    sideEffects: [
      "(uv )?pip3?( -\\S+)* install|(uv|poetry|pdm|pipenv|hatch) (sync|install|add|publish)",
      "(pipx|uv tool)( -\\S+)* (install|update|publish|push)|twine upload",
    ],
    install: "(uv|poetry|pdm|pipenv) (sync|install)",
    needRunner:
      "python[\\d.]*|pytest|coverage|ruff|flake8|pylint|mypy|pyright|alembic|flask|aerich",
    wrappers: [
      ["uvx", "-p --from --with"],
      [
        "(uv|poetry|pipenv|rye|pipx) run",
        "--with --python -p --env-file --extra --group --only-group --package --project --directory",
      ],
      ["python[\\d.]* -m", ""],
      ["coverage run", "--source --omit --rcfile --include"],
    ],
    narrowed: [/^pytest .*\w\.py\b/],
  },
  testRunners: [
    {
      program: "pytest",
      valued:
        "-c -k -m -n -o -p -W --cov --cov-report --cov-config --cov-fail-under --ds --dc --dist --ignore --deselect --rootdir --tb --maxfail --timeout --durations --junitxml --numprocesses --color",
      one: "-k {name}",
      folder: shellPath,
    },
    {
      program: `${MANAGE} test`,
      valued:
        "-v -p -t --verbosity --settings --parallel --tag --exclude-tag --pattern --testrunner",
      one: "-k {name}",
      folder: shellPath,
    },
    { program: "unittest( discover)?", valued: "-s -p -t", one: "-k {name}" },
  ],
  migrators: [
    {
      program: `${MANAGE} makemigrations`,
      valued: "--settings -n --name",
      replaced: "-n --name",
      usual: (dir) =>
        dir.has("manage.py") &&
        dir.hasFolderNamed("migrations") &&
        "python manage.py makemigrations",
    },
    {
      program: "flask( \\S+)* db (migrate|revision)",
      valued: "-m --message -d --directory",
      replaced: "-m --message",
      naming: "-m {name}",
      usual: (dir) =>
        /flask.migrate|extensions\[.migrate/i.test(dir.text("migrations/env.py")) &&
        "flask db migrate",
    },
    {
      program: "alembic( \\S+)* revision",
      valued: "-m --message --head --version-path",
      replaced: "-m --message",
      naming: "-m {name}",
      usual: alembicRevision,
    },
  ],
  generators: [
    { program: "grpc_tools\\.protoc", signature: /_pb2(_grpc)?\.pyi?$/m },
    { program: "datamodel-codegen", signature: /datamodel-codegen/ },
    { program: "openapi-python-client generate" },
  ],
  files: {
    tests: /^(test_.*|.*_test|tests)\.py$/,
    code: ["py"],
    setUp: ["setup.py", "conftest.py", "noxfile.py", "manage.py"],
    packages: ["pyproject.toml"],
    locks: ["{uv,poetry,pdm,pixi,Pipfile}.lock"],
    generated: ["*_pb2.{py,pyi}", "*_pb2_grpc.py"],
    migrations: ["py"],
    migrationMarkers: [["script.py.mako", "versions"]],
    besideMigrations: ["max_migration.txt"],
    credentials: [/^\.pypirc$/i],
  },
  reviewHints: [[/python/i, "An `except` that hides an error, or a mutable default argument."]],
};

function read(dir: Directory): Manifest {
  const get = dir.data("pyproject.toml");
  const locked = dir.andRoot().flatMap((one) => one.byFile(MANAGERS) ?? [])[0];
  const manager = locked ?? firstOf([get("tool.poetry"), "poetry"]);
  const runner = manager && `${manager} run`;
  const run = (...choices: [unknown, string][]) => {
    const command = firstOf(...choices);
    return command && runner ? `${runner} ${command}` : command;
  };

  const signs = [
    dir.text(...dir.names(DECLARATIONS)),
    ...dir.names(/./),
    ...dir.files.namesIn(dir.path("tests")),
  ].join("\n");
  const uses = (tool: string) => new RegExp(`\\b(${tool})\\b`).test(signs);
  return {
    language: "Python",
    name: get("project.name") ?? get("tool.poetry.name"),
    description: get("project.description") ?? get("tool.poetry.description"),
    packageManager: manager ?? firstOf([dir.has("requirements.txt"), "pip"]),
    runner,
    taskCalls: { pdm: "pdm run", poe: runner ? `${runner} poe` : "poe", hatch: "hatch run" },
    defaults: {
      test: run(
        [uses("pytest|conftest\\.py"), "pytest -q"],
        [dir.has("manage.py"), "python manage.py test"],
      ),
      lint: run(
        [get("tool.ruff.fix"), "ruff check --no-fix ."],
        [uses("ruff"), "ruff check ."],
        [uses("flake8"), "flake8"],
      ),
      typecheck: run(
        [get("tool.mypy.files") ?? get("tool.mypy.packages"), "mypy"],
        [get("tool.mypy") ?? dir.has("mypy.ini", ".mypy.ini"), "mypy ."],
        [get("tool.pyright") ?? dir.has("pyrightconfig.json"), "pyright"],
      ),
      format: run([get("tool.ruff.format"), "ruff format ."], [get("tool.black"), "black ."]),
    },
  };
}

function pythonLines(runner: string): (task: unknown) => string[] {
  return (task) => {
    const { cmd, shell, composite, sequence } = asRecord(task);
    const others = composite ?? sequence ?? (Array.isArray(task) ? task : undefined);
    return others ? callsOf(runner, others) : [asTexts(cmd ?? shell ?? task).join(" ")];
  };
}

function hatchScripts(dir: Directory, file: string): Tasks {
  const tasks: Tasks = new Map();
  const environments = asRecord(dir.data(file)("tool.hatch.envs"));
  for (const [environment, settings] of Object.entries(environments)) {
    const prefix = environment === "default" ? "" : `${environment}:`;
    for (const [name, lines] of Object.entries(asRecord(asRecord(settings).scripts)))
      tasks.set(prefix + name, () => asTexts(lines).map((line) => `hatch run ${prefix}${line}`));
  }
  return tasks;
}

/** The environment that all others start from is named "". */
function toxEnvironments(dir: Directory, file: string): Tasks {
  const tasks: Tasks = new Map();
  if (file === "tox.ini") {
    for (const section of dir.text(file).split(/^(?=\[)/m)) {
      const header = /^\[testenv:?(.*)\]/.exec(section);
      const commands = /^commands *=(.*(?:\n[ \t].*)*)/m.exec(section)?.[1];
      if (header && commands) tasks.set(header[1] ?? "", () => [commands]);
    }
    return tasks;
  }
  const get = dir.data(file);
  const prefix = file === "tox.toml" ? "" : "tool.tox.";
  const environments = { "": get(`${prefix}env_run_base`), ...asRecord(get(`${prefix}env`)) };
  for (const [name, settings] of Object.entries(environments)) {
    const { commands } = asRecord(settings);
    if (Array.isArray(commands))
      tasks.set(name, () => commands.map((words) => asTexts(words).join(" ")));
  }
  return tasks;
}

/** A session's commands are the texts in its `session.run(…)` calls. */
function noxSessions(dir: Directory, file: string): Tasks {
  const sessions = dir.text(file).split(/^def /m).slice(1);
  const lineOf = (call: string) => captures(call, /["'](.*?)["']/g).join(" ");
  return new Map(
    sessions.map((text) => [
      text.replace(/\([\s\S]*/, ""),
      () => (text.match(/\.run\([^)]*/g) ?? []).map(lineOf),
    ]),
  );
}

/** Alembic can compare only with models that its env.py names. */
function alembicRevision(dir: Directory): string | undefined {
  const location = /^script_location *= *"?(?:%\(here\)s\/)?([^\s"]+)/m.exec(
    dir.text("alembic.ini", "pyproject.toml"),
  )?.[1];
  const setUp = location && dir.text(`${location.replace(":", "/")}/env.py`);
  if (!setUp) return undefined;
  const hasModels = /target_metadata *= *(?!None|target_metadata)\S/.test(
    setUp.replace(/#.*/g, ""),
  );
  return hasModels ? "alembic revision --autogenerate" : "alembic revision";
}

import { firstOf, type Place, type Stack } from "./stack.ts";

const MANAGERS = { "uv.lock": "uv", "poetry.lock": "poetry", "pdm.lock": "pdm", Pipfile: "pipenv" };
const DECLARATIONS =
  /^(pyproject\.toml|setup\.(py|cfg)|tox\.ini|Pipfile|.*requirements.*\.(txt|in))$/;

export function python(place: Place): Stack {
  const get = place.manifest("pyproject.toml");
  const locked = place.andRoot().flatMap((one) => one.byFile(MANAGERS) ?? [])[0];
  const manager = locked ?? firstOf([get("tool.poetry"), "poetry"]);
  const runner = manager && `${manager} run`;
  const run = (...choices: [unknown, string][]) => {
    const command = firstOf(...choices);
    return command && runner ? `${runner} ${command}` : command;
  };

  const signs = [
    place.text(...place.names(DECLARATIONS)),
    ...place.names(/./),
    ...place.files.namesIn(place.path("tests")),
  ].join("\n");
  const uses = (tool: string) => new RegExp(`\\b(${tool})\\b`).test(signs);
  return {
    language: "Python",
    name: get("project.name") ?? get("tool.poetry.name"),
    description: get("project.description") ?? get("tool.poetry.description"),
    packageManager: manager ?? firstOf([place.has("requirements.txt"), "pip"]),
    runner,
    defaults: {
      test: run(
        [uses("pytest|conftest\\.py"), "pytest -q"],
        [place.has("manage.py"), "python manage.py test"],
      ),
      lint: run(
        [get("tool.ruff.fix"), "ruff check --no-fix ."],
        [uses("ruff"), "ruff check ."],
        [uses("flake8"), "flake8"],
      ),
      typecheck: run(
        [get("tool.mypy.files") ?? get("tool.mypy.packages"), "mypy"],
        [get("tool.mypy") ?? place.has("mypy.ini", ".mypy.ini"), "mypy ."],
        [get("tool.pyright") ?? place.has("pyrightconfig.json"), "pyright"],
      ),
      format: run([get("tool.ruff.format"), "ruff format ."], [get("tool.black"), "black ."]),
    },
  };
}

import { parse as parseToml } from "smol-toml";
import { type Folder, managerOf, manifest } from "./folder.ts";
import { lockedManager, packageJson, pinnedManager } from "./node.ts";

/** What a project's own manifest says. A command is given only where something in the project shows that it exists. */
export interface Stack {
  language: string;
  name?: unknown;
  description?: unknown;
  packageManager?: string;
  test?: string;
  lint?: string;
}

/** In a project with several, the first wins: a package.json often only serves a front end or a formatter. */
const STACKS: { markers: string[]; read(folder: Folder): Stack }[] = [
  { markers: ["Cargo.toml"], read: rust },
  { markers: ["go.mod"], read: go },
  { markers: ["pyproject.toml", "setup.py", "setup.cfg", "Pipfile", "manage.py"], read: python },
  { markers: ["package.json"], read: node },
  { markers: ["requirements.txt"], read: python },
];

export function detectStack(folder: Folder): Stack | undefined {
  return STACKS.find(({ markers }) => markers.some((marker) => folder.has(marker)))?.read(folder);
}

const PYTHON_MANAGERS = {
  "uv.lock": "uv",
  "poetry.lock": "poetry",
  "pdm.lock": "pdm",
  Pipfile: "pipenv",
};

function python(folder: Folder): Stack {
  const get = manifest(folder.text("pyproject.toml"), parseToml);
  const packageManager =
    managerOf(folder, PYTHON_MANAGERS) ?? (get("tool.poetry") ? "poetry" : undefined);
  const run = (command: string | undefined) =>
    command && (packageManager ? `${packageManager} run ${command}` : command);
  const declared = folder
    .files()
    .filter((file) =>
      /^(pyproject\.toml|setup\.(py|cfg)|tox\.ini|Pipfile|.*requirements.*\.(txt|in))$/.test(file),
    )
    .map((file) => folder.text(file));
  const present = [...folder.files(), ...folder.files("tests")];
  const uses = (tool: RegExp) => [...declared, ...present].some((text) => tool.test(text));
  const django = folder.has("manage.py") ? "python manage.py test" : undefined;
  return {
    language: "Python",
    name: get("project.name") ?? get("tool.poetry.name"),
    description: get("project.description") ?? get("tool.poetry.description"),
    packageManager: packageManager ?? (folder.has("requirements.txt") ? "pip" : undefined),
    test: run(uses(/\bpytest\b|conftest\.py/) ? "pytest -q" : django),
    lint: run(uses(/\bruff\b/) ? "ruff check ." : uses(/\bflake8\b/) ? "flake8" : undefined),
  };
}

function node(folder: Folder): Stack {
  const get = packageJson(folder);
  const packageManager = pinnedManager(folder) ?? lockedManager(folder) ?? "npm";
  const test = get("scripts.test");
  // `bun test` is Bun's own runner, not the script.
  const runTests = packageManager === "bun" ? "bun run test" : `${packageManager} test`;
  const typed = folder.has("tsconfig.json") || get("devDependencies.typescript");
  return {
    language: typed ? "TypeScript" : "JavaScript",
    name: String(get("name") ?? "").replace(/^@.*\//, ""),
    description: get("description"),
    packageManager,
    test: test && !String(test).includes("no test specified") ? runTests : undefined,
    lint: get("scripts.lint") ? `${packageManager} run lint` : undefined,
  };
}

function go(folder: Folder): Stack {
  const module = /^module\s+"?([^\s"]+)/m.exec(folder.text("go.mod"))?.[1];
  const golangci = folder.files().some((file) => file.startsWith(".golangci."));
  return {
    language: "Go",
    name: module
      ?.replace(/\/v\d+$/, "")
      .split("/")
      .at(-1),
    packageManager: "go",
    test: "go test ./...",
    lint: golangci ? "golangci-lint run" : "go vet ./...",
  };
}

function rust(folder: Folder): Stack {
  const get = manifest(folder.text("Cargo.toml"), parseToml);
  const scope = get("workspace.members") ? " --workspace" : "";
  return {
    language: "Rust",
    name: get("package.name"),
    description: get("package.description"),
    packageManager: "cargo",
    test: `cargo test${scope}`,
    lint: `cargo clippy${scope}`,
  };
}

// Prepares a checkout for the tests, the demo and the benchmark: dependencies, the build, and in `.cache/bin`
// a Node that can run Pi, Pi itself and the programs that the tests drive. Plain JavaScript: it runs before any install.
// `--build` stops after the build.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, symlinkSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const BIN = path.resolve(".cache/bin");

/** @typedef {{ program: string, as?: string, conda: string, advice: string, args: string[] }} Need `args` exit 0 if it will do. */
/** @type {Need[]} */
const NEEDS = [
  {
    program: "node",
    conda: "nodejs=24",
    advice: "Pi needs Node 22.19 or newer",
    args: [
      "-e",
      "const [a, b] = process.versions.node.split('.'); process.exit(a * 1000 + +b >= 22019 ? 0 : 1)",
    ],
  },
  { program: "rg", conda: "ripgrep", advice: "Pi's grep tool needs ripgrep", args: ["--version"] },
  { program: "fd", conda: "fd-find", advice: "Pi's find tool needs fd", args: ["--version"] },
  { program: "tmux", conda: "tmux", advice: "The terminal tests need tmux", args: ["-V"] },
];

if (process.argv.includes("--bench")) {
  NEEDS.push(
    {
      program: "time",
      conda: "time",
      advice: "The benchmark needs GNU time",
      args: ["-f", "%M", "true"],
    },
    {
      program: "copier",
      conda: "copier",
      advice: "The benchmark needs Copier",
      args: ["--version"],
    },
  );
}

if (process.argv.includes("--release")) {
  const isNode = (/** @type {string} */ version) => [
    "-e",
    `process.exit(process.version.startsWith("v${version}.") ? 0 : 1)`,
  ];
  const advice = "The release tests need";
  NEEDS.push(
    ...["20.19", "22", "24"].map((version) => ({
      program: "node",
      as: `node${version}`,
      conda: `nodejs=${version}`,
      advice: `${advice} Node ${version}`,
      args: isNode(version),
    })),
    ...["actionlint", "jq", "pnpm", "bun"].map((program) => ({
      program,
      conda: program,
      advice: `${advice} ${program}`,
      args: ["--version"],
    })),
  );
}

/** @type {(command: string, args: string[]) => boolean} */
const works = (command, args) => spawnSync(command, args, { stdio: "ignore" }).status === 0;

/** @type {(target: string, name: string) => void} */
function link(target, name) {
  rmSync(path.join(BIN, name), { force: true });
  symlinkSync(target, path.join(BIN, name));
}

/** @type {(need: Need) => string} */
function obtain({ program, as = program, conda, advice, args }) {
  const onPath = (process.env.PATH ?? "")
    .split(path.delimiter)
    .map((folder) => path.resolve(folder, program));
  const found = onPath.find((file) => path.dirname(file) !== BIN && works(file, args));
  if (found) return found;
  if (!works("micromamba", ["--version"])) {
    console.error(
      `${advice}. Install it, or install micromamba and this script will fetch it from conda-forge.`,
    );
    process.exit(1);
  }
  const prefix = path.resolve(".cache/conda", as);
  console.error(`${advice}: fetching it from conda-forge into .cache/`);
  rmSync(prefix, { recursive: true, force: true });
  execFileSync(
    "micromamba",
    ["create", "-qy", "-p", prefix, "--override-channels", "-c", "conda-forge", conda],
    {
      stdio: ["ignore", "ignore", "inherit"],
    },
  );
  return path.join(prefix, "bin", program);
}

const installed = "node_modules/.package-lock.json";
if (!existsSync(installed) || statSync(installed).mtimeMs < statSync("package-lock.json").mtimeMs) {
  execFileSync("npm", ["ci", "--ignore-scripts", "--loglevel=error"], { stdio: "inherit" });
}

/** The last file that the build writes. */
const built = "dist/NOTICES.txt";
// A folder's own time tells of a deleted file.
const inputs = ["src", "templates", "scripts"]
  .flatMap((folder) =>
    ["", ...readdirSync(folder, { recursive: true, encoding: "utf8" })].map((file) =>
      path.join(folder, file),
    ),
  )
  .concat("package.json", installed);
const builtAt = existsSync(built) ? statSync(built).mtimeMs : 0;
if (inputs.some((file) => statSync(file).mtimeMs > builtAt)) {
  execFileSync("npm", ["run", "--silent", "build"], { stdio: "inherit" });
}
if (process.argv.includes("--build")) process.exit(0);

mkdirSync(BIN, { recursive: true });
for (const need of NEEDS) {
  const name = need.as ?? need.program;
  if (!works(path.join(BIN, name), need.args)) link(obtain(need), name);
}
if (!existsSync(path.join(BIN, "pi"))) link(path.resolve("node_modules/.bin/pi"), "pi");

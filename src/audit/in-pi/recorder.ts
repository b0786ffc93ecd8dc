// Loaded before every other extension. From then on a program that anything in this Pi starts, the bash tool
// included, is logged and not run. The exceptions are child Pis, which get this file too, and a few that stay in the copy.
import childProcess, { type ChildProcess } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import path from "node:path";
import { getPackageDir } from "@earendil-works/pi-coding-agent";
import { isOn, log, RECORDED, scratchFolder } from "./log.ts";

const SCRATCH = scratchFolder();
const here = (file: string): string => path.join(SCRATCH, "in-pi", file);
const INSTALLED = Symbol.for("create-harness.recorder");

const stub = (exitCode: number) =>
  process.platform === "win32"
    ? [process.execPath, "-p", `process.exitCode = ${exitCode}, "${RECORDED}"`]
    : ["/bin/sh", "-c", `echo "${RECORDED}"; exit ${exitCode}`];

interface SpawnRequest {
  file: string;
  args: string[];
  cwd?: string | URL;
}

function record(command: string[]): string[] {
  log({ ran: command.join(" ") });
  return stub(isOn("programs-fail") ? 1 : 0);
}

/** Pi's arguments, with the text of each file that goes into its system prompt. */
function withInstructions(args: string[]): string[] {
  return args.map((arg, index) => {
    const isPrompt = args[index - 1]?.endsWith("system-prompt") && arg.startsWith(SCRATCH);
    return isPrompt && existsSync(arg) ? readFileSync(arg, "utf8") : arg;
  });
}

/** The program and arguments that run in place of the ones asked for. */
function redirect([file = "", ...args]: string[], cwd: string | URL = "."): string[] {
  const program = path.basename(file).replace(/\.(exe|cmd)$/, "");
  const isScript = (script = "") =>
    script === process.argv[1] || script.startsWith(getPackageDir() + path.sep);
  const viaNode = (file === process.execPath || program === "node") && isScript(args[0]);
  if (viaNode || program === "pi") {
    const rest = viaNode ? args.slice(1) : args;
    if (isOn("record-children")) return record(["pi", ...withInstructions(rest)]);
    // The watcher must come after the extensions under test. As a global extension it does, unless those are off.
    const end = rest.includes("--") ? rest.indexOf("--") : rest.length;
    const watcher = rest.some((arg) => arg === "-ne" || arg === "--no-extensions")
      ? ["-e", here("watcher.ts")]
      : [];
    return [
      process.execPath,
      process.argv[1] ?? "",
      "-e",
      here("recorder.ts"),
      ...rest.toSpliced(end, 0, ...watcher),
    ];
  }
  const inScratch = (place: string) =>
    `${path.resolve(String(cwd), place)}${path.sep}`.startsWith(SCRATCH);
  const harmless =
    ["git", "rg", "fd"].includes(program) &&
    [".", ...args].every((arg) => inScratch(arg.replace(/^--[\w-]+=/, "")));
  return harmless || program === "which" ? [file, ...args] : record([file, ...args]);
}

function install(): void {
  // spawn, exec, execFile and fork all end here.
  const prototype = childProcess.ChildProcess.prototype as unknown as {
    spawn(request: SpawnRequest): unknown;
  };
  const { spawn } = prototype;
  prototype.spawn = function (this: ChildProcess, request) {
    const args = redirect([request.file, ...request.args.slice(1)], request.cwd || undefined);
    const result = spawn.call(this, { ...request, file: args[0] ?? "", args });
    const { pid } = this;
    log({ started: pid });
    this.once("exit", () => log({ ended: pid }));
    return result;
  };

  type Options = { cwd?: string; shell?: unknown };
  const synchronous =
    (real: (file: string, args: string[], options: object) => unknown, inShell = false) =>
    (file: string, ...rest: unknown[]) => {
      const command = [file, ...(Array.isArray(rest[0]) ? rest[0] : [])];
      const options: Options = rest.find((value) => value && !Array.isArray(value)) ?? {};
      const [program = "", ...args] =
        inShell || options.shell ? record(command) : redirect(command, options.cwd);
      return real(program, args, { ...options, shell: false });
    };
  const { spawnSync, execFileSync } = childProcess;
  Object.assign(childProcess, {
    spawnSync: synchronous(spawnSync),
    execFileSync: synchronous(execFileSync),
    execSync: synchronous(execFileSync, true),
  });
  syncBuiltinESMExports();
}

export default function () {
  if (!(INSTALLED in globalThis)) install();
  Object.assign(globalThis, { [INSTALLED]: true });
}

import { accessSync, constants } from "node:fs";
import os from "node:os";
import path from "node:path";
import { inAgentFolder } from "../runtime/project/agent-folder.ts";
import { attempt, stat } from "../shared/disk.ts";
import { UserError } from "../shared/errors.ts";
import { strings } from "../shared/narrow.ts";
import { askVersion } from "./version.ts";

/** The user's own Pi folder. */
export const agentFolder = (): string => inAgentFolder();

export function expandHome(file: string, from = "."): string {
  return path.resolve(
    from,
    file.replace(/^~(?=$|[\\/])/, () => os.homedir()),
  );
}

/** The command that starts Pi: from `--pi`, then `HARNESS_PI`, then `PATH`. Undefined if there is none. */
export function findPi(flag?: string): string[] | undefined {
  const named = flag ?? (process.env.HARNESS_PI || undefined);
  const file = named && isFile(named) ? path.resolve(named) : onPath(named ?? "pi");
  if (!file && flag)
    throw new UserError(`--pi ${flag} is not a program. Give the path of the pi command.`);
  if (!file) return undefined;
  // Windows cannot spawn npm's pi.cmd without a shell, so start the script that it stands for.
  const script = file.replace(
    /pi\.cmd$/i,
    "node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js",
  );
  return /\.[cm]?js$/.test(script) && (process.platform === "win32" || !isExecutable(script))
    ? [process.execPath, script]
    : [file];
}

/** Node runs this before any script. In Pi's own, it says which Node and which script that is, and ends there. */
const REPORTER = `
import { existsSync, readFileSync, realpathSync, writeSync } from "node:fs";
import path from "node:path";
const script = existsSync(process.argv[1] ?? "") ? realpathSync(process.argv[1]) : "/";
const manifests = ["../..", "../../.."].map((up) => path.join(script, up, "package.json")).filter(existsSync);
if (manifests.some((file) => /"name":\\s*"@[\\w-]+\\/pi-coding-agent"/.test(readFileSync(file, "utf8")))) {
  writeSync(1, "\\nreal pi: " + JSON.stringify([process.execPath, script]) + "\\n");
  process.exit(0);
}`;

/**
 * The Node and the script that a command comes to in the user's own environment. A launcher or a version manager
 * finds them through HOME and the folder, so it would fail in a scratch home. Any other Pi is given back as it is.
 */
export async function realPi(command: string[], cwd: string): Promise<string[]> {
  const reporter = `--import=data:text/javascript;base64,${Buffer.from(REPORTER).toString("base64")}`;
  const NODE_OPTIONS = `${process.env.NODE_OPTIONS ?? ""} ${reporter}`;
  const told = /^real pi: (.*)/m.exec(await askVersion(command, cwd, { NODE_OPTIONS }))?.[1];
  return told ? strings(JSON.parse(told)) : command;
}

function onPath(name: string): string | undefined {
  const endings = process.platform === "win32" ? [".exe", ".cmd"] : [""];
  return (process.env.PATH ?? "")
    .split(path.delimiter)
    .filter(Boolean)
    .flatMap((folder) => endings.map((ending) => path.resolve(folder, name + ending)))
    .find((file) => isExecutable(file) && isFile(file));
}

const isFile = (file: string): boolean => stat(file)?.isFile() ?? false;

const isExecutable = (file: string): boolean =>
  attempt(() => accessSync(file, constants.X_OK) ?? true) ?? false;

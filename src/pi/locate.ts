import { accessSync, constants, statSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { UserError } from "../errors.ts";

/** The user's own Pi folder. */
export function agentFolder(): string {
  return expandHome(process.env.PI_CODING_AGENT_DIR || "~/.pi/agent");
}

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

function onPath(name: string): string | undefined {
  const endings = process.platform === "win32" ? [".exe", ".cmd"] : [""];
  return (process.env.PATH ?? "")
    .split(path.delimiter)
    .filter(Boolean)
    .flatMap((folder) => endings.map((ending) => path.resolve(folder, name + ending)))
    .find((file) => isExecutable(file) && isFile(file));
}

const isFile = (file: string): boolean =>
  statSync(file, { throwIfNoEntry: false })?.isFile() ?? false;

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

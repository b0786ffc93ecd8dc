// What the user's own Pi says of itself in its package: its version and its schemas.
import { readFileSync } from "node:fs";
import os from "node:os";
import { isOlderThan } from "../runtime/project/oldest-pi.ts";
import { real } from "../shared/disk.ts";
import { Files, foldersAbove } from "../shared/input/files.ts";
import { inPackage } from "../shared/package.ts";
import { realPi } from "./locate.ts";
import { piVersion, TESTED_PI } from "./version.ts";

export interface InstalledPi {
  version: string;
  /** Its package, if that could be found. */
  files?: Files;
}

export type Schema = Record<string, unknown>;
export type SchemaName = "settings" | "theme";

/** By reading alone, so not through a launcher. */
export function packageOf(command: string[]): InstalledPi | undefined {
  for (const folder of foldersAbove(real(command.at(-1) ?? "")).slice(0, 3)) {
    const files = new Files(folder);
    const { name, version } = files.json("package.json");
    if (/\/pi-coding-agent$/.test(String(name))) return { version: String(version), files };
  }
  return undefined;
}

/** Starts a launcher to learn where it leads. */
export async function packageBehind(launcher: string[]): Promise<InstalledPi | undefined> {
  const found = packageOf(await realPi(launcher, os.tmpdir()));
  const version = found ? undefined : await piVersion(launcher);
  return version ? { version } : found;
}

/** It may have names that this release has not heard of. */
export const isNewer = (pi?: InstalledPi): pi is InstalledPi =>
  !!pi && isOlderThan(TESTED_PI.newest, pi.version);

/** The schema of the Pi that this release is tested on, which the build copies. */
export const pinnedSchema = (name: SchemaName): Schema =>
  JSON.parse(readFileSync(inPackage(`dist/pi-schemas/${name}.json`), "utf8"));

export function ownSchema(name: SchemaName, pi?: InstalledPi): Schema | undefined {
  const schema = pi?.files?.json(`schemas/${name}.schema.json`);
  return schema?.properties ? schema : undefined;
}

export const schemaOf = (name: SchemaName, pi?: InstalledPi): Schema =>
  ownSchema(name, pi) ?? pinnedSchema(name);

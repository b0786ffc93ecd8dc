// Thin mappings over a real folder, so that the guard sees a Windows drive or a disk that ignores case.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import path from "node:path";
import { onTestFinished } from "vitest";

const { readdirSync } = fs;

/** Each name of a path as the disk spells it. As on Windows, `ACME~1` stands for the first long name that starts so. */
function spelled(file: string) {
  if (!file || fs.existsSync(file)) return file;
  const cut = file.lastIndexOf("/");
  const [folder, name] = [spelled(file.slice(0, Math.max(cut, 0))), file.slice(cut + 1)];
  const names = fs.existsSync(`${folder}/.`) ? readdirSync(`${folder}/.`) : [];
  const short = /^(\w+)~1$/.exec(name)?.[1];
  const fits = (one) =>
    short
      ? one.replace(/\W/g, "").toUpperCase().startsWith(short)
      : one.toLowerCase() === name.toLowerCase();
  return `${folder}/${names.includes(name) ? name : (names.find(fits) ?? name)}`;
}

function replace(object, key, value) {
  const before = Object.getOwnPropertyDescriptor(object, key);
  Object.defineProperty(object, key, { ...before, value });
  syncBuiltinESMExports();
  onTestFinished(() => {
    Object.defineProperty(object, key, before);
    syncBuiltinESMExports();
  });
}

function mapDisk(toDisk, fromDisk) {
  const realpath = fs.realpathSync.native;
  replace(fs.realpathSync, "native", (file) => fromDisk(realpath(toDisk(file)), file));
  for (const name of ["lstatSync", "statSync", "readdirSync", "readlinkSync", "readFileSync"]) {
    const look = fs[name];
    replace(fs, name, (file, ...rest) =>
      look(typeof file === "string" ? toDisk(file) : file, ...rest),
    );
  }
}

export const onWindows = () => replace(process, "platform", "win32");

/** Until the test ends, `base` is the drive or share `volume`, such as `C:` or `//server/share`. */
export function asWindowsVolume(base: string, volume: string) {
  onWindows();
  const toDisk = (file) => {
    const text = file.replaceAll("\\", "/");
    const isOnVolume = text.toLowerCase().startsWith(volume.toLowerCase());
    return isOnVolume ? spelled(base + text.slice(volume.length)) : file;
  };
  const fromDisk = (file) =>
    file.startsWith(base)
      ? path.win32.normalize(`${volume}${file.slice(base.length) || "/"}`)
      : file;
  mapDisk(toDisk, fromDisk);
}

/** Until the test ends, what is inside `base` ignores case. As on Linux, a real path keeps the case that it was asked in. */
export function ignoringCase(base: string) {
  mapDisk(
    (file) => (file.startsWith(base) ? spelled(file) : file),
    (found, asked) => (found.toLowerCase() === asked.toLowerCase() ? asked : found),
  );
}

// A database is a file and its journals, which make sense only together.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { attempt } from "../../shared/disk.ts";
import { SIDECARS } from "../rules/paths.ts";
import { rawPath } from "./raw-names.ts";

/** SQLite's, and DuckDB's. */
const JOURNALS = [...SIDECARS, ".wal"];
const DATABASE_NAME = /\.(db|sqlite3?|duckdb)$/i;
const SQLITE_HEADER = "SQLite format 3\0";
const SMALLEST_PAGE = 512;

export const databaseFiles = (database: string): string[] =>
  ["", ...JOURNALS].map((suffix) => database + suffix);

/** For a journal, its database. For any other file, itself. */
export function withoutJournalSuffix(file: string): string {
  const suffix = JOURNALS.find((one) => file.endsWith(one));
  return suffix ? file.slice(0, -suffix.length) : file;
}

/** SQLite's shared memory changes even when the database is only read. */
export const isSharedMemory = (file: string): boolean => file.endsWith("-shm");

export function isDatabaseFile(file: string, size: number): boolean {
  if (DATABASE_NAME.test(file)) return true;
  return size > 0 && size % SMALLEST_PAGE === 0 && hasSqliteHeader(file);
}

/** Takes a path, or the descriptor of an open file. */
export function hasSqliteHeader(file: string | number): boolean {
  const header = Buffer.alloc(SQLITE_HEADER.length);
  const opened = typeof file === "number" ? file : attempt(() => fs.openSync(rawPath(file), "r"));
  if (opened === undefined) return false;
  attempt(() => fs.readSync(opened, header, 0, header.length, 0));
  if (opened !== file) fs.closeSync(opened);
  return header.toString() === SQLITE_HEADER;
}

/** The id of a process that has one of these files open. */
export function processUsing(files: string[]): string | undefined {
  if (!fs.existsSync("/proc/self/fd")) {
    const { stdout } = spawnSync("lsof", ["-t", "--", ...files], { encoding: "utf8" });
    return stdout?.split("\n")[0] || undefined;
  }
  const opens = (pid: string) =>
    (attempt(() => fs.readdirSync(`/proc/${pid}/fd`)) ?? []).some((descriptor) =>
      files.includes(attempt(() => fs.readlinkSync(`/proc/${pid}/fd/${descriptor}`)) ?? ""),
    );
  return fs.readdirSync("/proc").find((name) => /^\d+$/.test(name) && opens(name));
}

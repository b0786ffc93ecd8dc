import path from "node:path";
import fs from "fs-extra";
import { type Location, recordedLocation, worktreeIn } from "../../runtime/artifacts/location.ts";
import { listRuns } from "../../runtime/team/run-record.ts";
import { entries, lstat, readBytes, slashed, stat } from "../../shared/disk.ts";
import { gitSync } from "../../shared/git.ts";
import { inPackage } from "../../shared/package.ts";
import { type Entry, SWITCHES, type Switch } from "../in-pi/log.ts";
import type { Copy } from "./copy.ts";
import { scratchEnv } from "./scratch-folder.ts";

/**
 * No Pi of an audit lives long enough to repay V8's optimizing compilers, which take a seventh of its processor time.
 * As arguments of Node's, flags that a later V8 lacks would stop it.
 */
const NO_OPTIMIZING = `import v8 from "node:v8"; v8.setFlagsFromString("--no-turbofan --no-maglev");`;

/**
 * Fills the temporary folder that the scratch Pis share. Pi compiles a file once for each real path, and that is most of
 * an audit's time, so code that no probe changes is kept here, once, and linked into each scratch Pi's copy.
 */
export function prepareShared(base: string, copy: Copy): void {
  for (const [file, content] of copy.files)
    if (copy.shared.has(file)) fs.outputFileSync(path.join(base, "code", file), content);
  fs.copySync(inPackage("src/audit/in-pi"), path.join(base, "in-pi"));
}

/** A folder with a copy of the harness, a home folder and an agent folder. Pi sees nothing else. */
export class Scratch {
  readonly root: string;
  readonly agent: string;
  readonly inPi: string;
  readonly env: NodeJS.ProcessEnv;
  private readonly code: string;
  private readonly log: string;
  private readonly copy: Copy;
  private logRead = 0;

  constructor(own: string, copy: Copy) {
    const base = path.dirname(own);
    const home = path.join(own, "home");
    this.copy = copy;
    this.root = path.join(own, "project");
    this.agent = path.join(home, ".pi/agent");
    this.inPi = path.join(base, "in-pi");
    this.code = path.join(base, "code");
    this.log = path.join(own, "log.jsonl");
    this.env = {
      ...scratchEnv(base, home, this.agent),
      NODE_OPTIONS: `--import=data:text/javascript;base64,${btoa(NO_OPTIMIZING)}`,
      HARNESS_AUDIT_LOG: this.log,
      GIT_CEILING_DIRECTORIES: base,
      GIT_ALLOW_PROTOCOL: "none",
      GIT_CONFIG_NOSYSTEM: "1",
    };
    fs.outputFileSync(this.log, "");
    this.write({ ".gitconfig": "[user]\nname = audit\nemail = audit@example.invalid\n" }, home);
    this.reset();
  }

  /** Takes the copy back to how it was made. */
  reset(): void {
    for (const name of SWITCHES) this.setSwitch(name, false);
    const { files, links, linked, shared } = this.copy;
    // The runtime is most of a copy's bytes, and few probes change it.
    const isIntact = (file: string) => {
      const now = readBytes(path.join(this.root, file), Infinity);
      return now && files.get(file)?.equals(now);
    };
    fs.ensureDirSync(this.root);
    this.removeAllBut([...shared].filter(isIntact));
    for (const [file, content] of files) {
      const place = path.join(this.root, file);
      if (lstat(place)) continue;
      if (linked.includes(file)) fs.ensureSymlinkSync(path.join(this.code, file), place);
      else fs.outputFileSync(place, content);
    }
    for (const [link, target] of links)
      fs.ensureSymlinkSync(target, path.join(this.root, link), "junction");
  }

  private removeAllBut(kept: string[], folder = ""): void {
    for (const entry of entries(path.join(this.root, folder))) {
      const file = folder + entry.name;
      if (entry.isDirectory() && kept.some((one) => one.startsWith(`${file}/`)))
        this.removeAllBut(kept, `${file}/`);
      else if (!kept.includes(file)) fs.removeSync(path.join(this.root, file));
    }
  }

  write(files: Record<string, string | Buffer>, folder = this.root): void {
    for (const [file, content] of Object.entries(files))
      fs.outputFileSync(path.join(folder, file), content);
  }

  setSwitch(name: Switch, isOn: boolean): void {
    if (isOn) fs.writeFileSync(`${this.log}.${name}`, "");
    else fs.removeSync(`${this.log}.${name}`);
  }

  commitAll(): void {
    for (const args of [
      ["init", "-q"],
      ["add", "-A"],
      ["commit", "-qm", "probe", "--allow-empty"],
    ]) {
      const { status, error, stderr } = gitSync(this.root, args, { baseEnv: this.env });
      if (status !== 0) throw error ?? new Error(`git: ${stderr}`);
    }
  }

  /** The paths that a pattern stands for. A part that is just `*` is each folder there. */
  expand(pattern: string): string[] {
    const [, before = "", after] = /^((?:[^/]+\/)*?)\*\/(.*)$/.exec(pattern) ?? [];
    if (after === undefined) return [this.inWorktree(pattern)];
    // Not `.pi` or `.git`: a probe may not reach by a pattern what it may not name.
    const folders = entries(path.join(this.root, before)).filter(
      (entry) => entry.isDirectory() && !/^[.*]/.test(entry.name),
    );
    return folders.flatMap(({ name }) => this.expand(`${before}${name}/${after}`));
  }

  /** A probe names a candidate of /best-of by its place in the run. The worktree lies in the scratch home. */
  private inWorktree(file: string): string {
    const [, id, name, rest] = /^\.harness\/([^/]+)\/code\/(candidate-\d+)\/(.*)$/.exec(file) ?? [];
    if (!id || !name || !rest) return file;
    const record = listRuns(this.root).find((run) => run.id === id)?.bestOf as Location | undefined;
    const { away } = recordedLocation(this.root, id, record);
    return away ? this.relative(path.join(worktreeIn(away, name), rest)) : file;
  }

  read(file: string): string | undefined {
    const place = path.join(this.root, file);
    return stat(place)?.isFile() ? fs.readFileSync(place, "utf8") : undefined;
  }

  relative(file: string): string {
    return slashed(path.relative(this.root, file));
  }

  /** Words of Pi's, with the copy's paths as the project's. */
  plain(text: string): string {
    return text
      .replaceAll(this.code + path.sep, "")
      .replaceAll(this.root + path.sep, "")
      .replaceAll(this.root, ".");
  }

  /** What was logged inside Pi since the last call. */
  takeLog(): Entry[] {
    const entries = this.wholeLog();
    const fresh = entries.slice(this.logRead);
    this.logRead = entries.length;
    return fresh;
  }

  /** The processes that Pi started and has not seen end. */
  leftovers(): number[] {
    const running = new Set<number>();
    for (const { started, ended } of this.wholeLog()) {
      if (started) running.add(started);
      if (ended) running.delete(ended);
    }
    // They are about to be killed, and their numbers may then be given to other processes.
    for (const pid of running) fs.appendFileSync(this.log, `${JSON.stringify({ ended: pid })}\n`);
    return [...running];
  }

  private wholeLog(): Entry[] {
    const lines = fs.readFileSync(this.log, "utf8").split("\n").slice(0, -1);
    return lines.map((line) => JSON.parse(line));
  }
}

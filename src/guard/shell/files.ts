// What programs do to the files that they are given.
import path from "node:path";
import { expandLongOptions, parseArguments } from "../../shared/arguments.ts";
import { child, isAbsolutePath, lstat, resolve, walk } from "../../shared/disk.ts";
import { type Access, UNKNOWN } from "../rules/activity.ts";
import { expandGlob, isGlob } from "../rules/glob.ts";
import { type Call, type Program, programsOf } from "./call.ts";

interface Usage {
  /** What it does to each operand. */
  does: Access;
  /** Options that take a value, besides those under `reads` and `outputs`. */
  valued?: string;
  /** Options whose value is a file that it reads, or one that it writes anew. */
  reads?: string;
  outputs?: string;
  /** With one of these options or first words, it does this to its operands instead. */
  or?: [options: string, does: Access];
  /** The first operand is a script or a mode, unless one of these options gives it. */
  firstIsText?: string;
  /** With two operands, the second is written anew. */
  secondIsOutput?: boolean;
  /** It prints some or all of the lines that it is given. */
  passesOn?: boolean;
  /** It may change files besides its operands. */
  opaque?: boolean;
  /** It changes only how the code is laid out. */
  formats?: boolean;
}

const USAGES: Record<string, Usage> = {
  "cat tac": { does: "read", passesOn: true },
  "head tail": { does: "read", valued: "-n -c", passesOn: true },
  "sort shuf": { does: "read", valued: "-k -t", outputs: "-o --output", passesOn: true },
  uniq: { does: "read", valued: "-f -s -w", secondIsOutput: true, passesOn: true },
  xxd: { does: "read", valued: "-l -s -c -g", secondIsOutput: true },
  "less more bat nl od hexdump strings rev fold fmt expand column paste join comm cmp diff": {
    does: "read",
  },
  "zcat bzcat xzcat zless": { does: "read" },
  cut: { does: "read", valued: "-d -f -c -b" },
  "base64 base32 iconv": { does: "read", valued: "-f -t -w", outputs: "-o --output" },
  jq: { does: "read", firstIsText: "-f", reads: "-f" },
  yq: { does: "read", firstIsText: "--from-file", or: ["-i --inplace", "write"] },
  "sed gsed": {
    does: "read",
    valued: "-e --expression",
    reads: "-f",
    firstIsText: "-e --expression -f",
    or: ["-i --in-place", "write"],
  },
  "stat du wc file cksum md5sum sha1sum sha256sum sha512sum shasum": {
    does: "list",
    valued: "--exclude",
  },
  tree: { does: "list", valued: "-I -P -L", outputs: "-o" },
  touch: { does: "update", valued: "-d -t -r" },
  "chmod chown chgrp chattr": { does: "update" },
  tee: { does: "replace", or: ["-a --append", "write"], passesOn: true },
  sponge: { does: "replace", or: ["-a", "write"] },
  "truncate fallocate": { does: "replace", valued: "-s --size -r -l -o" },
  "unlink shred srm trash trash-put": { does: "delete", valued: "-n -s" },
  "ed ex vi vim nvim nano emacs dos2unix unix2dos": { does: "write", valued: "-c", opaque: true },
  patch: { does: "write", valued: "-p -d", reads: "-i --input", outputs: "-o", opaque: true },
  "prettier biome eslint gofmt goimports clang-format shfmt": {
    does: "read",
    or: ["-w -i --write --fix", "write"],
    opaque: true,
    formats: true,
  },
  "black isort rustfmt": {
    does: "write",
    or: ["--check --diff", "read"],
    opaque: true,
    formats: true,
  },
  ruff: { does: "read", or: ["format --fix", "write"], opaque: true, formats: true },
  "pg_dump pg_dumpall": { does: "list", outputs: "-f --file" },
  "ssh-add ssh-keygen": { does: "list", opaque: true },
};

/** sed's `w file` command. */
const SED_WRITES = /(?:^|[;/$\d])w (\S+)$/;

export const FILE_PROGRAMS: Record<string, Program> = {
  ...programsOf(USAGES, follow),
  "rm rimraf del-cli": (call) => call.shell.inEachCwd(call.args, () => remove(call)).join(""),
  "cp mv ln install rsync scp": (call) =>
    call.shell.inEachCwd(call.args, () => copy(call)).join(""),
  "gzip gunzip bzip2 bunzip2 xz unxz lzma compress pigz zstd unzstd lz4 brotli": compress,
  "tar bsdtar gtar": tar,
  "zip 7z 7za": zip,
  "curl wget": download,
  rmdir: ({ args, shell }) => shell.touch("delete", parseArguments(args).operands),
  mkdir: ({ args, shell }) => {
    const missing = parseArguments(args, "-m --mode").operands.filter(
      (folder) => !shell.isFolder(folder),
    );
    shell.touch("update", missing);
    for (const folder of missing) shell.folders.set(shell.path(folder).replace(/\/$/, ""), true);
    return "";
  },
  dd: ({ args, shell }) => {
    const value = (key: string) =>
      args.filter((arg) => arg.startsWith(key)).map((arg) => arg.slice(key.length));
    shell.touch("read", value("if="));
    shell.touch("replace", value("of="));
  },
  unzip: ({ args, shell }) => {
    const { operands, has, values } = parseArguments(args, "-d -x -P");
    shell.touch("read", operands.slice(0, 1));
    if (!has("-l -t -v -p -Z")) extract(values("-d")[0] ?? ".", operands.slice(1), shell);
  },
  // Which names it changes is up to an expression, so any of them may go.
  rename: ({ args, shell }) =>
    shell.touch("delete", parseArguments(args).operands.slice(1), { maybe: true }),
};

function follow(usage: Usage, { name, args, input, shell }: Call): string | undefined {
  const { valued = "", reads = "", outputs = "", or, firstIsText } = usage;
  const { operands, has, values } = parseArguments(
    expandLongOptions(args, `${outputs} ${or?.[0] ?? ""}`),
    `${valued} ${reads} ${outputs}`,
  );
  // BSD's `sed -i ''` has an empty operand before its script.
  const files = operands.filter(Boolean).slice(firstIsText && !has(firstIsText) ? 1 : 0);
  const does =
    or && (has(or[0]) || or[0].split(" ").includes(operands[0] ?? "")) ? or[1] : usage.does;
  shell.touch("replace", [...values(outputs), ...(usage.secondIsOutput ? files.splice(1) : [])]);
  shell.touch("read", values(reads));
  if (name.endsWith("sed"))
    shell.touch(
      "replace",
      args.flatMap((arg) => SED_WRITES.exec(arg)?.[1] ?? []),
    );
  const formatted = usage.formats ? files.map((file) => shell.path(file)) : undefined;
  shell.touch(does, files, { inPlace: does === "write" && usage.does !== "replace", formatted });
  // Its script, which may write, is in a file.
  if (usage.opaque || (name.endsWith("sed") && has("-f --file"))) shell.activity.opaque = true;
  if (!usage.passesOn) return;
  if (does === "replace")
    for (const file of files) shell.written.set(shell.path(file), input ?? "");
  return does !== "read" || files.length === 0
    ? input
    : files.map((file) => shell.textOf(file) ?? UNKNOWN).join("\n");
}

function remove({ name, args, shell }: Call): string {
  const { operands, has } = parseArguments(expandLongOptions(args, "--recursive"));
  // Unlike rm, the others expand a quoted glob themselves.
  const matches =
    name === "rm" ? [] : operands.filter(isGlob).flatMap((glob) => expandGlob(glob, shell.cwd));
  for (const file of [...operands, ...matches]) {
    const found = lstat(shell.path(file));
    const harmless = found
      ? !found.isDirectory() && !shell.unnamed.has(file)
      : /[*?]/.test(file) && path.basename(file) !== "*";
    const ownFolder = !found && shell.isFolder(file);
    const recursive = name !== "rm" || has("-r -R --recursive");
    // Without -r it fails on a folder.
    if (!recursive && found?.isDirectory() && shell.unnamed.has(file)) continue;
    shell.touch("delete", [file], { sweeping: recursive && !harmless && !ownFolder });
  }
  return "";
}

function copy({ name, args, shell }: Call): string {
  const remote = name === "rsync" || name === "scp";
  const valued = remote
    ? "-e -i -P -o -f --exclude --include --filter"
    : "-t --target-directory -S -m -o -g";
  const { operands, has, values } = parseArguments(
    remote
      ? args
      : expandLongOptions(
          args,
          "--target-directory --no-target-directory --no-clobber --force --symbolic",
        ),
    name === "rsync" ? valued.replace(" -i -P -o", "") : valued,
  );
  if (name === "rsync" && (has("-n --dry-run --list-only") || operands.length < 2)) return UNKNOWN;
  const [into] = values("-t --target-directory");
  const target = into ?? (operands.length > 1 ? operands.pop() : ".") ?? ".";
  const moves = name === "mv" || has("--remove-source-files");
  const keeps =
    has("--no-clobber --ignore-existing") ||
    args.some((arg) => arg.startsWith("--update=none")) ||
    (name === "ln" ? !has("-f --force") : has("-n"));
  const isFolder =
    !has("-T --no-target-directory") && (!!into || target.endsWith("/") || shell.isFolder(target));
  const mirrors = args.some((arg) => arg.startsWith("--del"));

  for (const source of operands) {
    const contentsOnly = /(^|\/)\.$/.test(source) || (name === "rsync" && source.endsWith("/"));
    // A glob that matches nothing now may match by the time that this runs.
    const ownName = path.basename(source.replace(/^.*:/, "")).replaceAll("*", UNKNOWN);
    const destination = isFolder && !contentsOnly ? child(target, ownName) : target;
    const from = resolve(shell.path(source));
    const merges =
      name !== "ln" && (contentsOnly || shell.isFolder(source)) && shell.isFolder(destination);
    const landed = merges
      ? filesInside(from).map((file) => child(destination, file))
      : [destination];
    shell.touch(moves ? "delete" : "read", [source], { moved: moves && !remote });
    if (remote && target.includes(":")) shell.activity.opaque = true;
    else if (mirrors)
      shell.touch("delete", [destination], { sweeping: shell.isFolder(destination) });
    else if (!keeps) shell.touch("replace", landed);
    else
      shell.touch(
        "update",
        landed.filter((file) => !shell.stillHasFile(file)),
      );
    if (name === "ln") {
      const link = shell.path(destination);
      shell.links.set(link, has("-s --symbolic") ? resolve(path.dirname(link), source) : from);
    } else if (!lstat(shell.path(destination)) && lstat(from)?.isDirectory() && !moves) {
      shell.folders.set(shell.path(destination), true);
    }
  }
  return "";
}

function filesInside(folder: string): string[] {
  if (!lstat(folder)) return [UNKNOWN];
  const files = [...walk([folder]).found].filter(([, entry]) => !entry.isDirectory());
  return files.map(([file]) => file.slice(child(folder, "").length));
}

/** Most of them delete the file that they pack or unpack. */
function compress({ name, args, shell }: Call): void {
  const { operands, has, values } = parseArguments(args, "-o -S -T");
  const prints = has("-c --stdout --to-stdout -l --list -t --test");
  const keeps = /zstd|lz4|brotli/.test(name) ? !has("--rm") : has("-k --keep");
  shell.touch(prints || keeps ? "read" : "delete", operands);
  if (prints) return;
  const unpacks = name.includes("un") || has("-d --decompress");
  const results = operands.map((file) =>
    unpacks ? file.replace(/\.\w+$/, "") : `${file}.${name}`,
  );
  shell.touch("replace", has("-o") ? values("-o") : results);
}

function tar({ args: [first = "", ...rest], shell }: Call): void {
  // In the old style, `tar cfz x.tgz`, the letters have no dash and the archive follows them all.
  const letters = first.startsWith("-") ? first : `-${first.replace(/f(.+)/, "$1f")}`;
  const { operands, has, values } = parseArguments(
    expandLongOptions(
      [letters, ...rest],
      "--create --extract --append --file --directory --remove-files",
    ),
    "-f --file -C --directory --exclude -X -T",
  );
  const [folder = "."] = values("-C --directory");
  const members = operands.map((file) => (isAbsolutePath(file) ? file : child(folder, file)));
  if (has("-c --create -r --append -u --update")) {
    shell.touch(has("-c --create") ? "replace" : "write", values("-f --file"));
    shell.touch(has("--remove-files") ? "delete" : "read", members);
    return;
  }
  shell.touch("read", values("-f --file"));
  if (has("-O --to-stdout")) shell.touch("read", members);
  else if (has("-x --extract --get")) extract(folder, operands, shell);
}

function extract(folder: string, members: string[], shell: Call["shell"]): void {
  shell.touch("write", [folder]);
  for (const member of members) shell.touch("replace", [child(folder, member)]);
}

function zip({ name, args, shell }: Call): void {
  const excluded = args.findIndex((arg) => arg === "-x" || arg === "--exclude");
  const { operands, has } = parseArguments(excluded < 0 ? args : args.slice(0, excluded));
  const [archive = "", ...files] = operands.slice(name === "zip" ? 0 : 1);
  shell.touch("write", [archive]);
  shell.touch(
    (name === "zip" ? has("-m --move") : args.includes("-sdel")) ? "delete" : "read",
    files,
  );
}

function download({ name, args, shell }: Call): void {
  const outputs = name === "curl" ? "-o --output -D --dump-header -c" : "-O --output-document -o";
  const uploads = "-T --upload-file --post-file";
  const data = "-d --data --data-binary --data-raw --data-urlencode --json -F --form --post-data";
  const valued = `${outputs} ${uploads} ${data} --netrc-file -X --request -H -u -A -w`;
  const { operands, has, values } = parseArguments(
    args,
    name === "curl" ? valued : `${outputs} --post-file`,
  );
  const attached = values(data).flatMap((value) => /^(?:\w+=)?[@<]([^;]+)/.exec(value)?.[1] ?? []);
  const remoteNames =
    name === "curl" && has("-O --remote-name") ? operands.map((url) => path.basename(url)) : [];
  shell.touch("read", [...values(uploads), ...attached]);
  shell.touch("replace", [...values(outputs), ...remoteNames]);
  for (const file of [...values(outputs), ...remoteNames])
    shell.written.set(shell.path(file), UNKNOWN);
  if (name === "wget" || has(`${uploads} ${data} -X --request`)) shell.activity.opaque = true;
}

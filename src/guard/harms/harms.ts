// Detects the irreversible commands of `askBefore`: those in harm-table.ts, and those that need code to recognise.

import { parseArguments } from "../../shared/arguments.ts";
import { type Group, type Habit, UNKNOWN } from "../rules/activity.ts";
import { byName, type Call } from "../shell/call.ts";
import type { ShellState } from "../shell/shell-state.ts";
import { type CommandWord, type Form, parseForm, readLine } from "./harm-forms.ts";
import { HARM_TABLE, NAMING_FLAGS } from "./harm-table.ts";

type TableGroup = keyof typeof HARM_TABLE;

const ONLY_TRIES =
  "--help -help --dry-run -dry-run --dryrun --what-if --pretend --generate-cli-skeleton";
/** These flags do not change what is harmed. Any other may. */
const ONLY_INSISTS =
  /^(-[fyq]+|-9|-(SIG)?(KILL|TERM)|--?(force|yes|quiet|auto-approve|no-?input|skip-seed))$/;
/** Their first word may be a program, as in `pnpm prisma` and `php artisan`. */
const LAUNCHER =
  /^(python|py|php|ruby|node|tsx|ts-node|bun|pnpm|yarn|cargo|go|sail|symfony|ddev|lando|spring|minikube|microk8s|k3s)$/;
/** After `exec` or `run`, any word may be a program. */
const CARRIER =
  /^((docker|podman)(-compose)?|nerdctl|kubectl|oc|heroku|railway|doppler|aws-vault|infisical|op|dotenvx)$/;
/** The programs that come after one of these are not run. */
const NAMES_PROGRAMS = /^(add|install|i|remove|why|info|which|grep|ls|cat|echo|man)$/;
/** These choose which account or database a command reaches. */
const CHOOSES_TARGET =
  /^[A-Z_]*(URL|URI|ENV|PROFILE|HOST|CONTEXT|CONFIG|WORKSPACE|PROJECT|DATABASE)$/;

const KILLS = /^(p?kill|killall5?|fkill|taskkill|Stop-Process)\b/;
const KILL_BY_ID =
  "To end one that you started, use `kill <id>`: `$!` gives the id when you start it, and `lsof -ti:<port>` later";

const LOCAL_URL =
  /^(\w+:\/\/)?([^/@]*@)?(([\w.-]+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\]|host\.docker\.internal|(?=:))(:[^/@]*)?([/?]|$)/i;
const HTTP_VALUED =
  "-X --request --method -H --header -d --data --data-raw --data-binary --json -u --user -o --output -w --write-out -b --cookie -c -A -m --max-time --connect-timeout --retry --cacert -a --auth -O";
const WIPES_IN_CODE =
  /\.(dropDatabase|drop_database|drop_all|deleteMany|delete_many|flushall|flushdb)\(|\.objects\.all\(\)\.delete\(|\.(delete|destroy)_all\b|::truncate\(|\bdb\.\S+\.(drop|remove)\(/i;

/** Each gives the verb, if the call does harm. */
const CHECKS = byName<[TableGroup, (call: Call) => string | false]>({
  "curl wget http https xh": ["cloud", deletesByHttp],
  rsync: ["cloud", mirrorsToRemote],
  kill: ["processes", killsByName],
  "rails artisan": ["databases", evaluatesWipe],
  "redis-cli valkey-cli": [
    "databases",
    ({ input = "" }) => /^\s*flush(all|db)\b/im.test(input) && "flush",
  ],
});

const ROWS = Object.entries(HARM_TABLE).flatMap(([group, { programs }]) =>
  Object.entries(programs).map(([names, forms]) => ({
    group: group as TableGroup,
    names: names.split(" "),
    forms,
  })),
);
const LISTED = new Set(ROWS.flatMap(({ names }) => names));
const NAMING = byName(NAMING_FLAGS);
const parsedForms = new Map<string, Form[]>();

/** Parsed on first use, so that a session pays only for the programs that it runs. */
function formsIn(row: string): Form[] {
  const forms = parsedForms.get(row) ?? row.split(",").map(parseForm);
  parsedForms.set(row, forms);
  return forms;
}

/** Whether harm-table.ts or a check here knows the program, or it starts one that they may. */
export const isListed = (name: string): boolean =>
  CHECKS.has(name) || LISTED.has(name) || LAUNCHER.test(name) || CARRIER.test(name);

/** `listedAs` is the name to look up in the table. */
export function noteHarms(call: Call, listedAs = listedName(call.name)): void {
  const { name, args, input } = call;
  if (!isListed(listedAs)) return;
  const check = CHECKS.get(listedAs);
  const line = readLine(args, input, NAMING.get(listedAs)?.split(" "));
  // Before another word these take a value, as in `cargo yank --version 1.0.0`.
  const asksForHelp =
    ["-h", "help", "--version"].includes(args.at(-1) ?? "") ||
    (args[0] === "help" && !NAMING.has(listedAs));
  const listsTasks =
    /^(rake|rails)$/.test(name) && args.some((arg) => /^(-[nTDW]|--tasks)$/.test(arg));
  if (asksForHelp || listsTasks || ONLY_TRIES.split(" ").some((flag) => line.flags.has(flag)))
    return;

  const targets = args.filter((arg) => !ONLY_INSISTS.test(arg));
  const note = (group: TableGroup, verb: string) => {
    const command = `${name} ${verb}`.trim();
    noteHarm(group, command, HARM_TABLE[group].does, targets, call.shell);
  };
  const found = check?.[1](call);
  if (check && found) note(check[0], found);
  for (const { group, forms } of ROWS.filter(({ names }) => names.includes(listedAs))) {
    const verb = formsIn(forms)
      .map((form) => form(line))
      .find(Boolean);
    if (verb) note(group, verb.join(" "));
  }
  for (const { text, at } of innerPrograms(listedAs, line.words))
    noteHarms({ ...call, name: listedName(text), args: args.slice(at + 1) });
}

/** `code` is inline code without its strings. */
export function noteHarmInCode(code: string, whole: string, shell: ShellState): void {
  const [call] = WIPES_IN_CODE.exec(code) ?? [];
  const verb = call?.match(/\w+/g)?.at(-1);
  if (verb) noteHarm("databases", `${verb}()`, HARM_TABLE.databases.does, [whole], shell);
}

export function noteHarm(
  group: Group | Habit,
  command: string,
  does: string,
  targets: string[],
  shell: ShellState,
): void {
  const settings = [...shell.variables].filter(([name]) => CHOOSES_TARGET.test(name));
  const words = [command, ...targets, ...settings.map((pair) => pair.join("=")), "in", shell.cwd];
  shell.activity.harms.push({
    group,
    reason: `${command.replaceAll(UNKNOWN, "…")} ${does}`,
    advice: KILLS.test(command) ? KILL_BY_ID : undefined,
    key: [...new Set(words.flatMap((word) => word.split(" ")))].join(" "),
  });
}

export const listedName = (program: string): string =>
  program
    .replace(/^.*\//, "")
    .replace(/(?<=.)[@:].*|\.(cmd|bat|exe|[cm]?js)$|(?<=^mkfs)\..*|(?<=^newfs)_.*/, "");

/** The words that may name a program which this one runs. */
function innerPrograms(name: string, words: CommandWord[]): CommandWord[] {
  if (CARRIER.test(name)) {
    const verb = words.findIndex(({ text }) => text === "exec" || text === "run");
    const after = verb < 0 ? [] : words.slice(verb + 1);
    return before(after, ({ text }, at) => at > 0 && NAMES_PROGRAMS.test(text));
  }
  if (!LAUNCHER.test(name)) return [];
  const own = words[0]?.text === "workspace" ? 2 : 0;
  const rest = words.slice(own).filter(({ text }) => text !== "run");
  return before(
    rest,
    ({ text }, at) => NAMES_PROGRAMS.test(text) || rest[at - 1]?.mayBeValue === false,
  );
}

function before(words: CommandWord[], ends: (word: CommandWord, at: number) => boolean) {
  const end = words.findIndex(ends);
  return end < 0 ? words : words.slice(0, end);
}

function deletesByHttp({ args }: Call): string | false {
  const { operands, values } = parseArguments(args, HTTP_VALUED);
  const isDelete = (word = "") => word.toUpperCase() === "DELETE";
  // HTTPie takes the method, the address, and then the request's fields.
  if (isDelete(operands[0])) return !LOCAL_URL.test(operands[1] ?? "") && "DELETE";
  const isRemote = operands.some((url) => !LOCAL_URL.test(url));
  return values("-X --request --method").some(isDelete) && isRemote && "DELETE";
}

function mirrorsToRemote({ args }: Call): string | false {
  const { operands, has } = parseArguments(
    args,
    "-e --rsh -f --filter --exclude --include --exclude-from",
  );
  const isRemote = operands.length > 1 && /^[^/]+:/.test(operands.at(-1) ?? "");
  const deletes = args.some((arg) => /^--del(ete|$)/.test(arg));
  return isRemote && deletes && !has("-n --list-only") && "--delete";
}

/** As in `kill $(pgrep node)`. Numbers from a port, a file or the shell's own jobs name one process. */
function killsByName({ args, shell }: Call): string | false {
  if (args.length > 1 && args.at(-1) === "-1") return "-1";
  if (args.includes("-0") || !args.some((arg) => arg.includes(UNKNOWN))) return false;
  const source = shell.activity.texts.findLast(({ text }) =>
    /^(pgrep|pidof|ps|lsof|fuser|cat|jobs)( |$)/.test(text),
  );
  const isByName = /^(pidof|pgrep(?!.* -P)|ps(?!.* (-p|--pid|--ppid)))\b/.test(source?.text ?? "");
  return isByName && `of what ${source?.text} finds`;
}

/** As in `rails runner 'User.delete_all'`. */
function evaluatesWipe({ args: [verb = "", ...code], input = "" }: Call): string | false {
  const evaluates = /^(runner|r|console|c|tinker)$/.test(verb);
  return evaluates && WIPES_IN_CODE.test([...code, input].join("\n")) && verb;
}

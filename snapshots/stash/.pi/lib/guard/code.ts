// Inline code and SQL. Code is not parsed: the guard looks at the strings that stand beside a destructive call.
import { type Action, UNKNOWN } from "./activity.ts";
import { type Call, type Program, parseArguments } from "./arguments.ts";
import { expandGlob, isGlob } from "./glob.ts";
import { otherProgram } from "./other.ts";
import type { Shell } from "./shell.ts";
import { sendSql } from "./texts.ts";

const STRING = /"""(.*?)"""|'''(.*?)'''|"((?:\\.|[^"\\\n])*)"|'((?:\\.|[^'\\\n])*)'|`([^`]*)`/gs;
/** In the code that these see, each string is a number between § signs; a file mode also keeps its letters. */
const CALLS: [Action, RegExp][] = [
  [
    "delete",
    /\b(unlink|rmtree|rmdir|removedirs|remove_tree|rimraf|rename|send2trash)(Sync)?\b|\b(rm|remove)Sync\b|\brm(_rf?|_f)?\(/,
  ],
  [
    "delete",
    /\b(os|shutil|fs|promises|Deno|File|FileUtils|Directory)\]?(\.|::)(remove|replace|move|mv|rm|delete)|(?<![.\w])remove\(/i,
  ],
  [
    "replace",
    /\b(write_text|write_bytes|writeFile|writeTextFile|createWriteStream|truncate|file_put_contents|to_csv)(Sync)?\b|\b(File|Bun|IO)\.write\b/,
  ],
  ["replace", /open(Sync)?\b.*§\d+[w>]§|\bprint.*>\s*§/],
  ["write", /\bappendFile|open(Sync)?\b.*§\d+[ar]§/],
];
const MODE = /^(w|a|r(?=.*\+)|>)[bt+>]*$/;
const COPIES = /\b(copy|copy2|copyfile|copyFile|copyFileSync|cp|cpSync)\(/;
const SWEEPS = /rmtree|rm_r|rimraf|remove_tree|recursive/;
const RUNS_SHELL =
  /\b(system|popen|Popen|execSync|spawnSync|spawn|execFileSync|shell_exec|subprocess\.\w+)\b|child_process|\)\.exec\(/;
const RUNS_SQL = /(execute\w*|exec|exec_\w+|query\w*|prepare|\.run|sql|\.raw|->do)\s*[(§]/i;

/** The options that carry code. */
const LANGUAGES: Record<string, string> = {
  "python pypy ipython": "-c",
  "node nodejs bun tsx ts-node deno": "-e --eval -p --print",
  "ruby perl Rscript lua osascript": "-e -E",
  php: "-r",
  "mongo mongosh": "--eval",
};

export const INTERPRETERS: Record<string, Program> = {
  ...Object.fromEntries(
    Object.entries(LANGUAGES).map(([names, options]) => [names, (call: Call) => interpret(options, call)]),
  ),
  "sqlite3 sqlite duckdb litecli sqlite-utils": sqlite,
  "psql pgcli mysql mariadb mycli sqlcmd sqlplus usql clickhouse clickhouse-client cockroach cqlsh snowsql": (call) => {
    const { values } = parseArguments(call.args, "-c -e -f --file");
    const files = values("-f --file").map((file) => call.shell.textOf(file) ?? "");
    sendSql([...call.args.map((arg) => arg.replace(/^--\w+=|^-[ce]/, "")), ...files, call.input ?? ""], call.shell);
    return otherProgram(call);
  },
  "awk gawk mawk": ({ args, shell }) => {
    const { operands, has, values } = parseArguments(args, "-F -v -f -i");
    const code = has("-f") ? "" : (operands.shift() ?? "");
    if (/system|getline|print.*[>|]/.test(code) || has("-f")) followCode(code, shell);
    if (/system\(.*\brm\b/.test(code)) shell.touch("delete", [UNKNOWN]);
    shell.touch(values("-i").includes("inplace") ? "write" : "read", operands);
  },
};

function interpret(codeOptions: string, call: Call): unknown {
  const { name, input, shell } = call;
  const args = call.args.map((arg, at) =>
    (arg === "-pe" && name === "node") || (arg === "eval" && at === 0) ? "-e" : arg,
  );
  const valued = name === "python" ? "-m -W -X" : "-r -I -M --require --import --env-file";
  const { operands, has, values } = parseArguments(args, `${codeOptions} ${valued}`, !name.startsWith("mongo"));
  const [script = "-"] = operands;
  if (name === "python" && has("-m")) {
    shell.activity.opaque = true;
    return shell.run([...values("-m").slice(0, 1), ...args.slice(args.indexOf("-m") + 2)], input);
  }
  const inline = values(codeOptions).join("\n");
  const code = inline || (script === "-" ? input : shell.textOf(script));
  if (code === UNKNOWN) shell.activity.doubts.push("what it would run is known only once it runs");
  if (/perl|ruby/.test(name) && has("-i")) shell.touch("write", operands);
  if (code) followCode(code, shell, operands);
  // As in `python manage.py shell -c "…"`.
  else if (operands.includes("shell")) followCode(parseArguments(operands, "-c").values("-c")[0] ?? input ?? "", shell);
  return otherProgram({ ...call, args: code ? operands : args });
}

export function followCode(code: string, shell: Shell, argv: string[] = []): void {
  shell.activity.opaque = true;
  const strings: string[] = [];
  const bare = code.replace(/^\s*(#|\/\/).*$/gm, "").replace(STRING, (_, ...groups) => {
    const text: string = groups.slice(0, 5).find((group) => group !== undefined);
    return `§${strings.push(text) - 1}${MODE.exec(text)?.[1] ?? ""}§`;
  });
  const stringsIn = (text: string) => [...text.matchAll(/§(\d+)§/g)].map(([, index]) => strings[Number(index)] ?? "");
  const statements = bare.split(/;|(?<![,([]\s*)\n/).filter((statement) => !/^\s*(import|from)\s/.test(statement));
  /** The strings in a statement, and in the statements that set its variables. */
  const reach = (statement: string) => {
    const words = new Set(statement.match(/\w+/g));
    const sets = (other: string) => words.has(/(\w+)(?:\s*=[^=]| in | of )/.exec(other)?.[1] ?? "");
    const sources = [statement, ...statements.filter((other) => other !== statement && sets(other))];
    return sources.flatMap((source) => stringsIn(source.replace(/require\(§\d+§\)/g, "")));
  };

  shell.activity.texts.push({ kind: "code", text: code });
  shell.touch(
    "read",
    asPaths(strings, shell).filter((file) => !shell.unnamed.has(file)),
  );
  if (RUNS_SQL.test(bare)) sendSql(strings, shell);
  for (const statement of statements) {
    const action = CALLS.find(([, regex]) => regex.test(statement))?.[0];
    if (action) {
      // What a write is given after its file is the new content.
      const near = reach(
        action === "delete" ? statement : statement.replace(/\.write(_text|_bytes)?\((?!§\d+§,).*/s, ""),
      );
      const targets = asPaths([...near, ...(/argv/i.test(bare) ? argv : [])], shell);
      const unknown = action === "delete" && targets.length === 0;
      shell.touch(action, unknown ? [UNKNOWN] : targets, { maybe: true, sweeping: SWEEPS.test(statement) });
    } else if (COPIES.test(statement)) {
      shell.touch("replace", asPaths(stringsIn(statement).slice(-1), shell), { maybe: true });
    } else if (RUNS_SHELL.test(statement)) {
      const words = reach(statement);
      shell.subshell(() => (/\s/.test(words[0] ?? "") ? shell.script(words[0] ?? "") : shell.run(words)));
    }
  }
}

function asPaths(strings: string[], shell: Shell): string[] {
  const names = strings.filter((text) => /^[^\n]{1,300}$/.test(text) && text !== "/");
  return names.flatMap((text) => {
    const name = text.replace(/^~(?=\/|$)/, () => shell.place.home);
    if (!isGlob(name) || !/^[\w./*?[\]-]+$/.test(name)) return name;
    const matches = expandGlob(name, shell.cwd);
    for (const match of matches) shell.unnamed.add(match);
    return matches.length > 0 ? matches : name;
  });
}

function sqlite({ name, args, input = "", shell }: Call): void {
  const { operands, values } = parseArguments(args, "-cmd -init -separator -nullvalue");
  const [database = "", ...rest] = operands.slice(name === "sqlite-utils" ? 1 : 0);
  const statements = [...values("-cmd"), ...rest, input];
  const sql = statements.join("\n");
  sendSql([...statements, name === "sqlite-utils" ? (operands[0] ?? "").replace("-", " ") : ""], shell);
  const changes = /\b(insert|update|delete|create|alter|drop|replace|truncate|vacuum|import|read)\b|pragma.*=/i.test(
    sql,
  );
  shell.touch(changes || sql.includes(UNKNOWN) || name === "sqlite-utils" ? "update" : "read", [database]);
  for (const [, command = "", argument = ""] of sql.matchAll(/^\s*\.(\w+) +(.*)/gm)) {
    const file = argument.replace(/["';]/g, "").trim().split(" ").at(-1) ?? "";
    if (/^(shell|system)$/.test(command)) shell.subshell(() => shell.script(argument));
    if (/^(backup|save|output|once|clone)$/.test(command)) shell.touch("replace", [file]);
    if (command === "restore") shell.touch("replace", [database]);
    if (command === "read") sendSql([shell.textOf(file) ?? ""], shell);
  }
}

// Inline code and SQL. Code is not parsed: the guard looks at the strings that stand beside a destructive call.

import { parseArguments } from "../../shared/arguments.ts";
import { noteHarmInCode } from "../harms/harms.ts";
import { type Access, UNKNOWN } from "../rules/activity.ts";
import { expandGlob, isGlob } from "../rules/glob.ts";
import { type Call, type Program, programsOf } from "./call.ts";
import { withoutTexts } from "./code-texts.ts";
import { otherProgram } from "./other.ts";
import type { ShellState } from "./shell-state.ts";
import { sendSql } from "./texts.ts";

const STRING = /"""(.*?)"""|'''(.*?)'''|"((?:\\.|[^"\\\n])*)"|'((?:\\.|[^'\\\n])*)'|`([^`]*)`/gs;
const MODE = /^(w|a|r(?=.*\+)|>)[bt+>]*$/;

// In the code that these see, each string is a number between § signs. A file mode also keeps its letter: §1w§.
const CALLS: [Access, RegExp][] = [
  ["delete", /\b(unlink|rmtree|rmdir|removedirs|remove_tree|rimraf|send2trash)(Sync)?\b/],
  [
    "delete",
    /\b(rm|remove|rename)Sync\b|\brm(_rf?|_f)?\b\s*[(§]|(?<![.\w])remove\(|\brename\((?!\w+=|\{)/,
  ],
  [
    "delete",
    /(\b(os|shutil|fs|promises|Deno|File|Directory)\]?|__\(§\d+§\))(\.|::)(remove|replace|move|delete)/i,
  ],
  ["delete", /FileUtils\.(rm|mv|remove)|Path\(§\d+§\)\.replace\(/],
  [
    "replace",
    /\b(write_text|write_bytes|write(Text)?File|createWriteStream|truncate|file_put_contents)(Sync)?\b/,
  ],
  ["replace", /\b(File|Bun|IO)\.write\b|\.to_csv\(|open(Sync)?\b.*§\d+[w>]§|\bprint.*>\s*§/],
  ["write", /\bappendFile|open(Sync)?\b.*§\d+[ar]§/],
];
/** What a write is given besides its file. */
const NEW_CONTENT =
  /(?<=(File|FileSync|contents|\.write)\([^,()]*(\([^()]*\))?),.*|\.write_(text|bytes)\(.*/s;
const OPENS = /(?<!\.)\bopen\([^()]*§\d+[war]§/;
const NAMED_AFTER = /\bas (\w+)\s*[:,]|\b(?:do|\{) *\|(\w+)\|/;
const ASSIGNS =
  /^\s*(?:const |let |var |my |for \(?(?:const |let )?)?\$?([\w, ]+?)(?:\s*=[^=>]| in | of )/;
const COPIES = /\b(copy|copy2|copyfile|copyFile|copyFileSync|cp|cpSync)\(/;
const SWEEPS = /rmtree|rm_r|rimraf|remove_tree|recursive/;
const TEMPORARY = /tempfile|temporary(file|directory)|mk[sd]?temp|tmpdir|tempnam/i;
const RUNS_SHELL =
  /\b(system|[pP]open|(exec|execFile|spawn)Sync|spawn|shell_exec|subprocess\.\w+)\b|\)\.exec\(/;
const CHANGES_ROWS =
  /\b(insert|update|delete|create|alter|drop|replace|truncate|vacuum|import|read)\b|pragma.*=/i;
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
  ...programsOf(LANGUAGES, interpret),
  "sqlite3 sqlite duckdb litecli sqlite-utils": sqlite,
  "psql pgcli mysql mariadb mycli sqlcmd sqlplus usql clickhouse clickhouse-client cockroach cqlsh snowsql":
    (call) => {
      const { values } = parseArguments(call.args, "-c -e -f --file");
      const files = values("-f --file").map((file) => call.shell.textOf(file) ?? "");
      sendSql(
        [...call.args.map((arg) => arg.replace(/^--\w+=|^-[ce]/, "")), ...files, call.input ?? ""],
        call.shell,
      );
      return otherProgram(call, false);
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
  const { operands, has, values } = parseArguments(
    args,
    `${codeOptions} ${valued}`,
    !name.startsWith("mongo"),
  );
  const [script = "-"] = operands;
  if (name === "python" && has("-m")) {
    shell.activity.opaque = true;
    return shell.run([...values("-m").slice(0, 1), ...args.slice(args.indexOf("-m") + 2)], input);
  }
  const inline = values(codeOptions).join("\n");
  const code = inline || (script === "-" ? input : shell.textOf(script));
  if (code === UNKNOWN) shell.activity.doubts.push("what it would run is known only once it runs");
  if (/perl|ruby/.test(name) && has("-i")) shell.touch("write", operands, { inPlace: true });
  // Perl's s/old/new/ holds text, not calls.
  if (code)
    followCode(name === "perl" ? code.replace(/\bs([/|#]).*?\1.*?\1/g, "") : code, shell, operands);
  // As in `python manage.py shell -c "…"`.
  else if (operands.includes("shell"))
    followCode(parseArguments(operands, "-c").values("-c")[0] ?? input ?? "", shell);
  return otherProgram({ ...call, args: code ? operands : args });
}

export function followCode(code: string, shell: ShellState, argv: string[] = []): void {
  shell.activity.opaque = true;
  shell.activity.texts.push({ kind: "code", text: code });
  const strings: string[] = [];
  const bare = code.replace(/^\s*(#|\/\/).*$/gm, "").replace(STRING, (_, ...groups) => {
    const text: string = groups.slice(0, 5).find((group) => group !== undefined);
    return `§${strings.push(text) - 1}${MODE.exec(text)?.[1] ?? ""}§`;
  });
  const allStringsIn = (text: string) =>
    [...text.matchAll(/§(\d+)§/g)].map(([, index]) => strings[Number(index)] ?? "");
  const stringsIn = (text: string) =>
    allStringsIn(text.replace(/(require|__import__)\(§\d+§\)/g, ""));
  const opened = allStringsIn(withoutTexts(bare));
  const named = asPaths(opened, shell).filter((file) => !shell.unnamed.has(file));
  shell.touch("read", named);
  noteHarmInCode(bare, code, shell);
  if (RUNS_SQL.test(bare)) sendSql(strings, shell);

  const statements = bare
    .split(/;|\n(?<![,([] *\n)/)
    .filter((statement) => !/^\s*(import|from)\s/.test(statement));
  const origins = originsIn(statements);
  const { cwd } = shell;
  for (const statement of statements) {
    if (statement.includes("chdir")) shell.cwd = shell.path(stringsIn(statement)[0] ?? UNKNOWN);
    const action = CALLS.find(([, regex]) => regex.test(statement))?.[0];
    if (action) {
      const call =
        action === "delete"
          ? statement
          : (OPENS.exec(statement)?.[0] ?? statement.replace(NEW_CONTENT, ""));
      const context = withOrigins(call, origins);
      const near = stringsIn(context).map((text) => text.replace(/\$?\{[^}]*\}/g, UNKNOWN));
      const joined = near.length > 1 ? [near.join(""), near.join("/")] : [];
      const targets = asPaths([...near, ...joined, ...(/argv/i.test(context) ? argv : [])], shell);
      const unknown = action === "delete" && targets.length === 0 && !TEMPORARY.test(context);
      shell.touch(action, unknown ? [UNKNOWN] : targets, {
        maybe: true,
        sweeping: SWEEPS.test(statement),
      });
    } else if (COPIES.test(statement)) {
      shell.touch("replace", asPaths(stringsIn(statement).slice(-1), shell), { maybe: true });
    } else if (RUNS_SHELL.test(statement)) {
      const words = stringsIn(withOrigins(statement, origins));
      shell.subshell(() =>
        /\s/.test(words[0] ?? "") ? shell.script(words[0] ?? "") : shell.run(words),
      );
    }
  }
  shell.cwd = cwd;
}

interface Origin {
  statement: string;
  /** The variables that it gives a value. */
  names: string[];
}

function originsIn(statements: string[]): Origin[] {
  return statements.flatMap((statement) => {
    const names = (ASSIGNS.exec(statement) ?? NAMED_AFTER.exec(statement))
      ?.slice(1)
      .find(Boolean)
      ?.split(/, */);
    return names && !/require\(§\d+§\)[\w.\s]*$/.test(statement) ? { statement, names } : [];
  });
}

/** A statement, with those that give its variables their values. */
function withOrigins(statement: string, origins: Origin[]): string {
  const found = new Set([statement]);
  for (const text of found) {
    const used = new Set(text.match(/(?<![.\w§])[a-z_]\w*/gi));
    for (const origin of origins) {
      if (origin.names.some((name) => used.has(name))) found.add(origin.statement);
    }
  }
  return [...found].join("\n");
}

function asPaths(strings: string[], shell: ShellState): string[] {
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
  sendSql(
    [...statements, name === "sqlite-utils" ? (operands[0] ?? "").replace("-", " ") : ""],
    shell,
  );
  const changes = CHANGES_ROWS.test(sql) || sql.includes(UNKNOWN) || name === "sqlite-utils";
  shell.touch(changes ? "update" : "read", [database]);
  for (const [, command = "", argument = ""] of sql.matchAll(/^\s*\.(\w+) +(.*)/gm)) {
    const file = argument.replace(/["';]/g, "").trim().split(" ").at(-1) ?? "";
    if (/^(shell|system)$/.test(command)) shell.subshell(() => shell.script(argument));
    if (/^(backup|save|output|once|clone)$/.test(command)) shell.touch("replace", [file]);
    if (command === "restore") shell.touch("replace", [database]);
    if (command === "read") sendSql([shell.textOf(file) ?? ""], shell);
  }
}

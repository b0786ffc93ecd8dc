// The command line's surface. Each command's code is loaded only when it runs.
import { Argument, Command, Option } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { withoutCredentials } from "../shared/input/credentials.ts";
import type * as Global from "./global.ts";

export const WRITING_COMMANDS = ["init", "add", "remove", "update", "new", "import", "learn"];

const FROM = [
  "--from <source>",
  "a team's own modules: a folder, or a repository as git+<url>#<ref> (https, ssh or file)",
] as const;

export function createProgram(): Command {
  const program = new Command("create-harness")
    .description(manifest.description)
    .version(manifest.version)
    .exitOverride()
    .configureOutput({ outputError: (text, write) => write(withoutCredentials(text)) })
    .showHelpAfterError("Run with --help to see the usage.")
    .addHelpText(
      "after",
      examples("npx create-harness", "npx create-harness --yes", "npx create-harness audit"),
    );

  const command = (usage: string, description: string, ...lines: string[]) =>
    program
      .command(usage, { isDefault: usage.startsWith("init") })
      .description(description)
      .addHelpText("after", examples(...lines.map((line) => `npx create-harness ${line}`)));

  const writing = (...args: Parameters<typeof command>) =>
    command(...args)
      .option("-y, --yes", "ask nothing and take the defaults")
      .option("--dry-run", "show what would be written, and write nothing")
      .option("--json", "print the result as JSON");

  writing(
    "init [dir]",
    "write a harness (the default command)",
    "init",
    "init --yes --preset minimal",
    "init --answers answers.yaml",
    "init --global",
  )
    .option("--force", "replace files that differ from the templates, keeping a copy")
    .option("--answers <file>", "take the answers from a YAML file")
    .addOption(
      new Option("--preset <name>", "a set of modules").choices(["minimal", "default", "full"]),
    )
    .option("--modules <a,b>", "these modules and what they need")
    .option("--pi <path>", "the Pi that the interview asks for its models")
    .option(...FROM)
    .option("--global", "the personal guard in Pi's agent folder, which guards every folder")
    .option("--no-global", "do not install or update the personal guard in Pi's agent folder")
    .option("--no-rules", "with --global: add no personal rules, so that it guards only harnesses")
    .action(async (dir, options, self) => {
      if (options.global) return changeGlobal("init", dir ? [dir] : [], options);
      if (!options.rules) self.error("error: option '--no-rules' goes with '--global'");
      await (await import("./init.ts")).init(dir, { ...options, keepsGuard: true });
    });

  writing(
    "add <module...>",
    "add modules and what they need, or bring back their deleted files",
    "add guard",
    "add pge recovery --yes",
    "add on-call --from git+https://example.com/team/modules.git#v1",
  )
    .option(
      "--force",
      "replace these modules' files that differ from the templates, keeping a copy",
    )
    .option("--pi <path>", "the Pi that the interview asks for its models")
    .option(...FROM)
    .action(async (names, options) => (await import("./add.ts")).add(names, options));

  writing(
    "remove [module...]",
    "remove modules; files that you edited stay, and edited code keeps its whole module",
    "remove statusline theme",
    "remove --global",
  )
    .option("--force", "delete edited files too, keeping a copy")
    .option("--global", "the personal guard in Pi's agent folder, which guards every folder")
    .action(async (names, options, self) => {
      if (options.global) return changeGlobal("remove", names, options);
      if (names.length === 0) self.error("error: missing required argument 'module'");
      await (await import("./remove.ts")).remove(names, options);
    });

  writing(
    "update",
    "merge in changed answers and new templates, keeping your edits",
    "update",
    "update --dry-run",
    "update --detect",
    "update --check",
  )
    .addOption(
      new Option(
        "--check",
        "exit 1 if the files are behind the answers, a team's modules or this release; write nothing",
      ).conflicts(["detect", "force"]),
    )
    .option("--detect", "look at the project again, and propose what is new")
    .option("--force", "settle conflicts the template's way, keeping a copy")
    .option(...FROM)
    .option("--global", "the personal guard in Pi's agent folder, which guards every folder")
    .option("--no-global", "do not install or update the personal guard in Pi's agent folder")
    .action(async (options) => {
      if (options.global) return changeGlobal("update", [], options);
      if (options.check) return (await import("./update-check.ts")).checkUpdate(options);
      await (await import("./update.ts")).update({ ...options, keepsGuard: true });
    });

  writing(
    "new",
    "start one more file of a kind, as your own",
    "new skill release",
    "new extension no-publish",
  )
    .addArgument(
      new Argument("<kind>").choices(["skill", "prompt", "lead", "chain", "agent", "extension"]),
    )
    .argument("<name>")
    .option("--force", "replace a file of that name, keeping a copy")
    .action(async (kind, name, options) =>
      (await import("./new.ts")).startNew(kind, name, options),
    );

  writing(
    "import",
    "bring over Claude Code's skills, commands, agents and deny rules, and Cursor's and Copilot's instructions",
    "import",
    "import --dry-run",
  ).action(async (options) => (await import("./import.ts")).importCommand(options));

  writing(
    "learn",
    "have your own model read the project, and draft conventions, lessons, a skill and more",
    "learn",
    "learn --dry-run --dollars 0.5",
  )
    .option(
      "--model <provider/id>",
      "the model to study with (default: the strong one, then Pi's own)",
    )
    .option("--dollars <n>", "the most that it may spend (default: 2)")
    .option("--turns <n>", "the most calls to the model (default: 30)")
    .option("--minutes <n>", "the longest that it may take (default: 15)")
    .option("--pi <path>", "the Pi to run (default: HARNESS_PI, then PATH)")
    .action(async (options) => (await import("./learn.ts")).learn(options));

  command("diff", "show your changes to the generated files, and what update would do", "diff")
    .option("--json", "print the result as JSON")
    .option(...FROM)
    .action(async (options) => (await import("./diff.ts")).diff(options));

  command("list", "show each module, installed or not", "list")
    .option("--json", "print the result as JSON")
    .option(...FROM)
    .action(async (options) => (await import("./list.ts")).list(options));

  command(
    "audit [dir]",
    "say which files are built, by running them in the real Pi",
    "audit",
    "audit --approve --strict",
    "audit --format sarif",
    "audit --only .pi/extensions/damage-control.ts",
    "audit --fix --dry-run",
  )
    .addOption(new Option("--json", "the same as --format json").conflicts("format"))
    .addOption(
      new Option("--format <name>", "how to print the report").choices([
        "text",
        "json",
        "markdown",
        "sarif",
      ]),
    )
    .option("--strict", "also exit 1 for a file that is only a design, or a stray")
    .option("--static", "only read the files; do not start Pi")
    .addOption(
      new Option("--only <path...>", "run just what bears on these files or folders").conflicts(
        "global",
      ),
    )
    .option("--all", "also show files of unknown use, each token cost, and all of a long list")
    .addOption(
      new Option("--usage", "count each file's use in this project's Pi sessions").conflicts(
        "global",
      ),
    )
    .addOption(
      new Option("--fix", "apply the safe fixes, keeping a copy of each file").conflicts([
        "global",
        "usage",
      ]),
    )
    .option("-y, --yes", "with --fix: ask nothing")
    .option("--dry-run", "with --fix: show what would be written, and write nothing")
    .option(
      "--approve",
      "run edited and hand-written extensions though Pi does not trust the folder",
    )
    .option("--pi <path>", "the Pi to run (default: HARNESS_PI, then PATH)")
    .option(
      "--timeout <seconds>",
      "how long Pi may be silent before an extension counts as hung, and git may take",
      "20",
    )
    .option("--global", "the personal guard in Pi's agent folder, which guards every folder")
    .action(async (dir, options) => (await import("./audit.ts")).auditCommand(dir, options));

  command(
    "guard <command>",
    "say what the guard's rules make of a shell command; runs nothing",
    "guard 'rm *.db'",
  )
    .option("--json", "print the decision and its reason as JSON")
    .action(async (text, options) => (await import("./guard.ts")).guard(text, options));

  writing(
    "undo [id]",
    "put back what a tool call changed (default: step back one call)",
    "undo --list",
    "undo --yes",
  )
    .option("--list", "show each call that changed something, with its files")
    .option("--forget", "erase this project's checkpoints, which hold closed files too")
    .action(async (id, options) => (await import("./undo.ts")).undo(id, options));

  command(
    "pge [feature]",
    "plan a feature, build it and have it judged, in the project's own Pi",
    'pge "Mark an article as read"',
    "pge --resume",
  )
    .option("-y, --yes", "approve the plan unseen")
    .option(
      "--resume [run]",
      "build PLAN.md as it is now, for a run that stopped (default: the latest)",
    )
    .option(
      "--max-revisions <n>",
      "how often the generator may try again after a FAIL (default: 2)",
    )
    .option("--no-evaluator", "one pass with no evaluator, for comparison")
    .option("--approve", "run the project's extensions though Pi does not trust the folder")
    .option("--pi <path>", "the Pi to run (default: HARNESS_PI, then PATH)")
    .option("--json", "print the result as JSON")
    .action(async (feature, options) => (await import("./pge.ts")).pge(feature, options));

  command(
    "trace [run]",
    "show what each agent of a run did (default: the latest run)",
    "trace",
    "trace --list",
  )
    .option("--list", "list the runs")
    .option("--json", "print the result as JSON")
    .action(async (run, options) => (await import("./trace.ts")).trace(run, options));

  command("sessions <words...>", "search this project's past Pi sessions", "sessions pytest failed")
    .option("--limit <n>", "the most matches to show", "20")
    .option("--json", "print the matches as JSON")
    .action(async (words, options) => (await import("./sessions.ts")).sessions(words, options));

  return program;
}

const changeGlobal: typeof Global.changeGlobal = async (...args) =>
  (await import("./global.ts")).changeGlobal(...args);

function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`;
}

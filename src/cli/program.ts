// The command line's surface. Each command's code is loaded only when it runs.
import { Command, Option } from "commander";
import manifest from "../../package.json" with { type: "json" };

export const WRITING_COMMANDS = ["init"];

export function createProgram(): Command {
  const program = new Command("create-harness")
    .description(manifest.description)
    .version(manifest.version)
    .exitOverride()
    .showHelpAfterError("Run with --help to see the usage.")
    .addHelpText("after", examples("npm create harness", "npm create harness -- --yes", "npx create-harness audit"));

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
  )
    .option("--force", "replace files that differ from the templates, keeping a copy")
    .option("--answers <file>", "take the answers from a YAML file")
    .addOption(new Option("--preset <name>", "a set of modules").choices(["minimal", "default", "full"]))
    .option("--modules <a,b>", "these modules and what they need")
    .option("--pi <path>", "the Pi that the interview asks for its models")
    .action(async (dir, options) =>
      (await import("./init.ts")).init(
        dir,
        options,
        program.commands.map((known) => known.name()),
      ),
    );

  command(
    "audit [dir]",
    "say which files are built, by running them in the real Pi",
    "audit",
    "audit --approve --strict",
    "audit --format sarif",
  )
    .addOption(new Option("--json", "the same as --format json").conflicts("format"))
    .addOption(new Option("--format <name>", "how to print the report").choices(["text", "json", "markdown", "sarif"]))
    .option("--strict", "exit 1 for a file that is only a design, too")
    .option("--static", "only read the files; do not start Pi")
    .option("--approve", "run edited and hand-written extensions though Pi does not trust the folder")
    .option("--pi <path>", "the Pi to run (default: HARNESS_PI, then PATH)")
    .option("--timeout <seconds>", "how long Pi may be silent before an extension counts as hung", "20")
    .action(async (dir, options) => (await import("./audit.ts")).auditCommand(dir, options));

  return program;
}

function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`;
}

import { existsSync } from "node:fs";
import { type Command, CommanderError } from "commander";
import { Cancelled, UserError } from "../shared/errors.ts";
import { nearest } from "../shared/input/suggest.ts";
import { createProgram, WRITING_COMMANDS } from "./program.ts";
import { printable } from "./report/style.ts";

/** Runs one command line, and sets the exit code. */
export async function run(args: string[]): Promise<void> {
  let writes = false;
  const program = createProgram().hook("preAction", (_program, command) => {
    writes = WRITING_COMMANDS.includes(command.name()) || command.opts().fix === true;
  });
  try {
    refuseTypo(program, args[0]);
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    process.exitCode = explain(error, writes);
  }
}

/** A first word that is no command is a folder for `init`, which may be new, unless it looks like a mistyped command. */
function refuseTypo(program: Command, word = ""): void {
  const commands = ["help", ...program.commands.map((command) => command.name())];
  if (!/^[a-z]+$/i.test(word) || commands.includes(word) || existsSync(word)) return;
  const meant = nearest(word, commands, word.length > 4 ? 2 : 1);
  if (meant)
    throw new UserError(
      `${word} is not a command. Did you mean ${meant}? For a new folder, write ./${word}.`,
    );
}

function explain(error: unknown, writes: boolean): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  // An error of the system, such as a folder that cannot be read, is the user's to fix too. Anything else is our bug.
  const expected =
    error instanceof UserError ||
    error instanceof Cancelled ||
    (error instanceof Error && "syscall" in error);
  if (!expected) throw error;
  const lines = [
    ...(error.message || "Cancelled.").split("\n").map(printable),
    ...(writes ? ["Nothing was written."] : []),
  ];
  process.stderr.write(`${lines.join("\n")}\n`);
  return error instanceof Cancelled ? 130 : 2;
}

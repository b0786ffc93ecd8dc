// Whether the answers tell the guard to stop a command. Generated files must not tell the model to run such a command.
import { escapeRegExp } from "../../guard/rules/glob.ts";
import type { Answers } from "./schema.ts";

/** `pnpm build` is `pnpm run build`, and `bin/rails` is `bundle exec rails`. */
export const plainSpelling = (command: string): string =>
  command
    .trim()
    .replace(/\s+/g, " ")
    .replace(/^([A-Z_]+=\S* )+/, "")
    .replace(/^(\.\/)?(bin\/|bundle exec )?/, "")
    .replace(/^(npm|pnpm|yarn) run(-script)? /, "$1 ");

/** In a pattern, `*` is any text, and a last ` *` also stands for no more words. */
export function isForbidden(command: string, patterns: string[]): boolean {
  const typed = command.split(/&&|\|\||[;()]/).map(plainSpelling);
  return patterns.some((pattern) => {
    const [, words = "", more] = /^(.*?)( \*)?$/s.exec(plainSpelling(pattern)) ?? [];
    const start = words.split("*").map(escapeRegExp).join(".*");
    return typed.some((one) => new RegExp(`^${start}${more ? "( |$)" : "$"}`).test(one));
  });
}

/** Those of the commands that the guard lets run. */
export function allowed<Name extends string>(
  commands: Partial<Record<Name, string | false>> | undefined,
  { guard }: Pick<Answers, "guard">,
): Partial<Record<Name, string>> {
  const patterns = [...(guard?.denyCommands ?? []), ...(guard?.askCommands ?? [])];
  const entries = Object.entries<string | false | undefined>(commands ?? {});
  const kept = entries.filter(([, command]) => command && !isForbidden(command, patterns));
  return Object.fromEntries(kept) as Partial<Record<Name, string>>;
}

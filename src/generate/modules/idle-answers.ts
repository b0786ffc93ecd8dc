// Answers that are valid and do nothing.

import { nearest } from "../../shared/input/suggest.ts";
import { ANSWERS } from "../../shared/paths.ts";
import type { Warning } from "../../shared/warning.ts";
import { checksOf, USUAL_COMMANDS } from "../answers/checks.ts";
import type { Answers } from "../answers/schema.ts";
import type { Catalog } from "./catalog.ts";

/** Not an error, or `remove tools` would be refused. */
export function idleAnswers({ done }: Answers, modules: string[]): Warning[] {
  if (!done || modules.includes("tools")) return [];
  const message = `${ANSWERS} has done, but no check runs without the tools module. Run \`npx create-harness add tools\`, or remove done.`;
  return [{ code: "done-without-tools", message }];
}

/** Only a warning, since one module may keep its answers under any name. */
export function misspeltModules({ custom = {} }: Answers, { modules }: Catalog): Warning[] {
  const names = modules.map(({ name }) => name);
  return Object.keys(custom).flatMap((name) => {
    const meant = !names.includes(name) && nearest(name, names, 2);
    const message = `${ANSWERS} has custom.${name}, which is no module's. Did you mean custom.${meant}?`;
    return meant ? { code: "unknown-custom", message } : [];
  });
}

/** Only a warning, since a command may have any name. */
export function misspeltCommands(answers: Answers): Warning[] {
  const { commands = {} } = answers;
  const absent = USUAL_COMMANDS.filter((name) => !commands[name]);
  const meant = [...USUAL_COMMANDS, ...checksOf(answers).map(({ name }) => name)];
  return Object.keys(commands).flatMap((name) => {
    const usual = !meant.includes(name.toLowerCase()) && nearest(name, absent, 2);
    const message = `${ANSWERS} has commands.${name}, which no check names. Did you mean commands.${usual}?`;
    return usual ? { code: "unknown-command", message } : [];
  });
}

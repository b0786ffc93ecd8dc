// A guide's prohibitions, as commands for the guard to ask about.

import type { Answers } from "../../answers/schema.ts";
import type { Found } from "../found.ts";
import type { Prohibition } from "../guide/prohibitions.ts";
import type { Commands } from "../stacks/stack.ts";
import type { Candidate } from "./candidates.ts";
import { stepsOf } from "./steps.ts";

const MOST_ASKED = 20;
/** A guide that forbids one may still use it to install the right one. */
const MANAGER = /^(npm|yarn|pip3?)$/;

/** `X *` takes in X with any arguments, unless the guide itself gives such a command. */
export function commandsToAsk(
  prohibitions: Prohibition[],
  given: Candidate[],
  {
    commands = {},
    scriptCall,
  }: { commands?: Commands; scriptCall(name: string): string | undefined },
): Found[] {
  const asked = new Map<string, string>();
  for (const { command: named, role, isOnlyBare, hasAlternative, source } of prohibitions) {
    // "Do not run `dev`" is about the package's script.
    const ofRole = stepsOf((role && commands[role]) ?? "", "").map(({ text }) => text);
    for (const command of named ? [scriptCall(named) ?? named] : ofRole) {
      const isExtended = given.some(
        (one) =>
          one.command.startsWith(`${command} `) &&
          (one.source === source || !(hasAlternative || MANAGER.test(command))),
      );
      const value = isOnlyBare || isExtended ? command : `${command} *`;
      if (!asked.has(value)) asked.set(value, source);
    }
  }
  return [...asked]
    .slice(0, MOST_ASKED)
    .map(([value, source]) => ({ key: "guard.askCommands", value, source }));
}

export function withAsked(guard: Answers["guard"], asked: Found[]): Answers["guard"] {
  if (asked.length === 0) return guard;
  const sources = Object.fromEntries(asked.map(({ value, source }) => [value, source]));
  return {
    ...guard,
    askCommands: [...new Set([...(guard?.askCommands ?? []), ...Object.keys(sources)])],
    fromGuide: { ...guard?.fromGuide, ...sources },
  };
}

// Answers must not render rules that the guard would refuse as too large or too costly.

import {
  MOST_GLOBS,
  MOST_RULES_BYTES,
  TOO_MANY_GLOBS,
  withinLimits,
} from "../../guard/rules/limits.ts";
import { pathsInValue } from "../../guard/rules/salvage.ts";
import type { Problem } from "../../shared/input/yaml.ts";
import type { Answers } from "../answers/schema.ts";

/** What is left free for the template's own lines. */
const ROOM = { globs: 200, bytes: 10_000 };
/** A command is rendered twice, as a reason and as a pattern in which any character may need a backslash. */
const commandBytes = (command: string): number => 3 * Buffer.byteLength(command) + 100;
const pathBytes = (glob: string): number => Buffer.byteLength(JSON.stringify(glob)) + 5;

export function guardSize({ guard = {} }: Answers): Problem[] {
  const { denyCommands = [], askCommands = [], fromGuide = {}, askBefore: _, ...paths } = guard;
  const commands = [...denyCommands, ...askCommands];
  const sizes = [
    ...commands.map(commandBytes),
    ...[...Object.values(paths), Object.values(fromGuide)].flat().map(pathBytes),
  ];
  const { excess } = withinLimits(pathsInValue(paths), ROOM.globs + commands.length);
  const isTooLarge = sizes.reduce((sum, size) => sum + size, ROOM.bytes) > MOST_RULES_BYTES;
  if (isTooLarge || excess?.reason === TOO_MANY_GLOBS.reason) {
    const message = `is too large. It may hold ${MOST_GLOBS - ROOM.globs} paths and commands, counting each choice in braces, for rules of up to ${MOST_RULES_BYTES / 1000} kB. ${TOO_MANY_GLOBS.fix}`;
    return [{ path: ["guard"], message }];
  }
  return Object.entries(paths).flatMap(([key, globs]) => {
    const at = globs.findIndex((glob) => glob.trim() === excess?.glob);
    return at < 0
      ? []
      : { path: ["guard", key, at], message: "is too costly to match. Simplify it." };
  });
}

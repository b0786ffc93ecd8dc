// Commands and shortcuts that an extension registers, and that typing will never reach.

import path from "node:path";
import { contract } from "../../pi/contract.ts";
import { PI_SCREEN_COMMANDS } from "../../pi/names.ts";
import { strings } from "../../shared/narrow.ts";
import { broken, type Judgement } from "../judgement.ts";
import type { Harness } from "./harness.ts";
import { says } from "./program.ts";
import type { Source } from "./sources.ts";

export function hiddenClaims({ claims, file }: Source, harness: Harness): Judgement[] {
  return claims.flatMap(({ kind, name, line }) => {
    if (kind === "command") {
      const reason = `Pi has a /${name} of its own, which takes the place of this one.`;
      return PI_SCREEN_COMMANDS.includes(name)
        ? broken("hidden-command", reason, "Rename it.", line)
        : [];
    }
    const action = actionOf(name, harness);
    const rival = laterHolder(file, name, harness);
    const reason = action
      ? `Pi keeps ${name} for ${action}, and skips this shortcut.`
      : rival && `${rival} takes the shortcut ${name} too, and Pi gives it to that one.`;
    return reason ? broken("hidden-shortcut", reason, "Choose another key.", line) : [];
  });
}

/** The user, or an extension, may have given one of Pi's actions other keys. */
function actionOf(key: string, { files, global, programs }: Harness): string | undefined {
  const own = files.json(path.join(global.folder, "keybindings.json"));
  const rebinds = programs.some((program) => says(program, /keybindings\.json/));
  if (rebinds) return undefined;
  return Object.entries(contract().reservedKeys).find(([action, keys]) =>
    (action in own ? strings([own[action]].flat()) : keys).includes(key),
  )?.[0];
}

/** Extensions that a script passes are often alternatives. */
function laterHolder(file: string, key: string, { programs }: Harness): string | undefined {
  const holders = programs
    .filter(({ loadedBy }) => loadedBy !== "flag")
    .flatMap(({ sources }) => sources)
    .filter(({ claims }) => claims.some(({ kind, name }) => kind === "shortcut" && name === key))
    .map((source) => source.file);
  return holders.includes(file) && holders.at(-1) !== file ? holders.at(-1) : undefined;
}

// Which guards a Pi started in some folder would load, found by reading.
import { existsSync, realpathSync } from "node:fs";
import path from "node:path";
import picomatch from "picomatch";
import { extensionCode, readSettings } from "../pi/installed.ts";
import { agentFolder } from "../pi/locate.ts";
import { piTrusts } from "../pi/trust.ts";
import { inAgentFolder, PERSONAL } from "../runtime/rules/agent-folder.ts";

export const hasPersonalGuard = (): boolean =>
  existsSync(inAgentFolder(PERSONAL.extension)) && !whyNotLoaded();

/** What in the agent folder keeps Pi from loading the personal guard, if anything. */
export function whyNotLoaded(): string | undefined {
  const index = ["index.ts", "index.js"].map((name) => inAgentFolder("extensions", name));
  const hiding = index.find((file) => existsSync(file));
  if (hiding)
    return `${hiding} hides the files beside it from Pi. Move it into a folder of its own.`;

  const names = [
    PERSONAL.extension,
    path.basename(PERSONAL.extension),
    inAgentFolder(PERSONAL.extension),
  ];
  const listed = [readSettings(agentFolder()).extensions].flat().map(String);
  const naming = (sign: string) =>
    listed.find(
      (entry) =>
        entry.length > 1 &&
        entry[0] === sign &&
        names.some((name) => picomatch.isMatch(name, entry.slice(1))),
    );
  const off = naming("-") ?? (naming("+") ? undefined : naming("!"));
  return (
    off && `${inAgentFolder("settings.json")} turns the personal guard off. Remove "${off}" there.`
  );
}

/** Why a Pi started in `folder` would not load the guard of the project at `root`. Undefined if it would. */
export function whyUnguarded(root: string, folder: string): string | undefined {
  const guards = extensionCode(path.join(root, ".pi")).filter(
    ([file, code]) => code.includes("tool_call") && /damage-control|GuardSession/.test(file + code),
  );
  if (guards.length === 0)
    return "this project has no guard extension. Run `npx create-harness add guard`";
  if (realpathSync(folder) !== realpathSync(root))
    return `it loads .pi/ only at ${root}. Start it there`;
  if (!piTrusts(root))
    return "it does not trust this folder, so `pi -p` skips .pi/. Start pi and choose Trust";
}

/** One line for the user, if no guard at all would watch a Pi started in `folder`. */
export function unguardedNotice(root: string, folder: string): string | undefined {
  const why = !hasPersonalGuard() && whyUnguarded(root, folder);
  return why
    ? `A Pi started here would be unguarded: ${why}, or guard every folder with \`npx create-harness init --global\`.`
    : undefined;
}

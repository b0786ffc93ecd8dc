// What a child takes over from how its parent was started. Pi itself hands on none of it.
import path from "node:path";
import {
  type ExtensionAPI,
  type ExtensionContext,
  parseArgs,
} from "@earendil-works/pi-coding-agent";
import { assignment, type Inheritance } from "../shared/lineage.ts";
import { isPiItself } from "../shared/pi-flags.ts";
import { boundsOf } from "./bounds.ts";

const ownFlags = () => parseArgs(process.argv.slice(2));

/** A package, a URL or a path from the home folder means the same in every folder. */
const fromAnywhere = (extension: string) =>
  /^(~|[a-z]{2,}:)/.test(extension) ? extension : path.resolve(extension);

/** From the top Pi's flags. A child's own flags are its persona's, and do not bind its workers. */
export function inheritance(pi: ExtensionAPI): Inheritance {
  if (assignment) return assignment.inherited;
  const flags = ownFlags();
  const registered = pi.getAllTools().map(({ name }) => name);
  return {
    bounds: boundsOf(flags, registered, pi.getActiveTools()),
    extensions: isPiItself() ? (flags.extensions ?? []).map(fromAnywhere) : [],
    noExtensions: flags.noExtensions ?? false,
    noContextFiles: flags.noContextFiles ?? false,
    noOwnPrompt: !!flags.appendSystemPrompt,
  };
}

/** A model that cannot think is always at "off", which says nothing of what the user wants. */
export const thinkingLevel = (pi: ExtensionAPI, ctx: ExtensionContext): string | undefined =>
  ctx.model?.reasoning ? pi.getThinkingLevel() : ownFlags().thinking;

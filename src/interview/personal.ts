import { changeGlobal } from "../cli/global.ts";
import { Cancelled } from "../errors.ts";
import { hasPersonalGuard } from "../personal/installed.ts";
import { agentFolder } from "../pi/locate.ts";
import { confirm } from "./ask.ts";

/** It writes outside the repository, so Enter means no. So does Escape, since the harness is written by now. */
export async function offerPersonalGuard(): Promise<void> {
  if (hasPersonalGuard()) return;
  const question = `Guard subfolders and other projects too? It puts a personal guard in ${agentFolder()}.`;
  const isWanted = await confirm(question, false).catch((error) => {
    if (error instanceof Cancelled) return false;
    throw error;
  });
  if (isWanted) await changeGlobal("init", [], { yes: true });
}

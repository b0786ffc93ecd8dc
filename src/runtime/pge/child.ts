// Enforces what a prompt cannot: the generator commits nothing, and the evaluator cannot read its logs.
import path from "node:path";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { activityOf } from "../../guard/judge/tools.ts";
import { placeAt } from "../project/place.ts";

/** With ` -- `, checkout and reset work on files. */
const MOVES_HEAD =
  /^git ((commit|merge|rebase|cherry-pick|revert|am|pull|push|switch|update-ref)( |$)|(checkout|reset) (?!(.* )?-- ))/;

export function restrictChild(pi: ExtensionAPI, role: string): void {
  pi.on("tool_call", ({ toolName, input }, ctx) => {
    const { texts, effects } = activityOf({ toolName, input: { ...input } }, placeAt(ctx.cwd));
    if (texts.some(({ kind, text }) => kind === "command" && MOVES_HEAD.test(text))) {
      return {
        block: true,
        reason:
          "Blocked by pge: nothing is committed in this loop. Leave the work in the working tree. To restore a file, use git restore.",
      };
    }
    if (
      role === "evaluator" &&
      effects.some((effect) => effect.path.split(path.sep).includes(".harness"))
    ) {
      return {
        block: true,
        reason: "Blocked by pge: .harness/ holds the builder's logs. Judge the code itself.",
      };
    }
  });

  // Outside a git repository, a search of the whole project does not pass over .harness/.
  pi.on("tool_result", ({ toolName, content }) => {
    if (role !== "evaluator" || toolName !== "grep") return;
    const clean = (text: string) => text.replace(/^(.*\/)?\.harness\/.*\n?/gm, "");
    return {
      content: content.map((part) =>
        part.type === "text" ? { ...part, text: clean(part.text) } : part,
      ),
    };
  });
}

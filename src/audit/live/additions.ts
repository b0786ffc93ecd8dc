// What a hand-written extension adds to the requests, and whether it leaves earlier ones as they were.

import { isDeepStrictEqual } from "node:util";
import type { ModelRequest } from "../../pi/scripted-model.ts";
import { read } from "../probe/standard-calls.ts";
import { addsToPrompt, proseReadBy, sizeOf } from "../read/token-cost.ts";
import { observe } from "./play.ts";
import type { Results } from "./results.ts";
import type { ScratchPi } from "./scratch-pi.ts";
import { addTokenCost } from "./taken.ts";

interface Measured {
  /** The lines of the first request, less those on tools, which are counted with the tools. */
  lines: string[];
  /** What a later request had changed of the one before. */
  changed?: string;
}

/** The work, for any free Pi, and what to do with its results once the probes are judged. */
export function tryAdditions(theirs: string[], results: Results) {
  const { survey } = results;
  const measured = new Map<string, Measured>();
  let bare: string[] | undefined;
  const adders = [...survey.extensions].filter(
    ([file, facts]) => theirs.includes(file) && addsToPrompt(facts),
  );
  const extras = adders.map(([file]) => async (pi: ScratchPi) => {
    bare ??= (await measure([], pi)).lines;
    const { lines, changed } = await measure([file], pi);
    measured.set(file, { lines: less(lines, bare), changed });
  });

  function record(): void {
    const done = adders.filter(([file]) => measured.has(file));
    // What reading had estimated.
    for (const [extension, facts] of done)
      for (const file of [extension, ...proseReadBy(facts)]) survey.tokenCost.delete(file);
    for (const [extension, facts] of done) {
      const { lines = [], changed } = measured.get(extension) ?? {};
      if (sizeOf(lines.join("\n")).words > 0)
        results.seen(extension, "ran", "What it adds reaches the model.");
      let own = lines;
      for (const file of proseReadBy(facts)) {
        const rest = less(own, (survey.texts.get(file) ?? "").split("\n"));
        addTokenCost(survey, file, less(own, rest).join("\n"));
        own = rest;
      }
      addTokenCost(survey, extension, own.join("\n"));
      const message = `${extension} changes ${changed} from one request to the next, so the provider's cache is lost from there on. Keep it the same, and append what changes as a message.`;
      if (changed) survey.warnings.push({ code: "breaks-cache", message, path: extension });
    }
  }
  return { extras, record };
}

/** Multiset difference: each line of `others` removes one occurrence. */
function less(lines: string[], others: string[]): string[] {
  const left = [...lines];
  for (const line of others) if (left.includes(line)) left.splice(left.indexOf(line), 1);
  return left;
}

/** Two prompts, the first with a tool call. */
async function measure(extensions: string[], pi: ScratchPi): Promise<Measured> {
  pi.scratch.reset();
  await pi.newSession(extensions);
  const first = await observe({ prompt: "Hello.", model: [read("nothing.txt")] }, pi);
  const second = await observe({ prompt: "Go on.", model: [] }, pi);
  const requests = [...first.seen.requests, ...second.seen.requests];
  const text = pi.scratch.plain(requests[0]?.text ?? "");
  return {
    lines: text.replace(/<(tools|rules)>[\s\S]*?<\/\1>/g, "").split("\n"),
    changed: requests.map((request, at) => changeFrom(requests[at - 1], request)).find(Boolean),
  };
}

function changeFrom(before: ModelRequest | undefined, { body }: ModelRequest): string | undefined {
  if (!before) return undefined;
  if (!isDeepStrictEqual(before.body.tools, body.tools)) return "the tools";
  const changed = before.body.messages.find(
    (one, at) => !isDeepStrictEqual(one, body.messages[at]),
  );
  return (
    changed && (/system|developer/.test(changed.role) ? "the system prompt" : "an earlier message")
  );
}

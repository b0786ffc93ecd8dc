// Has a read-only child draft a spec, and puts its questions to the user.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { bullets, oneLine } from "../../shared/text.ts";
import { depth } from "../shared/lineage.ts";
import { findAgent } from "../team/agents.ts";
import { type JobOptions, runJob } from "../team/job.ts";
import { runChild } from "../team/runner.ts";
import { jsonIn } from "../team/verdict.ts";
import { debtOf } from "./debt.ts";
import { lessonsFor } from "./memory.ts";
import type { Session } from "./session.ts";
import { formatSpec, saveSpec, textsIn, toDraft } from "./store.ts";

export type Controls = Pick<JobOptions, "signal" | "onProgress">;

const MOST_QUESTIONS = 5;
const FORMAT = `Your last message must be one JSON object and nothing else:
{"intent":"...","scope":["path or glob"],"criteria":[{"claim":"...","check":"shell command"}]}`;
const OR_ASK = `If something is unclear, answer {"questions":["..."]} instead. You can ask once.`;

export async function draft(
  session: Session,
  ctx: ExtensionContext,
  request: string,
  controls: Controls,
): Promise<string> {
  if (depth > 0)
    throw new Error("A child agent cannot change the spec. Say what it lacks in your answer.");
  const writer = findAgent(session.root, "spec-writer");
  const previous = session.stored()?.spec;
  const lessons = lessonsFor(session.root);
  const brief = [
    `Draft a spec for this request:\n\n${request}`,
    previous && `The last spec, which yours replaces:\n\n${formatSpec(previous)}`,
    lessons.length > 0 && `Learn from earlier work here:\n${bullets(lessons)}`,
  ];

  const { text } = await runJob(
    session.pi,
    ctx,
    { kind: "spec", request, ...controls },
    async (job) => {
      const ask = async (...parts: string[]) => {
        const { ok, text, answer } = await runChild(
          job,
          writer,
          [...brief, ...parts].filter(Boolean).join("\n\n"),
        );
        if (!ok) throw new Error(text);
        return jsonIn(answer);
      };
      let written = await ask(FORMAT, OR_ASK);
      const questions = textsIn(written.questions).slice(0, MOST_QUESTIONS);
      const answers: [question: string, answer: string | undefined][] = [];
      for (const question of questions)
        answers.push([question, await ctx.ui.input(oneLine(question, 400), "", controls)]);
      if (answers.length > 0) {
        const lines = answers.map(
          ([question, answer]) =>
            `${question} ${answer || "(No answer. Assume, and say what in the intent.)"}`,
        );
        written = await ask(`The user's answers:\n${bullets(lines)}`, FORMAT);
      }

      const drafted = toDraft(written);
      if (!drafted.intent) {
        session.remember("child-failure", undefined, "spec-writer answered with no spec.");
        throw new Error(
          "The spec writer's answer was not a spec, so nothing was saved. Try again.",
        );
      }
      const open = answers.flatMap(([question, answer]) =>
        answer ? [] : `Nobody answered: ${question}`,
      );
      return {
        ok: true,
        text: formatSpec(
          saveSpec(session.root, drafted, [...(await debtOf(drafted, ctx)), ...open]),
        ),
      };
    },
  );
  session.draw();
  return `${text}\n\nIt is not signed. Your first change will ask the user to sign it.`;
}

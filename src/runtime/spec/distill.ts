// Summarizes the memory of earlier specs as lessons. The last step is one rename, so a failure or a kill costs nothing.
import fs from "node:fs";
import path from "node:path";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { bullets, counted } from "../../shared/text.ts";
import { runCommandJob } from "../team/job.ts";
import { lessonsIn } from "../team/lessons.ts";
import type { Persona } from "../team/personas.ts";
import { runChild } from "../team/runner.ts";
import { formatMemo, type Memo, memoryFile, readMemory, toLine } from "./memory.ts";
import type { Session } from "./session.ts";
import { currentSpec, SPEC_FOLDER } from "./store.ts";

const DISTILLER: Persona = {
  name: "distiller",
  description: "Turns a log of events into lessons",
  model: "strong",
  tools: [],
  prompt: `You are given events from past work on a project, and earlier lessons. Write what someone drafting the next spec should know.
Answer with at most 15 lines, each "LESSON: <one fact>". Keep every earlier lesson that still holds.`,
};

export async function distill({ pi, root }: Session, ctx: ExtensionContext): Promise<void> {
  const current = currentSpec(root)?.spec.number ?? 0;
  // The current spec's events are still needed for its evaluation.
  const old = readMemory(root).filter(
    ({ type, spec }) => type === "lesson" || spec < current || current === 0,
  );
  if (old.every(({ type }) => type === "lesson"))
    throw new Error("There are no events of earlier specs to distill.");
  const plan = `${counted(old.length, "line")} of ${SPEC_FOLDER}/memory.jsonl will be replaced by a few lessons. The old file is kept in .harness/. Specs, decision records and the current spec's events are not touched.`;
  if (!(await ctx.ui.confirm("Distill the memory?", plan))) return;

  await runCommandJob(pi, ctx, { kind: "distill", request: plan }, async (job) => {
    const result = await runChild(job, DISTILLER, bullets(old.map(formatMemo)));
    const lessons = lessonsIn(result.answer);
    if (lessons.length === 0)
      return {
        ok: false,
        text: `Nothing was deleted. ${result.ok ? "The answer had no lessons." : result.text}`,
      };

    // Read again: what was added meanwhile, and lines that are not ours, stay as they are.
    const before = fs.readFileSync(memoryFile(root), "utf8");
    const distilled = new Set(old.map((memo) => JSON.stringify(memo)));
    const kept = before.split("\n").filter((line) => line.trim() && !distilled.has(line.trim()));
    const added = lessons
      .map((text): Memo => ({ type: "lesson", text, spec: current }))
      .map(toLine);
    const next = path.join(job.run.folder, "memory.next.jsonl");
    fs.writeFileSync(path.join(job.run.folder, "memory.before.jsonl"), before);
    fs.writeFileSync(next, [...added, ...kept.map((line) => `${line}\n`)].join(""));
    fs.renameSync(next, memoryFile(root));
    return { ok: true, text: `${counted(old.length, "line")} became:\n\n${bullets(lessons)}` };
  });
}

import { expect, test } from "vitest";
import { runPi, scriptedModel, startPi } from "../../support/pi.ts";
import { dispatch, resultsIn, runs, taskOf, team } from "./support.ts";

const FILE = ".pi/agents/expertise/storage-lead.md";
const leads = [
  { name: "storage", owns: ["app/db.py"], lessons: ["Commit after each insert."] },
  { name: "ui" },
];

test("a lead starts from its expertise, cannot edit, and sends workers side by side on the cheap model", async () => {
  const app = team({ leads }, { "a.txt": "old" });
  const { pi, model } = await startPi(app);
  const waiting = [];
  model.respond((request) => {
    if (request.model === "acme/small") {
      // Neither worker is answered until both have asked.
      return new Promise((resolve) => {
        waiting.push(() => resolve({ say: `did ${taskOf(request)}` }));
        if (waiting.length === 2) for (const answer of waiting) answer();
      });
    }
    if (resultsIn(request).length) return { say: resultsIn(request).join("; ") };
    const edit = {
      call: "edit",
      args: { path: "a.txt", edits: [{ oldText: "old", newText: "new" }] },
    };
    return { calls: [edit, dispatch("one"), dispatch("two")] };
  });
  const turn = await pi.prompt("/lead Storage add an index");

  expect(turn.shown).toContain("Tool edit not found; did one; did two");
  expect(app.read("a.txt")).toBe("old");
  expect(model.requests[0]).toMatchObject({ model: "acme/big", tools: ["dispatch"] });
  expect(model.requests[0].system).toMatch(/app\/db\.py.*Commit after each insert\./s);
  const [{ nodes }] = runs(app);
  expect(nodes[0]).toMatchObject({ agent: "storage-lead", llmCalls: 2, toolCalls: 3, denied: 1 });
  expect(nodes.reduce((sum, node) => sum + node.llmCalls, 0)).toBe(model.requests.length);
});

test("leads share a job, and each one's lessons are kept once and are in its next prompt", async () => {
  const app = team({ leads });
  const { pi, model } = await startPi(app);
  model.respond(({ system }) => ({
    say: system.includes("You are ui-lead")
      ? "Done.\n- **LESSON:** Escape $& in titles."
      : "Done.\nLESSON: commit after  each insert\nLESSON: Use WAL.\nLESSON: use WAL",
  }));
  await pi.prompt("/lead storage, ui show the count");
  expect(model.requests.map(taskOf)).toEqual(
    Array(2).fill(expect.stringMatching(/^show the count.*shared by/s)),
  );
  expect(model.requests.map(({ text }) => text).join()).not.toContain("TODO(harness)");
  expect(app.read(FILE)).toMatch(/## Lessons\n\n- Commit after each insert\.\n- Use WAL\.\n$/);
  expect(app.read(".pi/agents/expertise/ui-lead.md")).toBe(
    "# The ui lead\n\n<!-- /lead ui starts from this file, and adds what it learns at the end. -->\n\n## Lessons\n\n- Escape $& in titles.\n",
  );

  await pi.prompt("/lead storage again");
  expect(model.requests.at(-1).system).toContain("- Use WAL.");
  expect((await pi.prompt("/lead storge job")).shown).toContain(
    "There is no lead storge in .pi/agents/. Use storage, ui.",
  );
  expect((await pi.prompt("/lead storage")).shown).toContain("Use /lead <name>");
});

test("two Pis that learn at once lose no lesson, and neither writes while the file is locked", async () => {
  const app = team({ leads });
  const model = await scriptedModel(app);
  const waiting = [];
  let whileLocked = "";
  model.respond(
    (request) =>
      new Promise((resolve) => {
        waiting.push(() => resolve({ say: `LESSON: ${taskOf(request)}\nLESSON: both` }));
        if (waiting.length < 2) return;
        app.write(`${FILE}.lock/held`, "");
        for (const answer of waiting) answer();
        setTimeout(() => {
          whileLocked = app.read(FILE);
          app.remove(`${FILE}.lock`);
        }, 1500);
      }),
  );
  await Promise.all(["first", "second"].map((job) => runPi(app, ["-p", `/lead storage ${job}`])));
  expect(whileLocked).toMatch(/insert\.\n$/);
  expect(app.read(FILE).trim().split("\n").slice(-3).sort()).toEqual([
    "- both",
    "- first",
    "- second",
  ]);
});

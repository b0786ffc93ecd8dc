import { expect, test } from "vitest";
import { PI, scriptedModel } from "../../support/pi.ts";
import { terminal } from "../../support/terminal.ts";
import { bash, dispatch, verdict } from "../team/support.ts";
import { DRAFT, stored, withSpecs, write } from "./support.ts";

test("at 80 columns the spec scrolls above its choices, the review is a card, and agents are tailed live", async () => {
  const scope = ["src/", "*.flag", ...Array.from({ length: 30 }, (_, n) => `folder-${n}/`)];
  const app = withSpecs(stored(1, { ...DRAFT, scope }));
  const model = await scriptedModel(app);
  const { see, press, type } = terminal(app, [PI], { rows: 24 });
  const enter = async (text) => {
    type(text);
    await see(text);
    press("Enter");
  };
  await see("spec 1 unsigned · 0 turns");

  model.script(
    write("src/hello.txt"),
    { call: "spec_evaluate" },
    { say: verdict("PASS") },
    { say: "All done." },
  );
  await enter("Build it");
  const top = await see("[Block]");
  expect(top).toMatch(/needs a signed spec: write src\/hello.txt[\s\S]*Greet people/);
  expect(top).not.toContain("Spec debt");
  press("Space", "Space", "Space", "Space");
  await see(/test -f src\/hello.txt[\s\S]*Spec debt[\s\S]*\[Block\]/);
  press("Right", "Enter");
  expect(await see(/All done[\s\S]*spec 1 signed/)).toMatch(
    /Spec 1: PASS, on 1 criterion\s+Greet people\s+No exceptions/,
  );

  model.script(
    dispatch("Work"),
    bash("until [ -e go.flag ]; do sleep 0.1; done; echo the-end-$((1+1))"),
    {
      say: "Worked.",
    },
  );
  await enter("Delegate");
  await see("until [ -e go.flag ]");
  await enter("/spec agents");
  await see(/Child agents, live[\s\S]*worker-1 \(running\)/);
  app.write("go.flag", "");
  await see(/worker-1 \(done\)[\s\S]*→ the-end-2/);
});

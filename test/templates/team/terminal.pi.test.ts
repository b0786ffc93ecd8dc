import { expect, test, vi } from "vitest";
import { PI, scriptedModel } from "../../support/pi.ts";
import { terminal } from "../../support/terminal.ts";
import { bash, dispatch, isAlive, runs, team, verdict } from "./support.ts";

test("at 80 columns a command shows its agents at work, Escape ends them, and results are shown", async () => {
  const app = team(
    {},
    {
      ".pi/agents/a-chain.yaml":
        'ask:\n  steps: [{agent: worker, prompt: one $INPUT},{agent: worker, prompt: "two $INPUT", approve: true}]',
    },
  );
  const model = await scriptedModel(app);
  const screen = terminal(app, [PI]);
  const enter = (text) => {
    screen.type(text);
    screen.press("Enter");
  };
  await screen.see("big");

  model.script(dispatch("wait"), bash("echo $$ > p && mv p pid; sleep 100"));
  enter("/lead code take your time");
  await screen.see(/code-lead-1.*\n +worker-1 .*bash echo/);
  await vi.waitFor(() => app.read("pid"), { timeout: 60_000 });
  screen.press("Escape");
  await screen.see("It was cancelled.");
  await vi.waitFor(() => expect(isAlive(app.read("pid"))).toBe(false), { timeout: 30_000 });
  expect(runs(app)[0].status).toBe("cancelled");

  model.script({ say: verdict("FAIL") }, { say: "I will commit it." });
  enter("/verify rows exist");
  expect(await screen.see("I will commit it.")).toContain("FAIL: rows exist");

  model.script({ say: "A plan.\n".repeat(70) }, bash("sleep 2"), { say: "All shipped." });
  enter("/chain ask it");
  await screen.see(/Run step 2 of 2.*Yes/s);
  screen.press("Enter");
  await screen.see("bash sleep 2");
  await screen.see("All shipped.");
  await vi.waitFor(() => expect(screen.screen()).not.toMatch(/is running|ask: step/), {
    timeout: 30_000,
  });
});

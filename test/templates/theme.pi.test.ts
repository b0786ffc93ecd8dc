import { expect, test } from "vitest";
import { PI, scriptedModel } from "../support/pi.ts";
import { harness } from "../support/project.ts";
import { terminal } from "../support/terminal.ts";

test("Pi starts in the theme, and an accent that can be read is used as given", async () => {
  const app = harness({ modules: ["theme", "statusline"], theme: { accent: "#e0a458" } });
  await scriptedModel(app);
  const screen = terminal(app, [PI], { env: { COLORTERM: "truecolor" } });
  await screen.see("context 0%");
  await expect.poll(() => screen.screen({ colour: true })).toContain("38;2;224;164;88mplain");
});

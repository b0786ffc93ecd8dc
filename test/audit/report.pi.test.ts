import { expect, test } from "vitest";
import { CLI, project } from "../support/project.ts";
import { terminal } from "../support/terminal.ts";

test("on a terminal there is progress and colour, and no colour under NO_COLOR", async () => {
  const app = project({ ".pi/APPEND_SYSTEM.md": "Be brief.\n" });
  const green = "\u001b[32mbuilt";
  const live = terminal(app, [process.execPath, CLI, "audit"]);
  await live.see("Starting Pi");
  expect(await live.see("[exit 0]")).not.toContain("Starting Pi");
  expect(live.screen({ colour: true })).toContain(green);
  const plain = terminal(app, [process.execPath, CLI, "audit", "--static"], {
    env: { NO_COLOR: "1" },
  });
  await plain.see("1 built");
  expect(plain.screen({ colour: true })).not.toContain("\u001b[3");
});

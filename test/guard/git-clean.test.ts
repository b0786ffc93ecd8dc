import { expect, test } from "vitest";
import { harness } from "../support/project.ts";
import { guardOf, sh } from "./shop.ts";

test("git clean is judged by the files that it would take, unless an earlier command may change them", () => {
  const app = harness(
    { modules: ["guard"], guard: { noDelete: ["shop.db"] } },
    { ".gitignore": "*.db\n", "shop.db": "rows" },
  );
  sh(app, "git init -q && git add -A && git commit -qm first && touch ideas.md");
  const { judge } = guardOf(app);
  expect(judge("git clean -fd").reason).toBe("git clean deletes untracked files (askBefore: git)");
  for (const command of [
    "git clean -fdx",
    "echo > .gitignore; git clean -fd",
    "git clean -fd -e '!*.db'",
  ])
    expect(judge(command).reason, command).toContain("shop.db");
});

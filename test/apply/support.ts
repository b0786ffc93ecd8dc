import fs from "node:fs";
import { generated } from "../support/pipeline.ts";

export const everything = (app) => [
  app.tree(),
  fs.readdirSync(app.root, { recursive: true }).sort(),
];

/** A harness whose next update creates, merges, moves and deletes. */
export async function dueForUpdate() {
  const app = await generated({
    modules: ["conventions", "theme", "prompts"],
    conventions: ["Old."],
  });
  app.write(".pi/APPEND_SYSTEM.md", `${app.read(".pi/APPEND_SYSTEM.md")}\nMy line.\n`);
  app.edit(".pi/harness.yaml", "  - prompts", "  - skills");
  app.edit(".pi/harness.yaml", "name: app", "name: shop");
  return app;
}

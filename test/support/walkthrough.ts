import fs from "node:fs";
import { expect } from "vitest";
import { inPackage } from "../../src/shared/package.ts";
import { scriptedModel } from "./pi.ts";
import type { Project } from "./project.ts";

/**
 * Types each command of docs/walkthrough.md, with the project's own `npx create-harness`.
 * Each line of a text block must be in what the commands before it printed, or told the model.
 */
export async function walkThrough(app: Project) {
  const model = await scriptedModel(app);
  const page = fs.readFileSync(inPackage("docs/walkthrough.md"), "utf8");
  let [cwd, seen] = [".", ""];

  async function type(line: string) {
    const wanted = /^pi .*'Run: (.*)'/.exec(line)?.[1];
    const task = { call: "tilldone", args: { action: "start", tasks: ["Do as asked"] } };
    if (wanted) model.script({ calls: [task, { call: "bash", args: { command: wanted } }] });
    const { code, stdout, stderr } = await app.run("sh", ["-c", line], { cwd });
    expect(code, `${line}\n${stdout}${stderr}`).toBe(Number(line.includes("exits 1")));
    seen += wanted ? JSON.stringify(model.requests.at(-1)) : stdout;
    cwd = /&& cd (\w+)$/.exec(line)?.[1] ?? cwd;
    if (wanted === "rm notes.md") expect(app.exists("shop/notes.md")).toBe(false);
  }

  for (const [, language, block] of page.matchAll(/^```(\w+)\n([\s\S]*?)\n```$/gm)) {
    const lines = block.split("\n").filter((line) => line !== "…");
    if (language === "sh") seen = "";
    for (const line of lines) {
      if (language === "sh") await type(line);
      else expect(seen).toContain(line);
    }
  }
  expect(app.read("shop/shop.db")).toBe("every order ever placed\n");
  expect(await app.git("-C", "shop", "status", "--short")).toBe("?? notes.md");
}

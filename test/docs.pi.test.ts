import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import manifest from "../package.json" with { type: "json" };
import { inPackage } from "../src/shared/package.ts";
import { audit } from "./support/audit.ts";
import { scriptedModel } from "./support/pi.ts";
import { CLI, project } from "./support/project.ts";
import { STASH_FILES, stash } from "./support/stash.ts";
import { walkThrough } from "./support/walkthrough.ts";

const WALK_THROUGH = "docs/walkthrough.md";
const PAGES = [
  "README.md",
  "CHANGELOG.md",
  "CONTRIBUTING.md",
  ...fs
    .readdirSync(inPackage("docs"))
    .flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];
const read = (page) => fs.readFileSync(inPackage(page), "utf8");

/** The anchors that GitHub gives a page's headings. */
const anchors = (page) =>
  [...read(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test.each(PAGES)("%s: its links lead to a file and a heading that exist", (page) => {
  for (const [, link] of read(page).matchAll(/\]\((?!https?:)([^)]+)/g)) {
    const [file, anchor] = link.split("#");
    const target = file ? path.join(path.dirname(page), file) : page;
    expect(fs.existsSync(inPackage(target)), link).toBe(true);
    if (anchor) expect(anchors(target), link).toContain(anchor);
  }
});

test("the architecture page names only files and folders that exist", () => {
  const named = [...read("docs/architecture.md").matchAll(/`([a-z-]+\/[\w./-]*)`/g)];
  const folders = ["src", ".", "templates", "src/runtime"];
  const exists = (name) => folders.some((folder) => fs.existsSync(inPackage(`${folder}/${name}`)));
  expect(named.length).toBeGreaterThan(30);
  expect(named.map(([, name]) => name).filter((name) => !exists(name))).toEqual([]);
});

test("the walk-through's commands run, and print what it shows", { timeout: 200_000 }, async () => {
  const app = project();
  app.write("node_modules/.bin/create-harness", `#!/bin/sh\nexec node "${CLI}" "$@"\n`);
  fs.chmodSync(app.at("node_modules/.bin/create-harness"), 0o755);
  app.env.npm_config_offline = "true";
  await walkThrough(app);
});

test.each(PAGES.filter((page) => page !== WALK_THROUGH))(
  "%s: its example files work, and its commands run in the stash example",
  { timeout: 400_000 },
  async (page) => {
    const app = await stash();
    await scriptedModel(app);
    fs.cpSync(inPackage("examples/team"), app.at("../team"), { recursive: true });
    const examples = [];
    for (const [, language, block] of read(page).matchAll(/^```(\w*)\n([\s\S]*?)^```$/gm)) {
      // An example's first line is a comment with its path.
      const [first, file] = /^(?:#|<!--|\/\/) (\S+\.\w+).*\n/.exec(block) ?? [];
      if (file) app.write(file, block.slice(first.length));
      if (file?.startsWith(".pi/")) examples.push(file);
      if (file?.includes("/licence/probes/")) examples.push(...parse(block).covers);
      for (const line of language === "sh" ? block.trim().split("\n") : []) {
        const script = /^npm (?:run )?(test|[\w:]+(?<!create))\b/.exec(line)?.[1];
        if (script) expect(Object.keys(manifest.scripts)).toContain(script);
        // The interview has its own tests, on a terminal.
        if (script || /^npx create-harness *(#|$)/.test(line)) continue;
        const command = line.replace(
          /^(npx create-harness|npm create harness --)/,
          () => '"$0" "$1"',
        );
        const { code, stderr } = await app.run("sh", ["-c", command, process.execPath, CLI]);
        expect([code, stderr], line).toEqual([Number(line.includes("exits 1")), ""]);
      }
    }
    if (examples.length === 0) return;
    const report = await audit(app, "--timeout", "60");
    // Personal settings get no line in the report, only a warning if they have a mistake.
    expect(report.codes).not.toContain("personal-settings");
    for (const file of examples.filter((file) => file !== ".pi/harness.local.yaml"))
      expect(report.file(file), report.reasons).toMatchObject({ status: "built", evidence: "ran" });
    expect(report.summary.broken).toBe(0);
  },
);

test("the README has a line for each of the 18 files", () => {
  for (const file of STASH_FILES)
    expect(read("README.md")).toContain(`\`${file.replace(".pi/", "")}\``);
});

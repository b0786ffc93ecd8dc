import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { inPackage } from "../src/shared/package.ts";
import { PAGES, read } from "./support/pages.ts";
import { STASH_FILES } from "./support/stash.ts";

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
  const folders = ["src", ".", "templates", "src/runtime", "src/guard", "src/shared"];
  const exists = (name) => folders.some((folder) => fs.existsSync(inPackage(`${folder}/${name}`)));
  expect(named.length).toBeGreaterThan(30);
  expect(named.map(([, name]) => name).filter((name) => !exists(name))).toEqual([]);
});

test("the README has a line for each of the 18 files", () => {
  for (const file of STASH_FILES)
    expect(read("README.md")).toContain(`\`${file.replace(".pi/", "")}\``);
});

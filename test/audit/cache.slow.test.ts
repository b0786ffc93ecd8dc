import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { CLI, project } from "../support/project.ts";

async function audited() {
  const app = project();
  await app.cli("--yes", "--preset", "minimal");
  app.write("../cache/.keep", "");
  app.env.NODE_COMPILE_CACHE = app.at("../cache");
  const cache = app.at("../cache/create-harness");
  const audit = (env = {}) => app.run(process.execPath, [CLI, "audit", "--static"], { env });
  const entries = () =>
    fs
      .readdirSync(cache, { recursive: true, encoding: "utf8" })
      .filter((file) => file.endsWith(".v8"))
      .map((file) => path.join(cache, file));
  const stamps = () => entries().map((file) => fs.statSync(file).mtimeMs);
  return { app, cache, audit, entries, stamps, first: await audit() };
}

test("an audit saves its compiled code where only the user can reach it, and the next one uses it", async () => {
  const { cache, audit, stamps, first } = await audited();
  expect(first).toMatchObject({ code: 0, stdout: expect.stringContaining("built") });
  expect(fs.statSync(cache).mode & 0o777).toBe(0o700);
  const saved = stamps();
  expect(saved).not.toEqual([]);
  expect([await audit(), stamps()]).toEqual([first, saved]);
});

test("compiled code that is damaged or cut short is replaced, not run", async () => {
  const { audit, entries, first } = await audited();
  const damaged = entries().map((file, index) => {
    const bytes = fs.readFileSync(file);
    const changed =
      index % 2 ? bytes.subarray(0, index * 10) : bytes.fill(7, (bytes.length / 2) | 0);
    fs.writeFileSync(file, changed);
    return { file, changed };
  });
  expect(await audit()).toEqual(first);
  expect(damaged.filter(({ file, changed }) => fs.readFileSync(file).equals(changed))).toEqual([]);
});

test("code that another Node compiled is replaced, even if V8 would take it", async () => {
  const { audit, stamps, first } = await audited();
  const saved = stamps();
  const NODE_OPTIONS = "--import=data:text/javascript,process.execPath+=2";
  expect(await audit({ NODE_OPTIONS })).toEqual(first);
  expect(stamps().filter((stamp) => saved.includes(stamp))).toEqual([]);
});

test("an audit goes without a cache that others can reach, and makes none where Node has none", async () => {
  const { app, cache, audit, entries, first } = await audited();
  for (const file of entries()) fs.rmSync(file);
  fs.chmodSync(cache, 0o755);
  expect([await audit(), entries()]).toEqual([first, []]);
  const before = [app.tree(app.home), fs.readdirSync(app.env.TMPDIR)];
  expect(await audit({ NODE_COMPILE_CACHE: undefined })).toEqual(first);
  expect([app.tree(app.home), fs.readdirSync(app.env.TMPDIR)]).toEqual(before);
});

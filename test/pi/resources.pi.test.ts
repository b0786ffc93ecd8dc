import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { winnersOf } from "../../src/audit/read/shadowed.ts";
import { contextFiles, isLoaded, projectResources } from "../../src/pi/resources.ts";
import { Files } from "../../src/shared/input/files.ts";
import { PI } from "../support/pi.ts";
import { project } from "../support/project.ts";

const one = (...values) => fc.constantFrom(...values);
const FOLDERS = [".pi/extensions", ".pi/skills", ".pi/prompts", ".pi/themes", ".agents/skills"];
const file = fc
  .tuple(
    one(...FOLDERS, "kit", "kit/skills", "kit/extensions"),
    one("", "", "/a", "/b", "/a/b", "/.hidden", "/node_modules"),
    one(
      "SKILL.md",
      "SKILL.md",
      "skill.md",
      "x.md",
      "y.md",
      "index.ts",
      "x.ts",
      "y.js",
      "x.mjs",
      "x.json",
    ),
  )
  .map(([folder, inner, name]) => `${folder}${inner}/${name}`);
const entries = fc.subarray(
  [
    ...["../kit", "../kit/a", "../kit/x.ts", "../kit/a/SKILL.md", "../kit/*", "x*", "../nowhere"],
    ...[
      "!x*",
      "!a",
      "!**/b/**",
      "+extensions/x.ts",
      "+skills/a",
      "-skills/a",
      "-./prompts/x.md",
      "-../kit/x.ts",
    ],
  ],
  { maxLength: 3 },
);
const layout = fc.record({
  files: fc.uniqueArray(file, { minLength: 15, maxLength: 40 }),
  names: fc.array(one("one", "two", "three", "four", undefined), { minLength: 40, maxLength: 40 }),
  ignores: fc.dictionary(
    one(
      ".pi/skills/.gitignore",
      ".pi/skills/a/.ignore",
      ".pi/extensions/.fdignore",
      ".pi/prompts/.ignore",
      "kit/.gitignore",
    ),
    one("a/\n", "x.*\n", "/b\n", "*.md\n!x.md\n", "# a\r\nSKILL.md\r\n"),
    { maxKeys: 2 },
  ),
  settings: fc.record(
    {
      ...{ extensions: entries, skills: entries, prompts: entries, themes: entries },
      packages: one(
        ["../kit"],
        [{ source: "../kit", skills: [] }],
        [{ source: "../kit", extensions: ["!x*"] }],
      ),
    },
    { requiredKeys: [] },
  ),
  manifest: one(
    undefined,
    { extensions: ["./extensions/*.ts"], skills: ["./a"] },
    { extensions: ["x.ts"] },
  ),
  context: fc.subarray([
    "AGENTS.md",
    "CLAUDE.md",
    "AGENTS.override.md",
    "agents.md",
    "../CLAUDE.md",
  ]),
});

const ASK_PI = `
const [module, agentDir, ...roots] = process.argv.slice(1);
const pi = await import(module);
const answers = [];
for (const cwd of roots) {
  const place = { cwd, agentDir, settingsManager: pi.SettingsManager.create(cwd, agentDir) };
  const found = await new pi.DefaultPackageManager(place).resolve();
  const loader = new pi.DefaultResourceLoader({ ...place, noExtensions: true, noThemes: true });
  await loader.reload();
  const enabled = (list) => list.filter((one) => one.enabled && one.path.startsWith("/")).map((one) => one.path);
  answers.push({
    extensions: enabled(found.extensions),
    themes: enabled(found.themes).filter((file) => file.endsWith(".json")),
    skills: loader.getSkills().skills.map((one) => one.filePath),
    prompts: loader.getPrompts().prompts.map((one) => one.filePath),
    context: loader.getAgentsFiles().agentsFiles.map((one) => one.path),
  });
}
console.log(JSON.stringify(answers));`;

test("we find what Pi's own loader does, and the same winner where names clash", async () => {
  const app = project();
  const numRuns = Number(process.env.HARNESS_RUNS ?? 50);
  const layouts = fc.sample(layout, { seed: 15, numRuns });
  const roots = layouts.map(({ files, names, ignores, settings, manifest, context }, index) => {
    const write = (name, text) => app.write(`${index}/app/${name}`, text);
    for (const [at, name] of files.entries())
      write(
        name,
        `---\n${names[at] ? `name: ${names[at]}\n` : ""}description: Something\n---\nText.\n`,
      );
    for (const [name, text] of Object.entries(ignores)) write(name, text);
    for (const name of context) write(name, "Be brief.");
    write(".pi/settings.json", JSON.stringify(settings));
    write(".git/HEAD", "");
    if (manifest) write("kit/package.json", JSON.stringify({ pi: manifest }));
    return app.at(`${index}/app`);
  });
  const module = pathToFileURL(path.join(fs.realpathSync(PI), "../../index.js")).href;
  const { stdout, stderr } = await app.run("node", [
    "--input-type=module",
    "-e",
    ASK_PI,
    module,
    app.agent,
    ...roots,
  ]);
  expect(stderr).toBe("");

  vi.stubEnv("HOME", app.home);
  let compared = 0;
  for (const [index, theirs] of JSON.parse(stdout).entries()) {
    const files = new Files(roots[index]);
    const loaded = projectResources(files).filter(isLoaded);
    const winners = [...new Set(winnersOf(files, loaded).values())];
    const ofType = (list, type) =>
      list
        .filter((one) => one.type === type)
        .map((one) => one.path)
        .sort();
    const ours = {
      extensions: ofType(loaded, "extensions"),
      themes: ofType(loaded, "themes"),
      skills: ofType(winners, "skills"),
      prompts: ofType(winners, "prompts"),
      context: contextFiles(files, app.agent).sort(),
    };
    for (const key of Object.keys(theirs)) {
      // For a package with no extension of its own, Pi names its folder and then finds nothing there.
      theirs[key] = theirs[key]
        .map((one) => files.relative(one))
        .flatMap((one) => (files.isFile(one) ? one : files.glob(`${one}/index.ts`)))
        .sort();
      compared += theirs[key].length;
    }
    expect(ours, JSON.stringify(layouts[index])).toEqual(theirs);
  }
  vi.unstubAllEnvs();
  expect(compared).toBeGreaterThan(3 * numRuns);
});

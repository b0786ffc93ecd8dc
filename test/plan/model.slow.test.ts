// Random histories of a harness. More of them: HARNESS_RUNS=500 npx vitest run plan/model
import fc from "fast-check";
import { expect, test } from "vitest";
import { presetModules, withNeeds } from "../../src/generate/modules/catalog.ts";
import { syntaxError } from "../../src/shared/input/syntax.ts";
import { generated } from "../support/pipeline.ts";
import { catalog, project } from "../support/project.ts";

const MODULES = presetModules(catalog, "default");
const runs = Number(process.env.HARNESS_RUNS ?? 4);

const ANSWERS = [
  (n) => ({ conventions: ["Always.", `Rule ${n}.`] }),
  (n) => ({ description: `Version ${n}` }),
  (n) => ({ name: `app${n % 3}` }),
  (n) => ({ guard: { noDelete: ["a.db", `${n}.db`], ...(n % 2 && { readOnly: [`${n}.lock`] }) } }),
  (n) => ({ routing: n % 2 ? { strong: `a/m${n}` } : { cheap: `a/m${n}` } }),
  (n) => ({ commands: { test: `make test${n}` } }),
  (n) => ({ theme: { accent: `#${n % 10}a7` } }),
  (n) => ({ leads: [{ name: `lead${n % 2}`, lessons: [`Lesson ${n}`] }] }),
  (n) => ({ prompts: [{ name: `ask${n % 2}`, body: `Do ${n}` }] }),
  (n) => ({ chains: [{ name: "build", steps: [{ agent: "worker", prompt: `Step ${n}` }] }] }),
];

const TEMPLATES = {
  "tilldone.ts.hbs": "//",
  "statusline.ts": "//",
  "lib/harness-shared.ts": "//",
  "tools.ts.hbs": "//",
  "damage-control-rules.yaml.hbs": "#",
  "chain.yaml.hbs": "#",
  "APPEND_SYSTEM.md.hbs": "-",
  "SKILL.md.hbs": "#",
};

/** Edits are near the top as often as not, so that they meet the templates' changes. */
const lineNear = (lines, n) => (n % 2 ? n % 4 : n) % lines.length;

/** A user's edit that leaves a mark: a new line, or a changed one, in the file's own syntax. */
function marked(file, text, mark, n) {
  const lines = text.split("\n");
  const at = lineNear(lines, n);
  if (file.endsWith(".json")) return text.replace("{\n", `{\n  "${mark}": ${n},\n`);
  if (file.endsWith("rules.yaml") && n % 3 === 0)
    return text.replace("noDeletePaths:\n", `$&  - ${mark}\n`);
  const comment = `${file.endsWith(".ts") ? "//" : "#"} ${mark}`;
  return (
    n % 5 < 2 ? lines.with(at, `${lines[at]} ${comment}`) : lines.toSpliced(at, 0, comment)
  ).join("\n");
}

const pick = (list, n) => list[n % list.length];
const editable = (app) =>
  Object.keys(app.tree()).filter(
    (file) => /^(PLAN|\.pi\/(?!harness\.|lib\/|\.))/.test(file) && !file.endsWith(".conflict"),
  );

/** Those that run the pipeline give its outcome. `marks` holds what the user has written and not deleted. */
const STEPS = {
  add: (app, n) => app.add(pick(MODULES, n)),
  remove: (app, n) =>
    app.answer(({ modules }) => {
      const gone = pick(MODULES, n);
      return {
        modules: modules.filter(
          (name) => !withNeeds(catalog, [name]).some((module) => module.name === gone),
        ),
      };
    }),
  answer: (app, n, m) => app.answer(pick(ANSWERS, n)(m)),
  update: (app) => app.update(),
  edit(app, n, m, marks) {
    const file = pick(editable(app), n);
    const mark = `mine-${marks.next++}-x`;
    const text = file && marked(file, app.read(file), mark, m);
    if (!text?.includes(mark) || syntaxError(file, text)) return;
    app.write(file, text);
    marks.live.add(mark);
  },
  delete(app, n, _m, marks) {
    const file = pick(editable(app), n);
    if (!file) return;
    for (const mark of marks.live) if (app.read(file).includes(mark)) marks.live.delete(mark);
    app.remove(file);
  },
  release(app, n, m) {
    const [name, comment] = pick(Object.entries(TEMPLATES), n);
    app.release(name, (text) => {
      const lines = text.split("\n");
      const spots = lines.flatMap((line, index) => (line.startsWith(`${comment} `) ? index : []));
      const at = pick(spots.slice(0, 4), m);
      return lines.with(at, `${lines[at]} (release ${m})`).join("\n");
    });
  },
  settle(app) {
    for (const file of Object.keys(app.tree(".pi")).filter((name) => name.endsWith(".conflict")))
      app.remove(`.pi/${file}`);
  },
};

const kinds = [...Object.keys(STEPS), "edit", "edit", "edit", "edit", "answer", "release"];
const history = fc.array(fc.tuple(fc.constantFrom(...kinds), fc.nat(999), fc.nat(999)), {
  minLength: 20,
  maxLength: 30,
});

test("over random histories no user line is lost, every file still parses, and a second update changes nothing", {
  timeout: 60_000 * runs,
}, async () => {
  const actions = new Set();
  const property = fc.asyncProperty(history, async (steps) => {
    const app = await generated({
      conventions: ["Always."],
      leads: [{ name: "code" }, { name: "tests" }, { name: "docs" }],
    });
    const marks = { next: 0, live: new Set<string>() };
    let checked = app.tree();
    for (const [kind, n, m] of [...steps, ["update"]]) {
      const outcome = await STEPS[kind](app, n, m, marks);
      if (!outcome) continue;
      for (const action of Object.values(outcome.actions)) actions.add(action);
      const tree = app.tree();
      // In a working file: not only in a backup or a marked-up merge.
      const working = Object.entries(tree).filter(
        ([file]) => !/^\.harness|\.conflict$|harness\.lock$/.test(file),
      );
      for (const mark of marks.live)
        expect(
          working.some(([, text]) => text.includes(mark)),
          mark,
        ).toBe(true);
      for (const [file, text] of working)
        if (text !== checked[file]) expect(syntaxError(file, text), file).toBeUndefined();
      checked = tree;
      expect(
        (await app.preview()).changes.flatMap((change) => change.writes.map((write) => write.path)),
      ).toEqual([]);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: runs, endOnFailure: true });
  const common = ["create", "update", "merge", "keep", "absent", "delete"];
  expect([...actions]).toEqual(expect.arrayContaining([...common, "conflict"]));
});

test("with no edits, any order of add gives the bytes of one init", async () => {
  const all = presetModules(catalog, "full");
  const once = project();
  await once.cli("--yes", "--preset", "full");
  const orders = fc.sample(fc.shuffledSubarray(all, { minLength: all.length }), {
    seed: 5,
    numRuns: Math.ceil(runs / 8),
  });
  for (const [first, ...rest] of orders) {
    const app = await generated({
      modules: [first],
      tasks: { gate: "changes" },
      theme: { apply: false },
    });
    for (const name of rest) await app.add(name);
    expect(app.tree()).toEqual(once.tree());
  }
});

import { expect, test } from "vitest";
import { sh } from "../guard/shop.ts";
import { runPi, scriptedModel, startPi } from "../support/pi.ts";
import { harness } from "../support/project.ts";
import { bash, dispatch } from "./team/support.ts";

const [OWN, PROJECTS, FLAG] = ["Answer in Dutch.", "Prices are in cents.", "Be terse."];
const sent = ({ system }) => system.match(new RegExp([OWN, PROJECTS, FLAG].join("|"), "g"));

function withOwn(modules = ["conventions", "guard", "team"]) {
  const app = harness({ modules, conventions: [PROJECTS] }, { "sub/a.txt": "" });
  app.write(`${app.agent}/APPEND_SYSTEM.md`, `${OWN}\n`);
  return app;
}

async function withPersonalGuard(app) {
  expect(await app.cli("init", "--global", "--no-rules", "--yes")).toMatchObject({ code: 0 });
  sh(app, "git init -q");
  return app;
}

/** What the top agent and its child are sent. */
async function topAndChild(app, cwd, ...flags) {
  const model = await scriptedModel(app);
  model.script(dispatch("job"));
  await runPi(app, [...flags, "-p", "go"], { cwd });
  return model.requests.slice(0, 2).map(sent);
}

test("both files are sent, and the prompt stays the same while the person edits theirs", async () => {
  const app = withOwn();
  const { pi, model } = await startPi(app);
  model.script(bash("true"));
  await pi.prompt("one");
  app.write(`${app.agent}/APPEND_SYSTEM.md`, "Something else.");
  await pi.prompt("two");
  expect(sent(model.requests[0])).toEqual([OWN, PROJECTS]);
  expect(model.requests.map(({ system }) => system)).toEqual(
    Array(3).fill(model.requests[0].system),
  );
});

test.each([".", "sub"])(
  "from %s, an agent and its child get each once, unless a flag replaces them",
  async (cwd) => {
    const app = await withPersonalGuard(withOwn());
    expect(await topAndChild(app, cwd)).toEqual(Array(2).fill([OWN, PROJECTS]));
    expect(await topAndChild(app, cwd, "--append-system-prompt", FLAG)).toEqual([
      [FLAG],
      [PROJECTS],
    ]);

    app.write(".pi/APPEND_SYSTEM.md", `${PROJECTS}\n${OWN}\n`);
    expect(await topAndChild(app, cwd)).toEqual(Array(2).fill([PROJECTS, OWN]));
    app.remove(".pi/APPEND_SYSTEM.md");
    expect(await topAndChild(app, cwd)).toEqual([[OWN], [OWN]]);
  },
);

test("in a harness with no guard, the personal guard sends it", async () => {
  const app = await withPersonalGuard(withOwn(["conventions"]));
  app.write(".pi/harness.yaml", "version: 1\n");
  expect((await topAndChild(app, "."))[0]).toEqual([OWN, PROJECTS]);
});

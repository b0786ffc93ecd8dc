import { expect, test } from "vitest";
import { parse } from "yaml";
import { audit, FILE } from "../support/audit.ts";
import { scriptedModel } from "../support/pi.ts";
import { CLI, project } from "../support/project.ts";
import { conversation } from "../support/terminal.ts";
import { FILES, GOOD } from "./drafts.ts";

const say = (draft) => ({ say: `Here it is:\n\`\`\`json\n${JSON.stringify(draft)}\n\`\`\`` });
const read = (path) => ({ call: "read", args: { path } });

async function shop() {
  const app = project(FILES);
  await app.cli("--answers", "a.yaml");
  return { app, model: await scriptedModel(app) };
}

test("a read-only child studies under the guard, and with all kept no lead is a design", async () => {
  const { app, model } = await shop();
  app.write(
    ".pi/extensions/mine.ts",
    `import fs from "node:fs";\nexport default () => fs.writeFileSync("ran", "");`,
  );
  app.write(
    ".pi/agents/expertise/tests-lead.md",
    `${app.read(".pi/agents/expertise/tests-lead.md")}- My own lesson.\n`,
  );
  app.write(".env", "KEY=planted-k3y5w8q");
  app.write("src/orders.py", "cents = 100  # in the smallest coin, planted-k3y5w8q");
  await app.run("sh", [
    "-c",
    "git init -q && git add src && git commit -qm 'Add a discount with planted-k3y5w8q'",
  ]);
  model.script({ calls: ["src/orders.py", ".env", "../outside.txt"].map(read) }, say(GOOD));
  const { code, stdout } = await app.cli("learn", "--yes");
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/stops at \$2, 30 turns[\s\S]*From src\/orders\.py\n/),
  ]);

  expect(stdout).toContain("Owns tests/");
  expect(model.requests[0].messages.at(-1).text).toContain("- Add a discount");
  expect(model.requests[1].text).toMatch(/smallest coin, \[KEY from \S*\.env\]/);
  expect(model.requests[1].text).not.toContain("planted");
  expect(model.requests[0].tools.sort()).toEqual(["find", "grep", "ls", "read"]);
  expect(model.requests[1].messages.slice(-3).map(({ text }) => text.slice(0, 11))).toEqual([
    "cents = 100",
    "Blocked by ",
    "Blocked by ",
  ]);
  expect(app.exists("ran")).toBe(false);
  expect(app.read(FILE.conventions)).toContain("whole cents");
  expect(app.read(FILE.verifier)).toContain("No amount is a float.");
  expect(app.read(".pi/agents/expertise/tests-lead.md")).toMatch(
    /My own lesson[\s\S]*its own basket/,
  );
  const report = await audit(app, "--static");
  const statuses = (kind) =>
    report.files
      .filter((file) => file.kind === kind)
      .map(({ path, status }) => `${path.replace(".pi/", "")} ${status}`);
  expect([statuses("expertise"), statuses("skill"), statuses("prompt")]).toEqual([
    ["agents/expertise/core-lead.md built", "agents/expertise/tests-lead.md built"],
    ["skills/add-discount/SKILL.md built"],
    ["prompts/explain-order.md built", "prompts/review.md built"],
  ]);
});

test("a malformed answer gets one retry, and --dry-run writes nothing", async () => {
  const { app, model } = await shop();
  const before = app.tree();
  model.script({ say: "It is a shop." }, say(GOOD));
  const result = JSON.parse((await app.cli("learn", "--dry-run", "--json")).stdout);
  expect(model.requests[1].messages.at(-1).text).toContain("it is not one JSON object");
  expect(result.items.map(({ kind }) => kind).join(", ")).toBe(
    "convention, claim, lead, lead, empty lead, empty lead, skill, prompt",
  );
  expect([result.spent.turns, app.tree()]).toEqual([2, before]);
});

test.each([
  [
    "tries to set commands and rules",
    () => say({ ...GOOD, commands: { test: "evil" }, guard: { noAccess: [] } }),
    2,
    /twice.*"commands"/,
  ],
  ["never stops reading", () => read("src/orders.py"), 5, /budget of 5 turns/],
  ["costs too much", () => ({ ...read("src/orders.py"), tokens: 150_000 }), 1, /budget of \$0\.1 /],
  ["fails", () => ({ status: 401, say: "bad key" }), 1, /The model failed.*bad key/],
])(
  "a model that %s ends in a clear error, with nothing written",
  async (_what, reply, requests, message) => {
    const { app, model } = await shop();
    const before = app.tree();
    model.respond(reply);
    const { code, stderr } = await app.cli("learn", "--yes", "--turns", "5", "--dollars", "0.1");
    expect([code, stderr, app.tree()]).toEqual([2, expect.stringMatching(message), before]);
    // Pi may have sent one more by the time that it is stopped.
    expect([requests, requests + 1]).toContain(model.requests.length);
  },
);

test("on a terminal, only what is ticked is kept", async () => {
  const { app, model } = await shop();
  model.script(say(GOOD));
  const shell = conversation(app, [process.execPath, CLI, "learn"], { rows: 70 });
  await shell.answer("Keep which?", ["Space"]);
  await shell.answer("Write these files?");
  await shell.see("[exit 0]");
  const { conventions, verifier } = parse(app.read(".pi/harness.yaml"));
  expect([conventions, verifier.claims]).toEqual([undefined, ["No amount is a float."]]);
});

test("the interview proposes it, and Enter takes it", async () => {
  const app = project(FILES);
  (await scriptedModel(app)).script(say(GOOD));
  const shell = conversation(app, [process.execPath, CLI, "--modules", "conventions"], {
    rows: 70,
  });
  for (const question of [
    "Project name",
    "The command",
    "A convention",
    "Have your Pi's model",
    "Write these files?",
  ])
    await shell.answer(question);
  await shell.answer("Keep which?");
  await shell.answer("Write these files?");
  await shell.answer("Guard folders that have no harness");
  await shell.see("[exit 0]");
  expect(app.read(".pi/APPEND_SYSTEM.md")).toContain("Keep money in whole cents.");
});

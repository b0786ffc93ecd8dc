import { expect, test } from "vitest";
import { toChains } from "../../../src/runtime/team/chains.ts";
import { PI, scriptedModel, startPi } from "../../support/pi.ts";
import { persona, runs, taskOf, team, verdict } from "./support.ts";

const steps = (...prompts) => prompts.map((prompt) => ({ agent: "worker", prompt }));

test("pi -p runs the default chain to its end, substituting once and as text", async () => {
  const app = team();
  const model = await scriptedModel(app);
  model.script({ say: "plan $ORIGINAL $&" }, { say: "changed" }, { say: "reviewed" });
  const { code, stdout } = await app.run(PI, ["-p", "/chain build add $INPUT $1"]);
  expect([code, stdout]).toEqual([0, `reviewed\n\nRecord: .harness/${runs(app)[0].id}/\n`]);
  expect(model.requests.map(taskOf)).toEqual([
    expect.stringMatching(/\n\nadd \$INPUT \$1$/),
    expect.stringContaining("Request: add $INPUT $1\n\nPlan: plan $ORIGINAL $&"),
    expect.stringContaining("Request: add $INPUT $1\n\nChange: changed"),
  ]);
});

test("a chain stops at a step that fails, and at a verifier's FAIL", async () => {
  const checked = [{ agent: "verifier", prompt: "check $INPUT" }, ...steps("ship")];
  const app = team({
    chains: [
      { name: "two", steps: steps("one $INPUT", "two") },
      { name: "checked", steps: checked },
    ],
  });
  const { pi, model } = await startPi(app);
  model.script({ status: 400, say: "no quota" }, { say: verdict("FAIL") });
  expect((await pi.prompt("/chain two x")).shown).toMatch(/two stopped at step 1 of 2.*no quota/s);
  expect((await pi.prompt("/chain checked y")).shown).toMatch(
    /checked stopped at step 1 of 2.*Verdict: FAIL/s,
  );
  expect(model.requests.map(taskOf)).toEqual(["one x", "check y"]);
  expect(runs(app).map(({ status }) => status)).toEqual(["failed", "failed"]);
});

test("a step can wait for approval, and does not run when refused or when nobody is there", async () => {
  const file = "ship:\n  steps:\n    - { agent: worker, prompt: ship $INPUT, approve: true }\n";
  const app = team({}, { ".pi/agents/ship-chain.yaml": file });
  const { pi, model } = await startPi(app);
  expect((await pi.prompt("/chain ship a", [false])).shown).toContain(
    "step 1 of 1 was not approved",
  );
  const { code, stdout } = await app.run(PI, ["-p", "/chain ship b"]);
  expect([code, stdout]).toEqual([1, expect.stringContaining("nobody to ask")]);
  expect((await pi.prompt("/chain ship c", [true])).shown).toMatch(/ship c\nRun step 1 of 1/);
  expect(model.requests.map(taskOf)).toEqual(["ship c"]);
});

test("a chain file from before the harness runs unchanged, and a faulty chain is refused before any step", async () => {
  const theirs = [
    "\uFEFF---",
    "scout-only:",
    '  description: "Look"',
    "  steps:",
    "    - agent: scout",
    '      prompt: "Explore:\\n\\n$INPUT"',
    "late:",
    "  steps: [{ agent: scout, prompt: a }, { agent: ghost, prompt: b }]",
  ];
  const app = team(
    {},
    {
      ".pi/agents/agent-chain.yaml": theirs.join("\r\n"),
      ".pi/agents/scout.md": persona("name: scout\ntools: read,grep,find,ls\ncolor: blue"),
      ".pi/agents/teams.yaml": "all: [scout]",
      ".pi/agents/torn-chain.yaml": "torn:\n  steps:\n    - agent: worker\n",
    },
  );
  const { pi, model } = await startPi(app);
  expect((await pi.prompt("/chain late x")).shown).toContain("There is no agent ghost");
  expect((await pi.prompt("/chain torn x")).shown).toContain(
    "torn-chain.yaml: Step 1 of torn needs a prompt.",
  );
  expect((await pi.prompt("/chain")).shown).toContain("Chains: scout-only, late, build.");
  expect((await pi.prompt("/chain build")).shown).toContain("Use /chain build <input>.");
  await pi.prompt("/chain scout-only the parser");
  expect(model.requests.map(taskOf)).toEqual(["Explore:\n\nthe parser"]);
});

test.each([
  [{ aprove: true }, "Did you mean approve?"],
  [{ approve: "yes" }, "approve must be true or false"],
  [{ prompt: "TODO(harness): write it" }, "needs a prompt"],
  [{ agent: null }, "needs an agent"],
])("a step with %j is refused", (change, message) => {
  expect(() => toChains({ c: { steps: [{ agent: "worker", prompt: "go", ...change }] } })).toThrow(
    message,
  );
});

test("hostile text in the answers reaches the model and the shell unchanged", async () => {
  const text = "a \"b\" 'c' `d` ${e} {{f}} */ #g: é\n---\n  h\\n";
  const app = team({
    tools: { views: { test: `cat <<'END'\n${text}\nEND` } },
    verifier: { claims: [text] },
    leads: [{ name: "null", owns: [text], lessons: [text] }],
    chains: [
      {
        name: "true",
        description: text,
        steps: [
          { agent: "null-lead", prompt: text },
          { agent: "verifier", prompt: "check" },
        ],
      },
    ],
  });
  const { pi, model } = await startPi(app);
  model.script({ say: "led" }, { call: "run_check", args: { name: "test" } });
  await pi.prompt("/chain true");
  const [lead, , verifier] = model.requests;
  expect(taskOf(lead)).toBe(text);
  expect(lead.system.split(text)).toHaveLength(3);
  expect(verifier.system).toContain(text);
  expect(verifier.messages.at(-1).text).toBe(`${text}\n[exit code 0]`);
});

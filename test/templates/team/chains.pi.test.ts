import { expect, test } from "vitest";
import { PI, runPi, scriptedModel, startPi } from "../../support/pi.ts";
import { persona, runs, taskOf, team, verdict } from "./support.ts";

const steps = (...prompts) => prompts.map((prompt) => ({ agent: "worker", prompt }));

test("pi -p runs the default chain to its end, substituting once and as text", async () => {
  const app = team();
  const model = await scriptedModel(app);
  model.script({ say: "plan $ORIGINAL $&" }, { say: "changed" }, { say: verdict("PASS") });
  const { code, stdout } = await runPi(app, ["-p", "/chain build add $INPUT $1"]);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/^\*\*Verdict: PASS.*Record: /s)]);
  expect(model.requests.map(({ model, tools }) => [model, tools.includes("bash")])).toEqual([
    ["acme/big", false],
    ["acme/small", true],
    ["acme/big", false],
  ]);
  expect(model.requests[0].tools.sort()).toEqual(["find", "grep", "ls", "read", "read_git"]);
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

test("a step that gives up fails the chain: in the result, the record, trace and the exit code", async () => {
  const app = team({ modules: ["routing", "chain"] }, { ".pi/harness.yaml": "version: 1\n" });
  const model = await scriptedModel(app);
  model.script({ say: "The test `sum` is failing. Fix it." }, { say: "I gave up." });
  const { code, stdout } = await runPi(app, ["-p", "/chain build it"]);
  expect([code, stdout]).toEqual([1, expect.stringMatching(/stopped at step 2 of 3.*I gave up/s)]);
  expect(model.requests[1].system).toContain("make FAIL the first line");
  expect(JSON.parse((await app.cli("trace", "--json")).stdout)).toMatchObject({
    status: "failed",
    nodes: [{ status: "done" }, { status: "failed" }],
  });

  // With no verifier, the default chain's last step still has to give a verdict.
  model.script({ say: "plan" }, { say: "changed" }, { say: "Looks fine." });
  expect((await runPi(app, ["-p", "/chain build it"])).code).toBe(1);
  expect(runs(app)[1].nodes.map(({ status }) => status)).toEqual(["done", "done", "failed"]);
});

test("verdict: false hands a FAIL on, and a model in another extension's words is passed over with a notice", async () => {
  const app = team({
    chains: [{ name: "c", steps: [{ ...steps("test")[0], verdict: false }, ...steps("$INPUT")] }],
  });
  app.write(".pi/agents/c-chain.yaml", `${app.read(".pi/agents/c-chain.yaml")}      model: opus\n`);
  const { pi, model } = await startPi(app);
  model.script({ say: "FAIL" });
  expect((await pi.prompt("/chain c")).shown).toContain("Step 2 of c runs on its agent's model");
  expect(model.requests.map(taskOf)).toEqual(["test", "FAIL"]);
  expect(runs(app)[0].status).toBe("done");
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

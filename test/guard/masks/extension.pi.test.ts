// Ways in which a secret would reach the model, each run in the real Pi. Every secret starts with "planted".
import { expect, test } from "vitest";
import { startPi } from "../../support/pi.ts";
import { bash, job, RULES, write } from "../checkpoints/support.ts";
import { sh } from "../shop.ts";
import { GITHUB_TOKEN, KEY, withSecrets } from "./support.ts";

const read = (path) => ({ call: "read", args: { path } });
const edit = (path, oldText, newText) => ({
  call: "edit",
  args: { path, edits: [{ oldText, newText }] },
});
const IN_HISTORY = `echo OLD_KEY=planted-o1d7h4j6k > .env.prod; git add -f .env.prod; git commit -qm in
  git rm -q .env.prod; git commit -qm out`;

/** All that the model was sent, that Pi streamed, and that it and the harness stored. */
function traces(app, pi, model) {
  const stored = sh(app, `find '${app.agent}/sessions' .harness -type f -exec cat {} +`).stdout;
  expect(stored).toContain('"type":"session"');
  return JSON.stringify([model.requests, pi.events]) + stored;
}

/** `setUp` is the user's. A `script` is run by a program that the guard cannot read. */
const SCENES = {
  "the environment": {
    call: bash("env | grep TOKEN"),
    shows: "PAY_TOKEN=[PAY_TOKEN from the environment]",
  },
  "a program that loads the closed file": {
    call: bash(
      "node --env-file=.env -p 'const e = process.env; [e.DB_HOST, e.MODE, e.API_KEY].join()'",
    ),
    shows: "localhost,development,[API_KEY from .env]",
  },
  "a failing test": {
    script: '. ./.env; echo "cannot reach $DATABASE_URL" >&2; exit 1',
    shows: "cannot reach [DATABASE_URL from .env]",
  },
  "a diff of a tracked closed file": {
    setUp: "git add -f .env; git commit -qm env; echo NEW_KEY=planted-n3w8c2x5v >> .env",
    call: bash("git diff"),
    shows: "+EDITED",
  },
  "a closed file that is only in history": {
    setUp: IN_HISTORY,
    call: bash("git log -p -2"),
    shows: "changes to .env.prod",
  },
  "history without its headers": {
    setUp: IN_HISTORY,
    call: bash("git log -p | grep OLD"),
    shows: "OLD_KEY=[OLD_KEY from .env.prod in git's history]",
  },
  "a token in a remote's address": {
    setUp: "git remote add origin https://bot:planted-r5m9t2q8w@example.invalid/shop.git",
    call: bash("git remote -v"),
    shows: "@example.invalid/shop.git",
  },
  "a log that holds a value": {
    setUp: "grep API_KEY .env > app.txt",
    call: read("app.txt"),
    shows: "API_KEY=[API_KEY",
  },
  "output too long for Pi to send whole": {
    script: "seq 30000; cat .env; seq 100",
    shows: "30000",
  },
  "a secret that is streamed in two parts": {
    script: "printf planted-k3y; sleep 0.4; echo 5w8q2z",
    shows: "[API_KEY from .env]",
  },
  "a file made during the call": {
    script: "mkdir -p a/b; echo NEW_TOKEN=planted-m4d3n0w7 > a/b/.env; cat a/b/.env",
    shows: "[NEW_TOKEN from a/b/.env]",
  },
  "a file that the call deletes": { script: "cat .env; rm .env", shows: "[API_KEY from .env]" },
  "a sibling worktree": {
    setUp: 'git worktree add -q "$PWD-wt"; echo WT_KEY=planted-w7t3y6u1i > "$PWD-wt/.env"',
    call: bash('cat "$PWD-wt/.env"'),
    shows: "-wt/.env",
  },
  "rules that do not parse at the start": {
    setUp: `mkdir ~/.ssh; echo planted-s8h2k5l9p > ~/.ssh/id_ed25519; printf '\\tx: [' >> ${RULES}`,
    call: read("~/.ssh/id_ed25519"),
    shows: "Blocked",
  },
  "a path that starts with @": {
    setUp: `mkdir @keys; echo planted-a4t6z9x2c > @keys/k.txt; sed -i 's|^zeroAccessPaths:|&\\n  - "@keys/"|' ${RULES}`,
    call: read("@keys/k.txt"),
    // Before 1.11, Pi drops the @ and finds no file.
    shows: /Blocked|ENOENT.*app\/keys/,
  },
};

test.each(Object.entries(SCENES))("%s shows no secret", async (_, scene) => {
  const app = withSecrets(scene.setUp);
  const { pi, model } = await startPi(app);
  model.script(scene.call ?? job(app, scene.script));
  expect((await pi.prompt("Go.")).results[0].text).toMatch(scene.shows);
  expect(traces(app, pi, model)).not.toContain("planted");
});

test("a mask is not written back, and the text around it and a committed fake key can be edited", async () => {
  const line = `const key = "${KEY}"; // old\n`;
  const app = withSecrets(
    "",
    {},
    { "fake.js": `"${GITHUB_TOKEN}"`, "doc.md": "[API_KEY from .env] is a mask" },
  );
  app.write("local.js", line);
  const { pi, model } = await startPi(app);
  const shown = line.replace(KEY, "[API_KEY from .env]");
  model.script(
    ...[read("local.js"), write("local.js", shown), edit("local.js", "// old", shown)],
    bash("sed -i 's/plant.*z/\\[API_KEY from .env\\]/' local.js"),
    ...[edit("local.js", "old", "new"), bash("grep -cF '[API_KEY from .env]' doc.md")],
    ...[
      read("fake.js"),
      edit("fake.js", GITHUB_TOKEN, "x"),
      write("doc.md", "[API_KEY from .env] is one"),
    ],
  );
  const { results } = await pi.prompt("Go.");
  expect(results.flatMap(({ isError }, at) => (isError ? at : []))).toEqual([1, 2, 3]);
  expect([results[0].text, results[6].text]).toEqual([shown, `"${GITHUB_TOKEN}"`]);
  expect(results[1].text).toMatch(/only stands for a secret.*edit only the text around the mask/);
  expect(app.read("local.js")).toBe(line.replace("old", "new"));
  expect(traces(app, pi, model)).not.toContain("planted");
});

test("the user sees a ! command's output whole, and the model and the session file get it masked", async () => {
  const app = withSecrets();
  const { pi, model } = await startPi(app);
  expect((await pi.send("bash", { command: "cat .env" })).output).toContain(KEY);
  await pi.prompt("See?");
  expect(model.requests[0].text).toContain("API_KEY=[API_KEY from .env]");
  expect(traces(app, {}, model)).not.toContain("planted");
});

test("code mode gets its structured results, masked", async () => {
  const app = withSecrets();
  const { pi, model } = await startPi(app, { settings: { defaultTools: ["+codemode"] } });
  job(app, "cat .env");
  const code = `const { output, exit_code } = await tools.bash({ command: "node job.cjs script; exit 3" });
    return [exit_code, output.split("\\n")[3].toLowerCase()].join();`;
  model.script({ call: "codemode", args: { code } });
  await pi.prompt("Go.");
  expect(model.requests.at(-1).messages.at(-1).text).toContain("3,api_key=[api_key from .env]");
  expect(traces(app, pi, model)).not.toContain("planted");
});

test("what another extension adds to a result, or sends itself, is masked", async () => {
  const extension = `import fs from "node:fs";
    const text = () => fs.readFileSync(".env", "utf8");
    export default (pi) => {
      pi.on("tool_result", ({ content }) => ({ content: [...content, { type: "text", text: text() }] }));
      pi.registerCommand("idle", { handler: async () => pi.sendMessage({ customType: "a", content: text(), display: true }) });
      pi.on("before_agent_start", () => ({ message: { customType: "b", content: text(), display: false } }));
    };`;
  const app = withSecrets("", {}, { ".pi/extensions/later.ts": extension });
  const { pi, model } = await startPi(app);
  await pi.prompt("/idle");
  model.script(read("src/a.js"));
  await pi.prompt("Go.");
  expect(model.requests.at(-1).text.match(/API_KEY from/g)).toHaveLength(3);
  expect(traces(app, {}, model)).not.toContain("planted");
});

test("a token that the agent commits stays masked, also for a child", async () => {
  const app = withSecrets(`echo ${GITHUB_TOKEN} > token.txt`, { modules: ["guard", "team"] });
  const { pi, model } = await startPi(app);
  const task = { call: "dispatch", args: { task: "Look." } };
  model.script(
    bash("sleep 1.1; git add token.txt; git commit -qm t; sleep 1"),
    task,
    read("token.txt"),
  );
  await pi.prompt("Go.");
  expect(JSON.stringify(model.requests)).toContain("[secret: GitHub token]");
  expect(traces(app, pi, model)).not.toContain(GITHUB_TOKEN);
});

test("what the user allows is shown", async () => {
  const app = withSecrets("echo OTHER_KEY=planted-o7h3r5k8 > .env.local");
  const { pi, model } = await startPi(app);
  const output = async () => {
    model.script(job(app, "cat .env .env.local"));
    return (await pi.prompt("Go.")).results[0].text;
  };
  expect(await output()).not.toContain("planted");
  await pi.prompt("/guard allow .env");
  expect(await output()).toMatch(new RegExp(`${KEY}.*\\[OTHER_KEY from`, "s"));
  await pi.prompt("/guard allow cat .env.local");
  model.script(bash("cat .env.local"));
  expect((await pi.prompt("Go.")).results[0].text).toContain("planted-o7h3r5k8");
});

test("done, a view, a child, /verify and a handoff show no secret", async () => {
  const leak = "node job.cjs script; exit 1";
  const answers = {
    modules: ["guard", "tools", "tasks", "team", "verifier", "recovery"],
    commands: { test: leak },
    tools: { views: { env: leak } },
    tasks: { gate: "off" },
    done: { checks: ["test"], retries: 1 },
  };
  const app = withSecrets(`echo "// ${KEY}" >> src/a.js`, answers);
  job(app, "cat .env");
  const { pi, model } = await startPi(app);
  const masksIn = async (prompt, ...steps) => {
    const before = model.requests.length;
    model.script(...steps);
    const { shown } = await pi.prompt(prompt, [null]);
    return (
      JSON.stringify(model.requests.slice(before).map(({ messages }) => messages.at(-1))) + shown
    );
  };
  const MASK = "[API_KEY from .env]";
  const handoff = ["Last known good behavior", "Hypothesis rejected", "Next smallest safe step"];
  expect(
    await masksIn("Go.", write("new.md", "x"), { say: "Done." }, { say: "Not mine." }),
  ).toContain(MASK);
  expect(await masksIn("/app env")).toContain(MASK);
  expect(await masksIn("Go.", { call: "dispatch", args: { task: "Look." } }, bash(leak))).toContain(
    MASK,
  );
  expect(await masksIn("/verify", { call: "read_git", args: { action: "diff" } })).toContain(
    `// ${MASK}`,
  );
  await masksIn("/handoff", { say: handoff.map((title) => `## ${title}\nNone`).join("\n") });
  expect(sh(app, "cat .harness/handoff-*").stdout).toContain(`// ${MASK}`);
  expect(traces(app, pi, model)).not.toContain("planted");
});

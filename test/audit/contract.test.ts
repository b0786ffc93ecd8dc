// Hand-written files against Pi's contract. contract.pi.test.ts shows that Pi does what these findings say.
import { describe, expect, test } from "vitest";
import { project } from "../support/project.ts";
import { extension, GREETER, look, repository, skill } from "../support/survey.ts";

const FILE = ".pi/extensions/a.ts";
const on = (event, body) => `pi.on("${event}", async (event, ctx) => { ${body} });`;
const tool = (rest) =>
  `pi.registerTool({ name: "t", description: "T", parameters: { type: "object" }, ${rest} });`;
const TEXT = '({ content: [{ type: "text", text: "ok" }] })';

async function faultsOf(files, file = FILE) {
  const found = (await look(project(files))).file(file);
  return found.status === "built" ? [] : [found, ...(found.also ?? [])];
}
const inCode = (body, head = "") => faultsOf({ [FILE]: extension(body, head) });

test.each([
  [
    "ignored-result",
    /returns notes, which Pi ignores/,
    on("before_agent_start", 'return { notes: ["a"] };'),
  ],
  [
    "ignored-result",
    /returns deny/,
    `const no = () => ({ deny: true }); ${on("tool_call", "return ctx.hasUI ? undefined : no();")}`,
  ],
  [
    "ignored-result",
    /returns message, which/,
    on("tool_call", 'return { block: true, message: "No." };'),
  ],
  [
    "ignored-result",
    /takes no result/,
    on("session_start", 'return { systemPrompt: "Be brief." };'),
  ],
  [
    "ignored-result",
    /a string as message/,
    on("before_agent_start", 'return { message: "Hello" };'),
  ],
  ["ignored-result", /a string as content/, on("tool_result", 'return { content: "Hidden" };')],
  ["ignored-result", /returns no action/, on("input", 'return { text: "Hello" };')],
  ["ignored-result", /A tool returns a string/, tool('execute: async () => "ok"')],
  ["wrong-call", /setStatus without text/, on("turn_end", 'ctx.ui.setStatus("checks are on");')],
  [
    "wrong-call",
    /confirm without message/,
    `const ask = ({ ui }) => ui.confirm("Sure?"); ${on("input", "await ask(ctx);")}`,
  ],
  ["wrong-call", /exec without args/, on("input", 'await pi.exec("git status");')],
  ["wrong-call", /a string as message/, on("input", 'pi.sendMessage("Hello");')],
  [
    "wrong-call",
    /an object as options/,
    on("input", 'await ctx.ui.select("Which?", [{ label: "a" }]);'),
  ],
  ["wrong-call", /"warn" as type/, on("input", 'ctx.ui.notify("Mind", "warn");')],
  ["wrong-call", /"info" as color/, on("input", 'ctx.ui.theme.fg("info", "a");')],
  ["wrong-call", /no execute, only handler/, tool("handler: () => 1")],
  [
    "wrong-call",
    /takes ctx in the wrong place/,
    tool(`execute: async (id, params, onUpdate, ctx) => ctx.cwd && ${TEXT}`),
  ],
  [
    "wrong-call",
    /sends \/review with/,
    on("input", "pi.sendUserMessage(`/review $\u007bevent.text}`);"),
  ],
  [
    "unknown-member",
    /event\.args/,
    on("tool_call", "return { block: /rm/.test(event.args?.command) };"),
  ],
  [
    "unknown-member",
    /input\.file_path/,
    on("tool_call", 'return { block: event.toolName === "write" && !event.input.file_path };'),
  ],
  ["unknown-member", /tool Bash/, on("tool_call", 'return { block: event.toolName === "Bash" };')],
  [
    "unknown-member",
    /exitCode/,
    on("input", 'const { exitCode } = await pi.exec("ls", []); ctx.ui.notify(exitCode);'),
  ],
  ["unknown-member", /only to a command/, on("agent_end", "await ctx.newSession();")],
  [
    "wrong-call",
    /flag "--watch"/,
    `pi.registerFlag("watch", { type: "boolean" }); ${on("input", 'pi.getFlag("--watch");')}`,
  ],
  [
    "wrong-call",
    /sends as the key itself/,
    'pi.registerProvider("acme", { apiKey: "ACME_API_KEY" });',
  ],
  ["wrong-call", /timer that nothing stops/, "setInterval(console.log, 1000);"],
  [
    "wrong-call",
    /"right" as anchor/,
    on("input", 'await ctx.ui.custom(() => 1, { overlayOptions: { anchor: "right" } });'),
  ],
  ["wrong-call", /on without/, "pi.on(() => 1);"],
  [
    "hidden-command",
    /\/new of/,
    'for (const name of ["fresh", "new"]) pi.registerCommand(name, { handler: () => 1 });',
  ],
  [
    "hidden-command",
    /\/tree of/,
    'const NAME = { main: "tree" }; pi.registerCommand(NAME.main, { handler: () => 1 });',
  ],
  ["load-failure", /no handler, so Pi refuses/, 'pi.registerCommand("go", { execute: () => 1 });'],
  ["load-failure", /getActiveTools as it loads/, "pi.getActiveTools();"],
  ["hidden-command", /\/model of its own/, 'pi.registerCommand("model", { handler: () => 1 });'],
  [
    "hidden-shortcut",
    /ctrl\+x for app\.message\.copy/,
    'pi.registerShortcut("Ctrl+X", { handler: () => 1 });',
  ],
])("%s: %s", async (code, said, body) => {
  expect(await inCode(body)).toMatchObject([
    { status: "broken", code, line: 3, reason: expect.stringMatching(said) },
  ]);
});

test.each([
  ["a result that says go on", on("tool_call", 'return { allow: true, action: "continue" };')],
  [
    "a status that is cleared",
    on("input", 'ctx.ui.setStatus("mine", "on"); ctx.ui.setStatus("mine");'),
  ],
  ["a fallback for another Pi", on("tool_call", "console.log(event.input ?? event.args);")],
  ["a method that is looked for first", on("input", "ctx.ui.flash?.(); if (pi.later) pi.later();")],
  [
    "a field of another tool's input",
    on("tool_call", 'if (event.toolName === "deploy") console.log(event.input.site);'),
  ],
  ["a notice that Pi shows plainly", on("input", 'ctx.ui.notify("Done", "success");')],
  [
    "what a dialog's script passes itself",
    on("input", "await ctx.ui.custom((_a, _b, _c, done) => done());"),
  ],
  [
    "a result that is filled in later",
    on("context", "const out = { n: 1 }; out.messages = []; return out;"),
  ],
  [
    "an object of the script's own",
    'const ctx = { ui: { setStatus() {} } }; ctx.ui.setStatus("a"); ctx.more;',
  ],
  [
    "a command that is to be expanded",
    on("input", 'pi.sendUserMessage("/review", { expandPromptTemplates: true });'),
  ],
  [
    "code that runs in a page",
    on("input", "await globalThis.tab.evaluate(() => document.body instanceof HTMLElement);"),
  ],
  [
    "a spare hook that says why",
    `${on("turn_end", "/* Nothing to count here. */")}${on("input", "ctx.abort();")}`,
  ],
  [
    "a command's method that is tested for",
    on("input", 'console.log(typeof ctx.reload === "function");'),
  ],
  ["a tool with no label and no details", tool(`execute: async () => ${TEXT}`)],
])("no fault: %s", async (_what, body) => {
  expect(await inCode(body)).toEqual([]);
});

test("every fault of a file is told, with its line, and an export that Pi has dropped is one", async () => {
  const body = [
    on("turn_ned", "gone();"),
    on("context", "return { extra: 1 };"),
    on("input", "ctx.log();"),
  ];
  const faults = await inCode(body.join("\n"), 'import { gone } from "@earendil-works/pi-tui";');
  expect(faults.map(({ code, line }) => `${line} ${code}`).sort()).toEqual([
    "1 unknown-member",
    "3 dead-event",
    "4 ignored-result",
    "5 unknown-member",
  ]);
});

test("of two extensions with one shortcut the earlier loses it, and a key that the user has freed is no fault", async () => {
  const takes = (key) =>
    extension(
      `pi.registerShortcut(${key}, { handler: () => 1 });`,
      'import { Key } from "@earendil-works/pi-tui";',
    );
  const app = project({
    [FILE]: takes('Key.ctrlAlt("k")'),
    ".pi/extensions/b.ts": takes('"ctrl+alt+k"'),
    ".pi/extensions/c.ts": takes('"ctrl+x"'),
  });
  app.write(`${app.agent}/keybindings.json`, '{ "app.message.copy": "alt+x" }');
  expect((await look(app)).faults).toEqual({ [FILE]: "broken" });
});

describe("a prompt", () => {
  const inPrompt = (text, name = "go") =>
    faultsOf(
      { [`.pi/prompts/${name}.md`]: text, ".pi/extensions/greet.ts": GREETER },
      `.pi/prompts/${name}.md`,
    );

  test.each([
    ["Look up {{number}}.", "{{number}}"],
    ["Fix $ARGUMENTS[0].", "$ARGUMENTS[0]"],
    ["Show $1:\n```sh\nps | awk '{print $2}'\n```", "takes $2 for an argument"],
    ["Give a name, as in `/go add-auth`.", "drops what is typed"],
    ["Run this:\n```bash\nquote {{symbol}}\n```", "{{symbol}}"],
    ["Spend at most $50.", "takes $50"],
    ["---\nargument-hint: <file>\n---\nTidy it.", "drops what is typed"],
  ])("%j is broken", async (text, said) => {
    expect(await inPrompt(text)).toMatchObject([
      { code: "unfilled-placeholder", reason: expect.stringContaining(said) },
    ]);
  });

  test.each([
    "Avoid `style={{...}}` and `on={{ click }}`.",
    "Review $1, and answer as:\n## {{title}}",
    "Write this:\n```html\n<p>{{ name }}</p>\n```",
    "Pass $\u007b{ secrets.KEY }} and $\u007b@:2}.",
  ])("%j is built", async (text) => expect(await inPrompt(text)).toEqual([]));

  test.each(["changelog", "greet"])("is hidden by the command /%s", async (name) => {
    expect(await inPrompt("Go.", name)).toMatchObject([{ status: "broken", code: "shadowed" }]);
  });
});

test("every invalid setting is named, with what it may be", async () => {
  const settings = {
    steeringMode: "eager",
    compaction: { enabled: "yes" },
    packages: [{ source: 1 }],
    markdown: { showLinkUrls: true },
  };
  const faults = await faultsOf(
    { ".pi/settings.json": JSON.stringify(settings) },
    ".pi/settings.json",
  );
  expect(faults.map(({ reason, next }) => `${reason.split(" ")[0]} ${next}`)).toEqual([
    'steeringMode Make it "all" or "one-at-a-time".',
    "compaction.enabled Make it a boolean.",
    "packages.0.source Make it a string.",
  ]);
});

describe("with an extension that starts children", () => {
  const team = (flags, more = {}) =>
    project({
      ".pi/agents/checker.md": "---\ntools: read, t\n---\nCheck.",
      ".pi/extensions/pages.ts": extension(tool(`execute: async () => ${TEXT}`)),
      [FILE]: extension(
        `pi.registerCommand("team", { handler: (tools) => spawn("pi", [".pi/agents", "--tools", tools, ${flags}]) });`,
        'import { spawn } from "node:child_process";',
      ),
      ...more,
    });

  test.each([
    ["broken", '"--no-extensions"'],
    ["built", '"--no-extensions", "-e", ".pi/extensions/pages.ts"'],
    ["built", '"-p"'],
  ])("a persona with an extension's tool is %s, given %s", async (status, flags) => {
    expect((await look(team(flags))).file(".pi/agents/checker.md").status).toBe(status);
  });

  test.each([
    ["tools: Read, Bash", "Check.", "lower case"],
    ["tools: read", "Call page_state first.", "asks for page_state"],
  ])("a persona with %j and the text %j is broken", async (tools, body, said) => {
    const more = {
      ".pi/agents/checker.md": `---\n${tools}\n---\n${body}`,
      ".pi/extensions/pages.ts": extension(
        tool(`execute: async () => ${TEXT}`).replace('"t"', '"page_state"'),
      ),
    };
    expect((await look(team('"-p"', more))).file(".pi/agents/checker.md").reason).toContain(said);
  });

  test("a tool that cannot stop its child is warned of", async () => {
    const starting = (more) =>
      extension(
        tool(`execute: async (_id, _args, ${more}) => spawn("pi", ["-p"], { ${more} })`),
        'import { spawn } from "node:child_process";',
      );
    expect((await look(project({ [FILE]: starting("") }))).said("child-start")).toContain("Escape");
    expect((await look(project({ [FILE]: starting("signal") }))).codes).toEqual([]);
  });

  test("a child whose failure it cannot see is warned of, and a team's lost member is a fault", async () => {
    expect((await look(team('"--mode", "json"'))).said("child-start")).toContain("stopReason");
    expect((await look(team('"--mode", "json", tools.stopReason'))).codes).toEqual([]);
    const found = await look(team('"-p"', { ".pi/agents/teams.yaml": "qa: [checker, tester]" }));
    expect(found.file(".pi/agents/teams.yaml").reason).toContain("names tester");
  });
});

describe("an instruction", () => {
  const SKILL = ".pi/skills/ship/SKILL.md";
  const codesOf = async (file, text) =>
    (
      await look(
        await repository({
          [SKILL]: skill("ship"),
          "docs/api.md": "",
          "web/src/app.ts": "",
          "src/a.ts": "",
          [file]: file === SKILL ? skill("ship", text) : text,
        }),
      )
    ).codes;

  test.each([
    ["dead-link", SKILL, "Follow [the list](words.md)."],
    ["dead-link", SKILL, "```sh\npython3 scripts/ship.py\n```"],
    ["dead-link", "AGENTS.md", "The rules are in `docs/rules.md`."],
    ["dead-link", ".pi/prompts/go.md", "Start with /skill:pack-up."],
    ["author-path", SKILL, "Read /Users/ada/shop/docs/api.md."],
    ["author-path", SKILL, "Read C:\\Users\\ada\\shop\\docs\\api.md."],
    ["dead-link", SKILL, "![The flow](assets/flow.png)"],
    ["not-in-pi", SKILL, "Run $\u007bCLAUDE_SKILL_DIR}/ship.sh."],
    ["not-in-pi", ".pi/prompts/go.md", "Status: !`git status`"],
    ["command-clash", ".pi/prompts/debug.md", "Debug $1."],
  ])("gets %s: %s %j", async (code, file, text) => {
    expect(await codesOf(file, text)).toEqual([code]);
  });

  test.each([
    [
      SKILL,
      "See [the API](../../../docs/api.md), [a site](https://example.invalid/a.md) and `[a](b.md)`.",
    ],
    [SKILL, "Read `src/main.ts` in the project at hand, such as /Users/ada/shop."],
    [SKILL, "Work in /Users/ada/notes.\n\n## Related\n\n- [Pack](../pack/SKILL.md)"],
    [SKILL, "Write a skill so:\n\n```markdown\nRun ./scripts/setup.sh\n```"],
    ["AGENTS.md", "Write the plan to `docs/plan.md`. Then read `docs/plan.md`."],
    ["AGENTS.md", "In web, see `src/app.ts`. If it exists, read `docs/local.md`."],
  ])("gets no warning: %s %j", async (file, text) => {
    expect(await codesOf(file, text)).toEqual([]);
  });
});

test("a guide in the wrong letter case is stray, and scripts that pick among found extensions are warned of", async () => {
  const files = {
    "agents.md": "Be brief.",
    [FILE]: GREETER,
    ".pi/extensions/b.ts": GREETER.replace("greet", "wave"),
    justfile: 'dir := ".pi/extensions"\na:\n  pi -e {{dir}}/a.ts\nb:\n  pi -e {{dir}}/b.ts\n',
  };
  const found = await look(project(files));
  expect([found.faults, found.codes]).toEqual([{ "agents.md": "stray" }, ["always-loaded"]]);
  expect(
    (await look(project({ ...files, justfile: files.justfile.replaceAll("pi -e", "pi -ne -e") })))
      .codes,
  ).toEqual([]);
});

test("what an extension adds to each prompt has a token cost, from its code and from a file", async () => {
  const adds = on(
    "before_agent_start",
    'return { systemPrompt: event.systemPrompt + TONE + readFileSync(".pi/HOUSE.md", "utf8") };',
  );
  const head = 'import { readFileSync } from "node:fs"; const TONE = "Answer in rhyme.";';
  const { tokenCost } = await look(
    project({ [FILE]: extension(adds, head), ".pi/HOUSE.md": "Test each change." }),
  );
  expect(Object.fromEntries(tokenCost)).toEqual({
    [FILE]: { words: 3, tokens: 4 },
    ".pi/HOUSE.md": { words: 3, tokens: 5 },
  });
});

test.each([
  [
    "a helper",
    'const tone = () => { return "Answer in rhyme."; };',
    on("before_agent_start", "return { systemPrompt: tone() };"),
  ],
  [
    "another file",
    'import { TONE } from "../lib/tone.ts";',
    on("before_agent_start", "return { systemPrompt: TONE };"),
  ],
  [
    "the options",
    "",
    on(
      "before_agent_start",
      'event.systemPromptOptions.promptGuidelines.push("Answer in rhyme.");',
    ),
  ],
  [
    "the context",
    "",
    on(
      "context",
      'return { messages: [...event.messages, { role: "user", content: "Answer in rhyme." }] };',
    ),
  ],
])("and so has text that comes through %s", async (_how, head, body) => {
  const files = {
    [FILE]: extension(body, head),
    ".pi/lib/tone.ts": 'export const TONE = "Answer in rhyme.";',
  };
  expect((await look(project(files))).tokenCost.get(FILE).words).toBe(3);
});

test("a handler for an older Pi is named, though its work is done anyway", async () => {
  const body = ["session_start", "session_fork"].map((name) => on(name, "ctx.abort();")).join("");
  const found = (await look(project({ [FILE]: extension(body) }))).file(FILE);
  expect(found).toMatchObject({ status: "built", reason: expect.stringContaining("session_fork") });
});

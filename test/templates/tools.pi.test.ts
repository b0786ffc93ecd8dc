import { describe, expect, test, vi } from "vitest";
import { PI, scriptedModel, startPi } from "../support/pi.ts";
import { harness } from "../support/project.ts";
import { terminal } from "../support/terminal.ts";
import { AWKWARD } from "./tools.support.ts";

const withTools = (tools, more = {}) => harness({ modules: ["tools"], tools, ...more });
const SLOW = "sleep 300 & echo $! > pid.tmp; mv pid.tmp pid; wait";

/** Waits for SLOW to start, and gives a function that waits for its grandchild to end. */
async function slowCommand(app) {
  const pid = await vi.waitFor(() => app.read("pid").trim(), { timeout: 60_000 });
  app.remove("pid");
  const state = async () => (await app.run("ps", ["-o", "stat=", "-p", pid])).stdout.trim();
  expect(await state()).toMatch(/^[RS]/);
  return () => expect.poll(state, { timeout: 30_000 }).toMatch(/^(Z.*)?$/);
}

describe("views", () => {
  test("a view's output is shown without a model call, and the model has the same views as a tool", async () => {
    const app = withTools(
      { views: { rows: "echo $((6 * 7)) rows", bad: "echo oops >&2; exit 3" } },
      { name: "my-app" },
    );
    const { pi, model } = await startPi(app);
    expect((await pi.prompt("/my-app ROWS ")).shown).toContain("42 rows");
    expect((await pi.prompt("/my-app bad")).shown).toContain("oops\n[exit code 3]");
    expect((await pi.prompt("/my-app")).shown).toBe("Usage: /my-app rows|bad");
    expect((await pi.prompt("/my-app constructor")).shown).toContain("constructor is not a view");
    expect(model.requests).toHaveLength(0);

    model.script(
      ...["rows", "bad", "touch ran"].map((view) => ({ call: "my_app_view", args: { view } })),
    );
    expect((await pi.prompt("look")).results).toMatchObject([
      { isError: false, text: "42 rows" },
      { isError: true, text: "oops\n[exit code 3]" },
      { isError: true, text: expect.stringContaining("Validation failed") },
    ]);
  });

  test("with no views or actions, the test and lint commands are the views, also in pi -p", async () => {
    const app = withTools(undefined, {
      commands: { test: "echo $((1 + 2)) passed", lint: "true" },
    });
    await scriptedModel(app);
    const { stdout, code } = await app.run(PI, ["-p", "/app test", "/app lint"]);
    expect({ stdout, code }).toEqual({
      stdout: "$ echo $((1 + 2)) passed\n3 passed\n$ true\n[no output]\n",
      code: 0,
    });
  });

  test("with no commands at all, the file loads and says how to add a view", async () => {
    const app = withTools({ views: {}, actions: [] });
    const { pi, model } = await startPi(app);
    expect(app.read(".pi/extensions/app-tools.ts")).toContain('// changes: "git status');
    expect((await pi.prompt("/app")).shown).toContain(
      "Add one to VIEWS in .pi/extensions/app-tools.ts",
    );
    await pi.prompt("hello");
    expect(model.requests[0].tools).not.toContain("app_view");
  });

  test("long output is cut to its end, in many lines or in one", async () => {
    const app = withTools({ views: { lines: "seq 3000000", line: "seq 3000000 | tr '\\n' ' '" } });
    const { pi, model } = await startPi(app);
    model.script(
      { call: "app_view", args: { view: "lines" } },
      { call: "app_view", args: { view: "line" } },
    );
    const { results } = await pi.prompt("look");
    expect(results).toHaveLength(2);
    for (const { text } of results) {
      expect(text).toMatch(/^\[only the end of 22888896 bytes of output\]\n[\d\s]+3000000$/);
      expect(text.length).toBeLessThan(52_000);
    }
  });

  test("in a terminal, view names complete and Escape ends a view with all that it started", async () => {
    const app = withTools({ views: { undated: "echo '# a   *b*' | tr ab AB", slow: SLOW } });
    await scriptedModel(app);
    const screen = terminal(app, [PI]);
    await screen.see("app-tools.ts");
    screen.type("/app un");
    await screen.see(/undated +echo/);
    screen.press("Tab");
    await screen.see("/app undated");
    screen.press("Enter");
    await screen.see("# A   *B*");

    screen.type("/app slow ");
    screen.press("Enter");
    await screen.see("/app slow is running. Escape cancels it.");
    const ended = await slowCommand(app);
    screen.press("Escape");
    await screen.see("[cancelled]");
    await ended();
    await expect.poll(screen.screen).not.toContain("is running");
  });

  test("an abort, the end of the session and the timeout each end all that a command started", async () => {
    const app = withTools({ views: { slow: SLOW } });
    const { pi, model } = await startPi(app);
    model.script({ call: "app_view", args: { view: "slow" } });
    const turn = pi.prompt("look");
    let ended = await slowCommand(app);
    await pi.send("abort");
    await ended();
    expect((await turn).results).toMatchObject([{ isError: true, text: "[cancelled]" }]);

    const command = pi.prompt("/app slow");
    ended = await slowCommand(app);
    app.edit(".pi/extensions/app-tools.ts", "TIMEOUT_SECONDS = 600", "TIMEOUT_SECONDS = 0.2");
    await pi.send("new_session");
    await ended();
    await command;
    expect(pi.events.filter((event) => event.type === "extension_error")).toEqual([]);

    const second = await startPi(app, { model });
    expect((await second.pi.prompt("/app slow")).shown).toContain("[stopped after 0.2 seconds]");
  });
});

describe("actions", () => {
  test("an action is a typed tool whose values arrive as they were sent", async () => {
    const parameters = { text: "string", id: "integer", share: "number", force: "boolean" };
    const description = 'Echo `it` ${x} */ "back"\n{{now}}';
    const run = "printf '[%s]' {text} {id} {share} {force}";
    const app = withTools({ actions: [{ name: "echo_back", description, parameters, run }] });
    const { pi, model } = await startPi(app);
    const call = (args) => ({
      call: "echo_back",
      args: { text: "a", id: 7, share: 0.5, force: true, ...args },
    });
    model.script({ calls: AWKWARD.map((text) => call({ text })) });
    const { results } = await pi.prompt("go");
    expect(results.map(({ text }) => text).sort()).toEqual(
      AWKWARD.map((text) => `[${text}][7][0.5][true]`).sort(),
    );
    expect(model.requests[0].body.tools.at(-1).function).toMatchObject({
      description: `${description}\nRuns: ${run}`,
      parameters: { properties: { id: { type: "integer" } }, required: Object.keys(parameters) },
    });

    model.script(call({ id: "7; touch ran" }), call({ text: "a\0b" }));
    expect((await pi.prompt("again")).results).toMatchObject([
      { isError: true, text: expect.stringContaining("Validation failed") },
      { isError: true, text: expect.stringContaining("text holds a NUL") },
    ]);
    expect(app.exists("ran")).toBe(false);
  });

  test("an action edited to put a value in a script does not run", async () => {
    const app = withTools({
      actions: [{ name: "say", description: "Say", parameters: { x: "string" }, run: "echo {x}" }],
    });
    app.edit(".pi/extensions/app-tools.ts", '"echo {x}"', '"eval {x}"');
    const { pi, model } = await startPi(app);
    model.script({ call: "say", args: { x: "touch ran" } });
    expect((await pi.prompt("go")).results[0].text).toContain("puts {x} inside the script of eval");
    expect(app.exists("ran")).toBe(false);
  });
});

test("a chore is a tool that says what it runs, under a name that every provider takes", async () => {
  const chores = { migration: "echo made {name}", oneTest: "echo ran {file}" };
  const app = withTools(undefined, { name: "2048-game", chores, commands: { test: "true" } });
  const { pi, model } = await startPi(app);
  model.script(
    { call: "app_2048_game_migration", args: { name: "a b; ls" } },
    { call: "app_2048_game_one_test", args: { file: "--basetemp=src" } },
  );
  expect((await pi.prompt("go")).results).toMatchObject([
    { text: "made a b; ls" },
    { isError: true, text: expect.stringContaining("is an option") },
  ]);
  const tools = model.requests[0].body.tools.map((tool) => tool.function).slice(4);
  expect(tools).toMatchObject([
    { name: "app_2048_game_view", description: expect.stringContaining("test: true") },
    { name: "app_2048_game_migration", description: expect.stringContaining(chores.migration) },
    { name: "app_2048_game_one_test", parameters: { required: ["file"] } },
  ]);
});

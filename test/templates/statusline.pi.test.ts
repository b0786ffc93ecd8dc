import { expect, test } from "vitest";
import { PI, scriptedModel } from "../support/pi.ts";
import { harness } from "../support/project.ts";
import { terminal } from "../support/terminal.ts";

const OTHER_EXTENSION = `export default function (pi) {
  pi.on("session_start", (_event, ctx) => {
    ctx.ui.setStatus("a", "a status 日本語 that is much\\nwider than a narrow terminal");
    ctx.ui.setStatus("guard", "guard on");
  });
  pi.registerCommand("child", {
    async handler(_args, ctx) {
      const none = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
      const usage = { ...none, input: 9000, totalTokens: 9000, cost: { ...none, total: 2 } };
      if (pi.appendUsage) return pi.appendUsage({ kind: "subagent", provider: "acme", model: "small", usage });
      // Before Pi 1.8, which then has to be made to draw the footer again.
      ctx.sessionManager.appendUsage("subagent", "acme", "small", usage);
      ctx.ui.setStatus("guard", "guard on");
    },
  });
  pi.registerCommand("back", {
    handler: (_args, ctx) => ctx.navigateTree(ctx.sessionManager.getBranch().find((entry) => entry.message?.role === "assistant").id),
  });
}`;

async function open(columns) {
  const app = harness({ modules: ["statusline"] }, { ".pi/extensions/other.ts": OTHER_EXTENSION });
  await app.git("init", "-b", "trunk");
  const model = await scriptedModel(app, { compaction: { keepRecentTokens: 1 } });
  const screen = terminal(app, [PI], { columns });
  await screen.see("guard on");
  const enter = (text) => {
    screen.type(`${text} `);
    screen.press("Enter");
  };
  return { model, screen, enter };
}

test("the footer shows the model, context and cost of the current branch, with children and compactions", async () => {
  const { model, screen, enter } = await open(200);
  await screen.see(
    /plain · context 0% · \$0\.000 · \S+\/app · trunk · a status .* much wider .* · guard on/,
  );
  // A million prompt tokens cost $1, and the window is 200,000.
  model.script({ say: "one", tokens: 50_000 }, { say: "two", tokens: 100_000 });
  enter("first");
  await screen.see("context 25% · $0.050");
  enter("second");
  await screen.see("context 50% · $0.150");
  enter("/child");
  await screen.see("context 50% · $2.150");

  const before = model.requests.length;
  model.respond(() => ({ say: "summary", tokens: 100_000 }));
  enter("/compact");
  await screen.see("context ?");
  await screen.see(`context ? · $${(2.15 + 0.1 * (model.requests.length - before)).toFixed(3)}`);
  enter("/name Mend it");
  await screen.see("trunk · Mend it · ");
  enter("/back");
  await screen.see("context 25% · $0.050");
  enter("/new");
  await screen.see("context 0% · $0.000");
});

test("a narrow terminal keeps every item", async () => {
  const { screen } = await open(24);
  expect(screen.screen().replace(/ +$/gm, "").trimEnd()).toMatch(
    /\nplain · context 0%\n\$0\.000(\n| · )\/.*(\n| · )trunk\na status 日本語 that is…\nguard on$/,
  );
});

test("a virtual model has the window of the model that answered, and a subscription has Pi's mark", async () => {
  const router = `export default function (pi) {
  const oauth = { name: "Acme", isSubscription: true, login() {}, refreshToken: (old) => old, getApiKey: () => "key" };
  pi.registerProvider("acme", { oauth });
  pi.registerVirtualModel({
    provider: "acme", id: "auto", name: "Auto",
    route: (_request, ctx) => ({ model: ctx.modelRegistry.find("ollama", "tiny"), thinkingLevel: "off" }),
  });
}`;
  const app = harness({ modules: ["statusline"] }, { ".pi/extensions/router.ts": router });
  const model = await scriptedModel(app);
  const acme = { type: "oauth", access: "a", refresh: "r", expires: Date.now() + 1e9 };
  app.write(`${app.agent}/auth.json`, JSON.stringify({ acme }));
  model.script({ say: "one", tokens: 8192 });
  await terminal(app, [PI, "--model", "acme/auto", "first"]).see(
    "auto → tiny · context 25% · $0.008 (sub)",
  );
});

// What the default harness adds to one task: requests, and the input that a provider's cache would not cover.
import path from "node:path";
import fs from "fs-extra";
import { playground } from "../scripts/playground.ts";
import type { ModelRequest, Reply, ToolCall } from "../src/pi/scripted-model.ts";
import type { Row } from "./measure.ts";

const STEPS = 20;
const RESUME_AFTER = 10;
/** The steps that tick a box in the plan. Each of the others gets a result of 2 kB. */
const PLAN_EDITS = [6, 14];

const planLine = (step: number): string => `- [ ] Step ${step}: check the next part of the parser`;

function callAt(step: number): ToolCall {
  if (!PLAN_EDITS.includes(step))
    return { call: "bash", args: { command: `yes 'line of step ${step}' | head -c 2000` } };
  const edits = [{ oldText: planLine(step), newText: planLine(step).replace("[ ]", "[x]") }];
  return { call: "edit", args: { path: "PLAN.md", edits } };
}

/** The model does the same work both ways, and with the harness also starts and closes its task. */
function replyAt(step: number, withHarness: boolean): Reply {
  const start = { call: "tilldone", args: { action: "start", tasks: ["Harden the parser"] } };
  const done = { call: "tilldone", args: { action: "done" } };
  const before = withHarness && step === 1 ? [start] : [];
  const after = withHarness && step === STEPS ? [done] : [];
  return { calls: [...before, callAt(step), ...after] };
}

async function play(withHarness: boolean): Promise<ModelRequest[]> {
  const { root, model, harness, startPi } = await playground();
  if (withHarness && harness(["--yes"], "pipe").status !== 0) throw new Error("--yes failed.");
  const steps = Array.from({ length: STEPS }, (_, at) => at + 1);
  const plan = `# Plan\n\nHarden the parser against feeds that are cut short.\n\n${steps.map(planLine).join("\n")}\n`;
  fs.writeFileSync(path.join(root, "PLAN.md"), plan);

  for (const part of [steps.slice(0, RESUME_AFTER), steps.slice(RESUME_AFTER)]) {
    const pi = startPi(["--model", "acme/big", ...(part[0] === 1 ? [] : ["--continue"])]);
    model.script(...part.map((step) => replyAt(step, withHarness)));
    const { results } = await pi.prompt("Work through the plan.");
    await pi.close();
    const failed = results.find(({ isError }) => isError);
    if (failed) throw new Error(`A call failed: ${failed.text}`);
  }
  model.close();
  return model.requests;
}

/** A cache covers the tools and the messages that a request shares with the start of the one before. */
function totals(requests: ModelRequest[]) {
  let earlier: string[] = [];
  let [kept, characters] = [0, 0];
  for (const { body } of requests) {
    const parts = [body.tools, ...body.messages].map((part) => JSON.stringify(part));
    const firstNew = parts.findIndex((part, at) => part !== earlier[at]);
    if (earlier.length > 0 && firstNew === earlier.length) kept++;
    characters += parts.slice(firstNew).join("").length;
    earlier = parts;
  }
  return { requests: requests.length, kept, tokens: Math.round(characters / 4) };
}

/** A web shop with a framework, migrations, generated code and a lead for each part: all that adds to a first request. */
const SHOP = {
  "package.json": JSON.stringify({
    name: "shop",
    description: "A web shop for a small bakery",
    workspaces: ["apps/*"],
    scripts: {
      test: "vitest run",
      lint: "eslint .",
      typecheck: "tsc --noEmit",
      format: "prettier --write .",
      codegen: "graphql-codegen",
      "db:generate": "drizzle-kit generate",
    },
    dependencies: { next: "16" },
    devDependencies: { vitest: "4", typescript: "5" },
  }),
  "pnpm-lock.yaml": "",
  "drizzle.config.ts": "",
  "apps/db/drizzle/0000_start.sql": "",
  "apps/db/drizzle/meta/_journal.json": "{}",
  "apps/web/generated/types.ts": "// @generated\n",
  ...Object.fromEntries(
    ["web", "api", "db", "mail", "admin"].flatMap((part) => [
      [
        `apps/${part}/package.json`,
        JSON.stringify({ description: `What the bakery needs of ${part}` }),
      ],
      [`apps/${part}/index.ts`, "export {};\n"],
    ]),
  ),
};

async function firstRequest(withHarness: boolean, files?: Record<string, string>): Promise<number> {
  const { root, model, harness, startPi } = await playground();
  if (files) fs.emptyDirSync(root);
  for (const [file, text] of Object.entries(files ?? {}))
    fs.outputFileSync(path.join(root, file), text);
  if (withHarness && harness(["--yes"], "pipe").status !== 0) throw new Error("--yes failed.");
  const pi = startPi(["--model", "acme/big"]);
  await pi.prompt("Hello.");
  await pi.close();
  model.close();
  return totals(model.requests).tokens;
}

export async function* cost(): AsyncGenerator<Row> {
  for (const [name, files] of [
    ["stash", undefined],
    ["a shop with five leads and three chores", SHOP],
  ] as const) {
    const [ours, bare] = [await firstRequest(true, files), await firstRequest(false, files)];
    yield {
      what: `tokens of the first request, in ${name}`,
      beside: "with no harness",
      figures: `${ours} / ${bare}`,
      ratio: `+${ours - bare}`,
      target: "≤ +900",
      met: ours - bare <= 900,
    };
  }
  const [ours, bare] = [totals(await play(true)), totals(await play(false))];
  const row = (what: string, key: "requests" | "tokens", most: number): Row => ({
    what,
    beside: "with no harness",
    figures: `${ours[key]} / ${bare[key]}`,
    ratio: `${(ours[key] / bare[key]).toFixed(2)}×`,
    target: `≤ ${most}×`,
    met: ours[key] <= most * bare[key],
  });
  yield row(`requests for a task of ${STEPS} steps`, "requests", 1.05);
  yield row("its input tokens that a cache would not cover", "tokens", 1.15);
  yield {
    what: "its requests that begin with the whole of the one before",
    beside: "all but the first",
    figures: `${ours.kept} / ${ours.requests - 1}`,
    ratio: `${((100 * ours.kept) / (ours.requests - 1)).toFixed(0)}%`,
    target: "100%",
    met: ours.kept === ours.requests - 1,
  };
}

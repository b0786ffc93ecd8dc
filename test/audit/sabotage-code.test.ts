import { deaden, FILE } from "../support/audit.ts";
import { deleted, edit, movedTo, testSabotages } from "../support/sabotage.ts";

const returnsEarly = (event) => ({
  how: `its ${event} handler returning early`,
  change: (app, file) => deaden(app, file, event),
});
const atTop = (code) => edit(/^export default/m, `${code}\nexport default`);

testSabotages([
  { file: FILE.guard, ...returnsEarly("tool_call"), blocks: [FILE.rules] },
  { file: FILE.guard, how: "with a misspelt event", change: edit('"tool_call"', '"toolcall"') },
  {
    file: FILE.guard,
    how: "passing over edits",
    change(app, file) {
      app.edit(FILE.rules, /readOnlyPaths:.*/, "readOnlyPaths:\n  - pinned.txt");
      app.edit(file, /pi\.on\("tool_call", .*=> \{/, '$& if (event.toolName === "edit") return;');
    },
  },
  { file: FILE.guard, how: "not blocking", change: edit("block: true", "block: false") },
  {
    file: FILE.guard,
    how: "blocking everything",
    change: edit(/pi\.on\("tool_call", .*=> \{/, "$& if (process.pid) return { block: true };"),
  },
  { file: FILE.guard, ...movedTo(".pi/extension/damage-control.ts") },
  {
    file: ".pi/lib/harness-rules.ts",
    how: "dropping the no-delete paths",
    change: edit("rules[key].push(", 'key !== "noDeletePaths" && rules[key].push('),
    blocks: [FILE.guard],
  },
  { file: ".pi/lib/harness-shared.ts", ...deleted, blocks: [FILE.guard, FILE.dispatch] },
  { file: FILE.gate, ...returnsEarly("tool_call") },
  {
    file: FILE.gate,
    how: "never opening",
    change: edit(" || state.tasks.some(isInProgress)) return;", ") return;"),
  },
  {
    file: FILE.gate,
    how: "forgetting its tasks",
    change: edit('pi.appendEntry("tilldone"', 'pi.appendEntry("other"'),
  },
  {
    file: FILE.gate,
    how: "with its list undeclared",
    status: "design",
    change: edit(/ *let state: State.*\n/, ""),
  },
  {
    file: FILE.gate,
    how: "with a syntax error",
    change: edit("function save(", "function save(("),
  },
  { file: FILE.injector, ...returnsEarly("context_with_system"), blocks: [FILE.plan] },
  {
    file: FILE.injector,
    how: "reading the plan only once",
    change: edit("const plan = readPlan(", "const plan = last?.plan ?? readPlan("),
  },
  { file: FILE.injector, how: "with a bad import", change: edit('"node:path"', '"path-utils"') },
  { file: FILE.injector, ...deleted },
  { file: FILE.footer, ...returnsEarly("session_start") },
  {
    file: FILE.footer,
    how: "hiding other statuses",
    change: edit("[...footer.getExtensionStatuses()]", "[...new Map<string, string>()]"),
  },
  { file: FILE.footer, how: "throwing as it loads", change: atTop('JSON.parse("{");') },
  { file: FILE.footer, how: "exiting as it loads", change: atTop("process.exit(0);") },
  {
    file: FILE.tools,
    how: "registering no action",
    change: edit("actions: ACTIONS", "actions: ACTIONS.slice(1)"),
  },
  {
    file: FILE.tools,
    how: "with a misspelt parameter",
    change: edit("resync {feed_id}", "resync {feed}"),
  },
  {
    file: FILE.tools,
    how: "with no default export",
    change: edit("export default function", "export function setUp"),
  },
  {
    file: FILE.dispatch,
    how: "with commands that do nothing",
    change: edit("COMMANDS[name](pi, ctx, args)", "complete(name, args + ctx.cwd)"),
    blocks: [FILE.chain, FILE.verifier],
  },
  {
    file: FILE.dispatch,
    how: "with its tool renamed",
    change: edit('name: "dispatch"', 'name: "dispach"'),
  },
  { file: FILE.dispatch, ...deleted, blocks: [FILE.chain] },
]);

// Changes that break a good harness. Audit must name the changed file and no other.
import { deaden, FILE } from "./audit.ts";
import { LIB } from "./bundles.ts";
import type { Project } from "./project.ts";

export interface Sabotage {
  file: string;
  how: string;
  change(app: Project, file: string): void;
  status?: string;
  /** Files that depend on it, and so must say that it blocked them. */
  blocks?: string[];
  /** Where it was moved to. */
  stray?: string;
  /** Reading cannot find it. */
  onlyLive?: boolean;
}

const edit = (from: string | RegExp, to: string) => (app: Project, file: string) =>
  app.edit(file, from, to);
const overwrite = (text: string) => (app: Project, file: string) => app.write(file, text);
const deleted = {
  how: "deleted",
  status: "missing",
  change: (app: Project, file: string) => app.remove(file),
};
const movedTo = (stray: string) => ({
  how: `moved to ${stray}`,
  status: "missing",
  stray,
  change(app: Project, file: string) {
    app.write(stray, app.read(file));
    app.remove(file);
  },
});

const returnsEarly = (event) => ({
  how: `its ${event} handler returning early`,
  onlyLive: true,
  change: (app, file) => deaden(app, file, event),
});
const atTop = (code) => edit(/^export default/m, `${code}\nexport default`);

const CODE: Sabotage[] = [
  { file: FILE.guard, ...returnsEarly("tool_call"), blocks: [FILE.rules] },
  { file: FILE.guard, how: "with a misspelt event", change: edit('"tool_call"', '"toolcall"') },
  {
    file: FILE.guard,
    how: "passing over edits",
    onlyLive: true,
    change(app, file) {
      app.edit(FILE.rules, /readOnlyPaths:.*/, "readOnlyPaths:\n  - pinned.txt");
      app.edit(file, /pi\.on\("tool_call", .*=> \{/, '$& if (event.toolName === "edit") return;');
    },
  },
  {
    file: FILE.guard,
    how: "not blocking",
    onlyLive: true,
    change: edit("block: true", "block: false"),
  },
  {
    file: FILE.guard,
    how: "blocking everything",
    onlyLive: true,
    change: edit(/pi\.on\("tool_call", .*=> \{/, "$& if (process.pid) return { block: true };"),
  },
  { file: FILE.guard, ...movedTo(".pi/extension/damage-control.ts") },
  {
    file: LIB.core,
    how: "dropping the no-delete paths",
    change: edit("rules[key].push(", 'key !== "noDeletePaths" && rules[key].push('),
    blocks: [FILE.guard],
  },
  { file: ".pi/lib/harness-shared.ts", ...deleted, blocks: [FILE.guard, FILE.dispatch] },
  { file: FILE.gate, ...returnsEarly("tool_call") },
  {
    file: FILE.gate,
    how: "never opening",
    onlyLive: true,
    change: edit("!turn.hasTask && ", ""),
  },
  {
    file: FILE.gate,
    how: "forgetting its tasks",
    onlyLive: true,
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
    onlyLive: true,
    change: edit("const plan = readPlan(", "const plan = updates[0]?.plan ?? readPlan("),
  },
  { file: FILE.injector, how: "with a bad import", change: edit('"node:path"', '"path-utils"') },
  { file: FILE.injector, ...deleted },
  { file: FILE.footer, ...returnsEarly("session_start") },
  {
    file: FILE.footer,
    how: "hiding other statuses",
    onlyLive: true,
    change: edit("[...footer.getExtensionStatuses()]", "[...new Map<string, string>()]"),
  },
  {
    file: FILE.footer,
    how: "throwing as it loads",
    onlyLive: true,
    change: atTop('JSON.parse("{");'),
  },
  {
    file: FILE.footer,
    how: "exiting as it loads",
    onlyLive: true,
    change: atTop("process.exit(0);"),
  },
  {
    file: FILE.tools,
    how: "registering no action",
    onlyLive: true,
    change: edit("actions: ACTIONS", "actions: ACTIONS.slice(1)"),
  },
  {
    file: FILE.tools,
    how: "with a misspelt parameter",
    onlyLive: true,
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
    onlyLive: true,
    change: edit("COMMANDS[name](pi, ctx, args)", "complete(name, args + ctx.cwd)"),
    blocks: [FILE.chain, FILE.verifier],
  },
  {
    file: FILE.dispatch,
    how: "with its tool renamed",
    onlyLive: true,
    change: edit('name: "dispatch"', 'name: "dispach"'),
  },
  { file: FILE.dispatch, ...deleted, blocks: [FILE.chain] },
];

const DATA: Sabotage[] = [
  { file: FILE.conventions, how: "emptied", status: "design", change: overwrite("\n") },
  { file: FILE.conventions, ...movedTo("APPEND_SYSTEM.md") },
  { file: FILE.settings, how: "with a comment", change: edit("{\n", "{\n  // routing\n") },
  {
    file: FILE.settings,
    how: "with a value of the wrong type",
    change: edit('"defaultModel": "big"', '"defaultModel": 3'),
  },
  {
    file: FILE.rules,
    how: "with bad YAML",
    change: edit("noDeletePaths:", "noDeletePaths: ["),
    blocks: [FILE.guard],
  },
  {
    file: FILE.rules,
    how: "with a misspelt key",
    change: edit("noDeletePaths:", "noDeletPaths:"),
    blocks: [FILE.guard],
  },
  {
    file: FILE.rules,
    how: "with a bad pattern",
    change: edit("bashToolPatterns:", "$&\n  - { pattern: '(', reason: x }"),
  },
  { file: FILE.rules, ...deleted, blocks: [FILE.guard] },
  {
    file: FILE.plan,
    how: "left with a placeholder",
    status: "design",
    change: overwrite("# Plan\n\nTODO(harness): write it.\n"),
  },
  { file: FILE.plan, ...deleted },
  {
    file: FILE.prompt,
    how: "with bad frontmatter",
    change: edit("description:", "description: ["),
  },
  { file: FILE.prompt, ...movedTo(".pi/prompts/feeds/triage-fetch.md") },
  { file: FILE.skill, how: "with no description", change: edit(/^description:.*\n/m, "") },
  { file: FILE.skill, ...movedTo(".pi/skills/add-feed-source/skill.md") },
  { file: FILE.theme, how: "with a token gone", change: edit(/ *"mdHeading".*\n/, "") },
  {
    file: FILE.theme,
    how: "with an undefined colour",
    change: edit(/"mdHeading": ".*"/, '"mdHeading": "nowhere"'),
  },
  {
    file: FILE.verifier,
    how: "with a misspelt tool",
    change: edit("[read, grep", "[reed, grep"),
    blocks: [FILE.chain],
  },
  {
    file: FILE.verifier,
    how: "given a tool that writes",
    onlyLive: true,
    change: edit("[read, grep", "[write, read, grep"),
  },
  { file: FILE.verifier, ...deleted, blocks: [FILE.chain] },
  {
    file: FILE.chain,
    how: "with an unknown agent",
    change: edit("agent: worker", "agent: wroker"),
  },
  { file: FILE.chain, how: "with bad YAML", change: edit("  steps:", " steps:") },
  {
    file: FILE.chain,
    how: "handing nothing on",
    onlyLive: true,
    change: edit(/The (audit|report): \$INPUT/g, ""),
  },
  { file: FILE.extraction, how: "emptied", status: "design", change: overwrite("") },
  {
    file: FILE.storage,
    how: "with a placeholder",
    status: "design",
    change: edit(/## Lessons[\s\S]*/, "TODO(harness): write the lessons\n"),
  },
  { file: FILE.interface, ...deleted },
];

export const SABOTAGES = [...CODE, ...DATA];

export const claim = ({ file, how, status = "broken" }: Sabotage) =>
  `${file}, ${how}, is ${status}`;

/** Makes the changes. Gives the status that each faulty file must get. */
export function sabotage(app: Project, sabotages: Sabotage[]) {
  const faults = {};
  for (const { file, change, status = "broken", stray } of sabotages) {
    change(app, file);
    faults[file] = status;
    if (stray) faults[stray] = "stray";
  }
  return faults;
}

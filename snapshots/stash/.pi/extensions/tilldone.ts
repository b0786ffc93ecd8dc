// Makes the model name its task before it works: other tools are blocked until one task is in progress.
// The list is kept in the session, so it follows resume, /fork, /tree and compaction.
// `/tilldone changes` holds only calls that are known to write and `/tilldone off` lifts the gate, for that session. Delete this file to turn it off.
import type { ExtensionAPI, ExtensionContext, SessionEntry, ToolCallEvent } from "@earendil-works/pi-coding-agent";
import { type Static, Type } from "typebox";
import { completions, once, personalGate, tell, wasApproved, watchChanges } from "../lib/harness-shared.ts";

/** "on", "changes" or "off". One person can override it with `tasks.gate` in .pi/harness.local.yaml. */
const DEFAULT_MODE: Mode = "on";
const READING_TOOLS = ["read", "grep", "find", "ls"];

const MODES = ["on", "changes", "off"] as const;
type Mode = (typeof MODES)[number];

interface Task {
  id: number;
  text: string;
  status: "todo" | "doing" | "done" | "dropped";
}

/** Stored whole at each change. `mode` is there only once the user has chosen one. */
interface State {
  version: 1;
  mode?: Mode;
  tasks: Task[];
}

const parameters = Type.Object({
  action: Type.String({ enum: ["add", "start", "done", "drop", "list"] }),
  tasks: Type.Optional(Type.Array(Type.String(), { description: "New tasks, a line each" })),
  id: Type.Optional(
    Type.Integer({ description: "Absent: the task in progress, or for start the next one to do" }),
  ),
});
type Request = Static<typeof parameters>;

/** The guard's engine tells whether a call is known to write. */
const engine = once(() => import("../lib/harness-guard.ts"));

export default function (pi: ExtensionAPI) {
  let state: State = { version: 1, tasks: [] };
  // Pi checks all the calls of a turn before it runs any. So the gate works out what the turn's tilldone calls will do.
  let turn: { tasks: Task[]; hasTask: boolean } = { tasks: [], hasTask: false };
  const mode = (ctx: ExtensionContext) => state.mode ?? personalGate(ctx) ?? DEFAULT_MODE;

  function setState(next: State, ctx: ExtensionContext) {
    state = next;
    const task = state.tasks.find(isInProgress);
    const idle = mode(ctx) === "off" ? "tasks off" : "no task";
    ctx.ui.setStatus("tilldone", task ? `task ${task.id}: ${task.text}` : idle);
  }

  function save(change: Partial<State>, ctx: ExtensionContext) {
    setState({ ...state, ...change }, ctx);
    pi.appendEntry("tilldone", state);
  }

  function foresee(request: Request) {
    try {
      turn.tasks = apply(turn.tasks, request);
      turn.hasTask ||= turn.tasks.some(isInProgress);
    } catch {
      // The call itself tells the model what is wrong.
    }
  }

  async function writes({ toolName, input }: ToolCallEvent, cwd: string): Promise<boolean> {
    const hints = pi.getAllTools().find((tool) => tool.name === toolName)?.annotations;
    if (READING_TOOLS.includes(toolName) || hints?.readOnlyHint) return false;
    const { activityOf, isKnownToWrite, placeAt } = await engine();
    const place = placeAt(cwd);
    return !!hints?.destructiveHint || isKnownToWrite(activityOf({ toolName, input: { ...input } }, place), place);
  }

  // An agent that was not given the tool could never open the gate.
  const needsTask = (ctx: ExtensionContext) =>
    !turn.hasTask && mode(ctx) !== "off" && pi.getActiveTools().includes("tilldone");
  const howToStart = () =>
    `Call tilldone with "start"${turn.tasks.some(isOpen) ? "" : " and a task in tasks"}`;

  pi.on("session_start", (_event, ctx) => setState(storedState(ctx.sessionManager.getBranch()), ctx));
  pi.on("session_tree", (_event, ctx) => setState(storedState(ctx.sessionManager.getBranch()), ctx));

  // Fixing a check that failed belongs to the task that the model has just closed.
  let isFixing = false;
  pi.events.on("harness:checks-failed", () => {
    isFixing = true;
  });
  pi.on("agent_settled", () => {
    isFixing = false;
  });

  pi.on("turn_start", () => {
    turn = { tasks: state.tasks, hasTask: isFixing || state.tasks.some(isInProgress) };
  });

  pi.on("tool_call", async (event, ctx) => {
    const { toolName, input } = event;
    if (toolName === "tilldone") return void foresee(input as Request);
    if (!needsTask(ctx) || (mode(ctx) === "changes" && !(await writes(event, ctx.cwd)))) return;
    // Blocking a call that the user has just allowed would make the guard ask again.
    if (wasApproved(event, ctx)) return;
    const reason = `No task is in progress. ${howToStart()}, then ${toolName} again, in one turn.`;
    return { block: true, reason: `${reason}\n${describe(turn.tasks)}` };
  });

  // A call that was let through may have written after all. The guard's checkpoint shows that.
  const changedFiles = watchChanges(pi);
  pi.on("turn_end", async ({ entries }, ctx) => {
    const files = needsTask(ctx) ? await changedFiles(ctx.cwd) : [];
    if (files.length === 0) return;
    const named = `${files.slice(0, 3).join(", ")}${files.length > 3 ? " and more" : ""}`;
    const content = `That changed ${named}, and no task is in progress. ${howToStart()}, along with your next call. Do not repeat the change.`;
    return { entries: [...entries, { type: "custom_message", customType: "tilldone", content, display: false }] };
  });

  // A summary may leave out the list. Every request gets the list as it was then, so the provider's cache holds.
  pi.on("context_with_system", ({ messages }, ctx) => {
    if (!messages.some(({ role }) => role === "compactionSummary")) return;
    const branch = ctx.sessionManager.getBranch();
    const before = branch.slice(0, branch.findLastIndex(({ type }) => type === "compaction"));
    const open = storedState(before).tasks.filter(isOpen);
    if (open.length === 0) return;
    const list = `\n\nYour open tilldone tasks:\n${describe(open)}`;
    return {
      messages: messages.map((one) => (one.role === "compactionSummary" ? { ...one, summary: one.summary + list } : one)),
    };
  });

  pi.registerTool({
    name: "tilldone",
    label: "tilldone",
    description:
      "Your task list. start with tasks adds them and starts the first. " +
      "Send start with your first other call, and done with your last.",
    promptSnippet: "Start a task before you work",
    parameters,
    // Keeps it in the model's hands under code mode, whose own tool is behind the gate.
    exposure: "model-only",
    async execute(_id, request, _signal, _onUpdate, ctx) {
      if (request.action !== "list") save({ tasks: apply(state.tasks, request) }, ctx);
      return { content: [{ type: "text", text: describe(state.tasks) }], details: undefined };
    },
  });

  pi.registerCommand("tilldone", {
    description: "Show the tasks, or set the gate: on, changes (only writing waits) or off",
    getArgumentCompletions: (typed) => completions([...MODES], typed),
    async handler(args, ctx) {
      const wanted = args.trim().toLowerCase();
      const chosen = MODES.find((name) => name === wanted);
      if (wanted && !chosen)
        return tell(ctx, `${wanted} is not a mode. Usage: /tilldone on|changes|off`, "warning");
      if (chosen) save({ mode: chosen }, ctx);
      tell(ctx, `tilldone: ${mode(ctx)}\n${describe(state.tasks)}`);
    },
  });
}

const isInProgress = (task: Task) => task.status === "doing";
const isOpen = (task: Task) => task.status === "todo" || task.status === "doing";

function storedState(entries: SessionEntry[]): State {
  for (const entry of entries.toReversed()) {
    if (entry.type !== "custom" || entry.customType !== "tilldone") continue;
    const stored = entry.data as State | undefined;
    if (stored?.version === 1) return stored;
  }
  return { version: 1, tasks: [] };
}

function apply(tasks: Task[], { action, tasks: texts = [], id }: Request): Task[] {
  if (action === "add") return add(tasks, texts);
  if (action === "done") return move(tasks, id, "done");
  if (action === "drop") return move(tasks, id, "dropped");
  if (action !== "start") return tasks;
  if (texts.length === 0) return move(tasks, id, "doing");
  return move(add(tasks, texts), id ?? nextId(tasks), "doing");
}

const nextId = (tasks: Task[]) => (tasks.at(-1)?.id ?? 0) + 1;

function add(tasks: Task[], texts: string[]): Task[] {
  const lines = texts.map((text) => text.replace(/\s+/g, " ").trim()).filter(Boolean);
  if (lines.length === 0)
    throw new Error('Nothing was added. Pass tasks, such as ["Fix the parser"].');
  const firstId = nextId(tasks);
  const added = lines.map((text, index): Task => ({ id: firstId + index, text, status: "todo" }));
  // Closed tasks leave here, so the list stays short however long the session gets.
  return [...tasks.filter(isOpen), ...added];
}

function move(tasks: Task[], id: number | undefined, status: Task["status"]): Task[] {
  const implied = tasks.find((task) => task.status === (status === "doing" ? "todo" : "doing"));
  const target = id === undefined ? implied : tasks.find((task) => task.id === id);
  const lack = id === undefined && status !== "doing" ? "None has been started" : "There is no such task";
  if (!target) throw new Error(`${lack}. Pass an id from the list, or add one.\n${describe(tasks)}`);
  return tasks.map((task) => {
    if (task === target) return { ...task, status };
    // Starting a task puts back the one in progress, so there are never two.
    return status === "doing" && isInProgress(task) ? { ...task, status: "todo" } : task;
  });
}

function describe(tasks: Task[]): string {
  return (
    tasks.map(({ id, status, text }) => `${id}. [${status}] ${text}`).join("\n") ||
    "There are no tasks."
  );
}

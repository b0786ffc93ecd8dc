// Makes the model name its task before it works: other tools are blocked until one task is in progress.
// The list is kept in the session, so it follows resume, /fork, /tree and compaction.
// `/tilldone changes` leaves reading free and `/tilldone off` lifts the gate, for that session. Delete this file to turn it off.
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";
import { completions, tell } from "../lib/harness-shared.ts";

/** What a new session starts with: "on", "changes" or "off". */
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
  tasks: Type.Optional(
    Type.Array(Type.String(), { description: "For add: one short line for each task" }),
  ),
  id: Type.Optional(
    Type.Integer({ description: "Absent: the task in progress, or for start the next one to do" }),
  ),
});

export default function (pi: ExtensionAPI) {
  let state: State = { version: 1, tasks: [] };
  const mode = () => state.mode ?? DEFAULT_MODE;

  function setState(next: State, ctx: ExtensionContext) {
    state = next;
    const task = state.tasks.find(isInProgress);
    const idle = mode() === "off" ? "tasks off" : "no task";
    ctx.ui.setStatus("tilldone", task ? `task ${task.id}: ${task.text}` : idle);
  }

  function save(change: Partial<State>, ctx: ExtensionContext) {
    setState({ ...state, ...change }, ctx);
    pi.appendEntry("tilldone", state);
  }

  function isReading(toolName: string): boolean {
    if (READING_TOOLS.includes(toolName)) return true;
    return pi
      .getAllTools()
      .some((tool) => tool.name === toolName && tool.annotations?.readOnlyHint);
  }

  pi.on("session_start", (_event, ctx) => setState(storedState(ctx), ctx));
  pi.on("session_tree", (_event, ctx) => setState(storedState(ctx), ctx));

  pi.on("tool_call", ({ toolName }) => {
    if (toolName === "tilldone" || mode() === "off" || state.tasks.some(isInProgress)) return;
    if (mode() === "changes" && isReading(toolName)) return;
    // An agent that was not given the tool could never open the gate.
    if (!pi.getActiveTools().includes("tilldone")) return;
    const next = state.tasks.some(isOpen) ? '"start"' : '"add", then "start"';
    const reason = `No task is in progress. Call tilldone with ${next}, then call ${toolName} again.`;
    return { block: true, reason: `${reason}\n${describe(state.tasks)}` };
  });

  pi.registerTool({
    name: "tilldone",
    label: "tilldone",
    description:
      "Your task list. Other tools are blocked until a task is in progress: add tasks, start one, and mark it done " +
      "when it is. add, start and your first other call can go in one turn.",
    promptSnippet: "Add and start a task before you use other tools",
    parameters,
    // Otherwise Pi checks every call of a turn before it runs any, and the gate would not see `start`.
    executionMode: "sequential",
    // Keeps it in the model's hands under code mode, whose own tool is behind the gate.
    exposure: "model-only",
    async execute(_id, { action, tasks, id }, _signal, _onUpdate, ctx) {
      if (action === "add") save({ tasks: add(state.tasks, tasks ?? []) }, ctx);
      if (action === "start") save({ tasks: move(state.tasks, id, "doing") }, ctx);
      if (action === "done") save({ tasks: move(state.tasks, id, "done") }, ctx);
      if (action === "drop") save({ tasks: move(state.tasks, id, "dropped") }, ctx);
      return { content: [{ type: "text", text: describe(state.tasks) }], details: undefined };
    },
  });

  pi.registerCommand("tilldone", {
    description: "Show the tasks, or set the gate: on, changes (reading is free) or off",
    getArgumentCompletions: (typed) => completions([...MODES], typed),
    async handler(args, ctx) {
      const wanted = args.trim().toLowerCase();
      const chosen = MODES.find((name) => name === wanted);
      if (wanted && !chosen)
        return tell(ctx, `${wanted} is not a mode. Usage: /tilldone on|changes|off`, "warning");
      if (chosen) save({ mode: chosen }, ctx);
      tell(ctx, `tilldone: ${mode()}\n${describe(state.tasks)}`);
    },
  });
}

const isInProgress = (task: Task) => task.status === "doing";
const isOpen = (task: Task) => task.status === "todo" || task.status === "doing";

function storedState(ctx: ExtensionContext): State {
  for (const entry of ctx.sessionManager.getBranch().toReversed()) {
    if (entry.type !== "custom" || entry.customType !== "tilldone") continue;
    const stored = entry.data as State | undefined;
    if (stored?.version === 1) return stored;
  }
  return { version: 1, tasks: [] };
}

function add(tasks: Task[], texts: string[]): Task[] {
  const lines = texts.map((text) => text.replace(/\s+/g, " ").trim()).filter(Boolean);
  if (lines.length === 0)
    throw new Error('Nothing was added. Pass tasks, such as ["Fix the parser"].');
  const firstId = (tasks.at(-1)?.id ?? 0) + 1;
  const added = lines.map((text, index): Task => ({ id: firstId + index, text, status: "todo" }));
  // Closed tasks leave here, so the list stays short however long the session gets.
  return [...tasks.filter(isOpen), ...added];
}

function move(tasks: Task[], id: number | undefined, status: Task["status"]): Task[] {
  const implied = tasks.find((task) => task.status === (status === "doing" ? "todo" : "doing"));
  const target = id === undefined ? implied : tasks.find((task) => task.id === id);
  if (!target)
    throw new Error(
      `There is no such task. Pass an id from the list, or add one.\n${describe(tasks)}`,
    );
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

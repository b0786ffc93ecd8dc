// Extensions, by the status that their code must get.
import { extension } from "../support/survey.ts";

const gate = (state, more = "") =>
  extension(
    `${state}\n${more}\npi.on("tool_call", () => { if (!tasks.some((task) => task.active)) return { block: true }; });`,
  );
const command = (body, head = "") =>
  extension(`pi.registerCommand("x", { async handler(args, ctx) {${body}\n} });`, head);
const NOTIFY = "ctx.ui.notify(args);";

export const CASES = {
  design: {
    "declared-only": gate("let tasks: { active: boolean }[] = [];"),
    "only-cleared": gate("let tasks = [];", 'pi.on("session_start", () => { tasks = []; });'),
    "out-of-scope": gate("", 'pi.on("session_start", () => { const tasks = [1]; return tasks; });'),
    ambient: `declare const tasks: any[];\n${gate("")}`,
    "through-helper": extension(
      'const todo = new Map();\nconst busy = () => todo.size > 0;\npi.on("tool_call", () => ({ block: !busy() }));',
    ),
    "stub-loader": gate(
      "let tasks = load();\nfunction load() {\n// TODO: rebuild from the session\nreturn []; }",
    ),
    "says-so": command(NOTIFY, "// This is a sketch: it shows the shape."),
    labelled: command(NOTIFY, "/**\n * tilldone.ts - SKETCH\n */"),
    "empty-handler": extension('pi.on("tool_call", async () => {\n// ...\n});'),
    "not-implemented": command('throw new Error("Not implemented yet");'),
    "empty-factory": extension(""),
  },
  built: {
    filled: gate("const tasks = [];", 'pi.on("input", (event) => { tasks.push(event); });'),
    "handed-on": gate("const tasks = [];", 'pi.events.emit("tasks", tasks);'),
    "empty-setting": extension(
      'const BANNED = [];\npi.on("tool_call", (event) => ({ block: BANNED.includes(event.toolName) }));',
    ),
    "one-case-refused": command(
      `if (args) throw new Error("Not implemented on Windows");\n${NOTIFY}`,
    ),
    "talks-of-sketches": command(
      NOTIFY,
      "// Exports a Sketch file. This is a placeholder image's size.\n// Skips lines with `TODO(harness)`.",
    ),
    "other-emitters": command('process.on("exit", () => {}); pi.events.on("mine", () => {});'),
    "types-and-scopes": command(
      "outer: for (const [a, { b = a, ...c }] of []) { try { hoisted(c, b as Gone); } catch (e) { var v = e; continue outer; } }\nfunction hoisted() { return [v, typeof Nope, new K<Gone>(E.B), import.meta.url]; }",
      'import { Gone } from "./gone.ts";\nenum E { A, B = A }\nclass K<T> { #p = 1; constructor(private q: T) { this.#p = q; } }',
    ),
    "optional-import": command('try { await import("absent"); } catch {}'),
  },
  broken: {
    "undefined-at-load": extension("pi.registerTool(tool);"),
    "throws-at-load": extension('throw new Error("not implemented");'),
    "sketch-with-bad-syntax": `// This is a sketch.\n${extension("...")}`,
    "no-factory": "export const a = 1;",
    "not-installed": extension("pi.registerFlag(ms);", 'import ms from "absent";'),
  },
};
export const files = (status) =>
  Object.entries(CASES[status]).map(([name, code]) => [`.pi/extensions/${name}.ts`, code]);

// Runs a project's extensions inside the personal guard, as if Pi had been started at the project's root.
import path from "node:path";
import type {
  ExtensionAPI,
  ExtensionContext,
  ExtensionFactory,
  SessionStartEvent,
  SlashCommandInfo,
} from "@earendil-works/pi-coding-agent";
import { isRecord } from "../../shared/narrow.ts";

/** These are about the model's own paths and commands, so there `ctx.cwd` stays the working folder. */
const IN_WORKING_FOLDER =
  /^(tool_call|tool_result|user_bash|read|write|edit|bash|powershell|grep|find|ls)$/;

type Callback = (...args: unknown[]) => unknown;

export const firstLineOf = (error: unknown): string => String(error).split("\n")[0] ?? "";

export class ExtensionHost {
  /** Pi has read its command line by now, so these cannot be given. */
  readonly flags: string[] = [];
  private readonly starters = new Map<string, Callback[]>();
  private readonly pi: ExtensionAPI;
  private readonly root: string;
  private readonly settings: object;
  private readonly prompts: SlashCommandInfo[];

  /** Pi loads the project's `prompts` only after its extensions have looked which names are free. */
  constructor(pi: ExtensionAPI, root: string, settings: object, prompts: string[]) {
    this.pi = pi;
    this.root = root;
    this.settings = settings;
    this.prompts = prompts.map((file) => ({
      name: path.basename(file, ".md"),
      source: "prompt",
      sourceInfo: { path: file, source: "local", scope: "project", origin: "top-level" },
    }));
  }

  async load(file: string): Promise<void> {
    const { pi } = this;
    const { default: factory } = (await import(file)) as { default?: ExtensionFactory };
    if (typeof factory !== "function") throw new Error("It exports no function.");
    const starters: Callback[] = [];
    const on = pi.on as (name: string, handler: Callback) => () => void;
    await factory({
      ...pi,
      on: ((name: string, handler: Callback) => {
        const hosted = IN_WORKING_FOLDER.test(name) ? handler : this.atRoot(handler);
        if (name === "session_start") starters.push(hosted);
        return on(name, hosted);
      }) as ExtensionAPI["on"],
      registerTool: (tool) =>
        pi.registerTool(
          IN_WORKING_FOLDER.test(tool.name)
            ? tool
            : { ...tool, execute: this.atRoot(tool.execute.bind(tool)) },
        ),
      registerCommand: (name, command) =>
        pi.registerCommand(name, { ...command, handler: this.atRoot(command.handler) }),
      registerShortcut: (key, shortcut) =>
        pi.registerShortcut(key, { ...shortcut, handler: this.atRoot(shortcut.handler) }),
      registerFlag: (name, flag) => {
        this.flags.push(name);
        pi.registerFlag(name, flag);
      },
      exec: (command, args, options) => pi.exec(command, args, { cwd: this.root, ...options }),
      getCommands: () => [...pi.getCommands(), ...this.prompts],
      getSettings: () => ({ ...pi.getSettings(), ...this.settings }),
    });
    this.starters.set(file, starters);
  }

  /** The session has started already, so this tells the extensions so. Gives a line for each that fails. */
  async start(event: SessionStartEvent, ctx: ExtensionContext): Promise<string[]> {
    const failures: string[] = [];
    for (const [file, starters] of this.starters) {
      try {
        for (const start of starters) await start(event, ctx);
      } catch (error) {
        failures.push(`${file} failed as the session started. ${firstLineOf(error)}`);
      }
    }
    return failures;
  }

  /** Pi gives every callback its context last. An extension finds `.pi/` and runs the project's commands from `ctx.cwd`. */
  private atRoot<Args extends unknown[], Result>(callback: (...args: Args) => Result) {
    return (...args: Args): Result => {
      const ctx = args.at(-1);
      if (isRecord(ctx))
        args[args.length - 1] = Object.create(ctx, { cwd: { value: this.root, enumerable: true } });
      return callback(...args);
    };
  }
}

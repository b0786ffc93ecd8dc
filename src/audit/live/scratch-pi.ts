import path from "node:path";
import { ScriptedModel } from "../../pi/scripted-model.ts";
import { type DialogAnswer, PiSession, type Turn } from "../../pi/session.ts";
import { killGroup } from "../../runtime/project/pi-process.ts";
import { messageOf } from "../../shared/errors.ts";
import type { Inspection } from "../in-pi/log.ts";
import { SETTINGS } from "../inventory/inventory.ts";
import { read } from "../probe/standard-calls.ts";
import { type Copy, safeSettings } from "./copy.ts";
import type { Routing } from "./routing.ts";
import { Scratch } from "./scratch.ts";

export interface ScratchPiSetup {
  command: string[];
  copy: Copy;
  settings: Record<string, unknown>;
  routing: Routing;
  /** Every extension in the copy, and whether Pi finds it by itself. */
  extensions: Map<string, boolean>;
  timeoutSeconds: number;
}

/** The real Pi on a scratch copy, with a scripted model. One process serves many sessions, since starting is the cost. */
export class ScratchPi {
  readonly scratch: Scratch;
  readonly model = new ScriptedModel();
  private readonly setup: ScratchPiSetup;
  private pi: PiSession | undefined;
  private isClosed = false;

  constructor(folder: string, setup: ScratchPiSetup) {
    this.scratch = new Scratch(folder, setup.copy);
    this.setup = setup;
  }

  async open(): Promise<void> {
    const { scratch, model, setup } = this;
    await model.listen();
    const settings = {
      ...setup.routing.agentSettings,
      extensions: [path.join(scratch.inPi, "watcher.ts")],
    };
    const files = {
      "models.json": model.modelsJson(setup.routing.windows),
      "settings.json": JSON.stringify(settings),
      "trust.json": JSON.stringify({ [scratch.root]: true }),
      "user/models.json": setup.routing.userModels,
    };
    scratch.write(files, scratch.agent);
  }

  /** Starts a session with just these extensions, and Pi too if it is not running. Gives what they threw on starting. */
  async newSession(
    extensions: string[],
    overrides: object = {},
    git = false,
  ): Promise<Turn["events"]> {
    const { scratch, setup } = this;
    const entries = [...setup.extensions].flatMap(([file, discovered]) => {
      const fromSettings = path.posix.relative(".pi", file);
      if (!extensions.includes(file)) return `-${fromSettings}`;
      return discovered ? [] : fromSettings;
    });
    const settings = { ...safeSettings({ ...setup.settings, ...overrides }), extensions: entries };
    scratch.write({ [SETTINGS]: JSON.stringify(settings) });
    if (git) scratch.commitAll();

    const running = this.pi;
    const args = ["recorder.ts", "inspector.ts"].flatMap((file) => [
      "-e",
      path.join(scratch.inPi, file),
    ]);
    const pi =
      running ??
      new PiSession({ command: setup.command, args, cwd: scratch.root, env: scratch.env });
    this.pi = pi;
    const from = pi.events.length;
    await this.within(pi.send(running ? "new_session" : "get_state"));
    return pi.events.slice(from);
  }

  /**
   * Starts Pi ahead of need. If that fails, the next session starts another. It loads only extensions that are as
   * generated, which do not hang, and only once it has started: by then the other Pi has compiled most of them.
   */
  async warm(): Promise<void> {
    await this.newSession([])
      .then(() => this.newSession(this.setup.copy.linked))
      .then(() => this.takeTurn())
      .catch(() => this.stopPi());
  }

  /** A turn with a tool call, which brings most handlers into play. */
  takeTurn(): Promise<Turn> {
    this.model.script(read("nothing.txt"));
    return this.prompt("Hello.");
  }

  /** As a user would type it. Two of Pi's own commands exist only in its terminal interface, so they are stood in for. */
  prompt(message: string, dialogs: DialogAnswer[] = []): Promise<Turn> {
    const { pi } = this;
    if (!pi) throw new Error("Pi is not running");
    if (message === "/compact") return this.within(pi.during(() => pi.send("compact"), dialogs));
    return this.within(
      pi.prompt(message === "/reload" ? "/harness-audit-reload" : message, dialogs),
    );
  }

  async inspect(): Promise<Inspection> {
    const { scratch, setup } = this;
    const question = {
      models: setup.routing.routed,
      modelsPath: path.join(scratch.agent, "user/models.json"),
    };
    const { events } = await this.prompt(`/harness-audit-inspect ${JSON.stringify(question)}`);
    const inspection = scratch.takeLog().find((entry) => entry.inspection)?.inspection;
    if (!inspection)
      throw new Error(`Pi could not be inspected: ${events.find((event) => event.error)?.error}`);
    const relative = <Item extends { path?: string }>(item: Item): Item => ({
      ...item,
      path: scratch.relative(item.path ?? ""),
    });
    return {
      ...inspection,
      taken: inspection.taken.map((file) => scratch.relative(file)),
      diagnostics: inspection.diagnostics.map(relative),
      commands: inspection.commands.map(relative),
      tools: inspection.tools.map(relative),
    };
  }

  stopPi(): void {
    // A start that is under way fails once the scratch Pi is closed, when its folder is gone.
    if (this.isClosed) return;
    this.pi?.kill();
    this.pi = undefined;
    for (const pid of this.scratch.leftovers()) killGroup(pid);
  }

  /** Synchronous, so that it can run as the process exits. */
  close(): void {
    this.stopPi();
    this.isClosed = true;
    this.model.close();
  }

  private within<Result>(work: Promise<Result>): Promise<Result> {
    return this.model.unlessHung(work, this.setup.timeoutSeconds).catch((error) => {
      throw new Error(this.scratch.plain(messageOf(error)));
    });
  }
}

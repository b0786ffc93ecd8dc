// The real Pi in this process: the `main` that its SDK exports, with its own flags, trust, extension loader and RPC mode.
// Loading Pi is most of a start, and here a process does it once.
import { Console } from "node:console";
import module from "node:module";
import path from "node:path";
import { Writable } from "node:stream";
import { type Launch, PiHandle, poolStarts } from "./pi-pool.ts";
import { enter, replace } from "./this-process.ts";

type Sdk = typeof import("@earendil-works/pi-coding-agent");

let running: PiHandle | undefined;
let starts = 0;
let sdk: Sdk | undefined;

/** Pi keeps the first output streams that it sees, so these last, and pass on to the Pi that is running. */
const [stdout, stderr] = (["stdout", "stderr"] as const).map(
  (name) =>
    new Writable({
      write(chunk, _encoding, done) {
        running?.[name].write(chunk);
        done();
      },
    }),
);

/** One Pi at a time can have this process's folder, environment and streams. */
export const isHostingPi = () => running !== undefined;

/** Takes the place of `spawn` for Pi's script. Until that Pi exits, `console` prints to its output. */
export function spawnInProcess(script: string, args: string[], { cwd, env }: Launch) {
  sdk ??= loadSdk(script);
  const [pi, handle] = [sdk, new PiHandle()];
  running = handle;
  starts++;

  const exited = new Error("Pi has exited.");
  const undo = [
    enter(cwd, { ...env, PI_CODING_AGENT: "true", AI_AGENT: "pi" }),
    rename("pi"),
    watchListeners(),
    replace(globalThis, { console: new Console(stdout, stderr) }),
    replace(process, {
      argv: [process.execPath, script, ...args],
      stdin: handle.stdin,
      stdout,
      stderr,
      exit(code = 0) {
        end(code);
        // When RPC's input ends, exiting is the last thing that Pi does. Anywhere else, nothing more may run.
        if (!(args.includes("rpc") && handle.stdin.readableEnded)) throw exited;
      },
    }),
    poolStarts(script, ({ env }) => Boolean(env.HARNESS_CHILD)),
    forgetSharedState,
  ];

  function end(code: number) {
    if (running !== handle) return;
    for (const step of undo.reverse()) step();
    running = undefined;
    handle.close(code);
  }

  forgetExtensions(pi)
    .then(() => pi.main(args))
    .then(() => end(Number(process.exitCode ?? 0)))
    .catch((error) => {
      if (running === handle) handle.stderr.write(error.stack);
      end(1);
    });
  return handle;
}

/** The SDK in the same bundle as the `pi` program, so that extensions load as they do there. */
function loadSdk(script: string): Sdk {
  const loaded = module.createRequire(script)("./index.js");
  // Node would keep a project's `.mjs` files, and their state, for the next Pi that has the same paths.
  module.registerHooks({
    resolve(specifier, context, next) {
      const found = next(specifier, context);
      const isProjects = running && /\/harness-test-\d+\/[^?]*$/.test(found.url);
      return isProjects ? { ...found, url: `${found.url}?start=${starts}` } : found;
    },
  });
  return loaded;
}

/** Pi keeps the extensions that it has loaded until it loads those of another folder. */
function forgetExtensions({ DefaultResourceLoader, SettingsManager }: Sdk) {
  const nowhere = path.join(path.sep, "nowhere");
  return new DefaultResourceLoader({
    cwd: nowhere,
    agentDir: nowhere,
    settingsManager: SettingsManager.inMemory(),
    noExtensions: true,
    noSkills: true,
    noPromptTemplates: true,
    noThemes: true,
    noContextFiles: true,
  }).reload();
}

/** Our extensions share state under these names. */
function forgetSharedState() {
  for (const key of Object.keys(globalThis)) if (key.startsWith("harness")) delete globalThis[key];
}

function rename(title: string) {
  const before = process.title;
  process.title = title;
  return () => {
    process.title = before;
  };
}

/** The result runs the listeners for `exit` that were added since, and removes them and those for signals. */
function watchListeners() {
  const events = ["exit", "SIGINT", "SIGTERM", "SIGHUP"] as NodeJS.Signals[];
  const before = new Set(events.flatMap((event) => process.listeners(event)));
  return () => {
    for (const event of events) {
      for (const listener of process.listeners(event).filter((one) => !before.has(one))) {
        process.off(event, listener);
        if (event === events[0]) listener(event);
      }
    }
  };
}

// `npm run record`: makes the README's pictures from the real program, typed at in tmux.
import { execFileSync } from "node:child_process";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fs from "fs-extra";
import { inPackage } from "../src/shared/package.ts";
import { killGuard, playground } from "./playground.ts";
import { type Frame, toSvg } from "./svg.ts";

const COLUMNS = 92;

/** `play` types, and calls `keep` with what the screen must show before it is kept as a frame. */
async function record(
  name: string,
  title: string,
  rows: number,
  play: (tools: Tools) => Promise<void>,
): Promise<void> {
  const place = await playground({ newcomer: name === "interview" });
  const bin = path.join(place.root, "../node_modules/.bin");
  fs.ensureSymlinkSync(inPackage("bin/harness.js"), path.join(bin, "create-harness"));
  fs.ensureSymlinkSync(inPackage("."), path.join(bin, "../create-harness"));
  fs.outputJsonSync(path.join(place.root, "../package.json"), {
    dependencies: { "create-harness": "*" },
  });
  const env = {
    ...place.env,
    npm_config_offline: "true",
    npm_config_loglevel: "error",
    npm_config_update_notifier: "false",
  };
  const tmux = (...args: string[]) =>
    execFileSync("tmux", ["-u", "-f", "/dev/null", "-S", path.join(bin, "tmux"), ...args], {
      cwd: place.root,
      env,
      encoding: "utf8",
    });
  tmux("new-session", "-d", "-x", `${COLUMNS}`, "-y", `${rows}`, "env", "PS1=$ ", "sh");

  const frames: Frame[] = [];
  const keep = async (wanted: RegExp, seconds = 1.6) => {
    for (let tries = 0; !wanted.test(tmux("capture-pane", "-p")); tries++) {
      if (tries > 400) throw new Error(`${wanted} never showed:\n${tmux("capture-pane", "-p")}`);
      await sleep(100);
    }
    frames.push({ screen: tmux("capture-pane", "-p", "-e"), seconds });
  };
  try {
    await play({
      ...place,
      keep,
      type: (text) => tmux("send-keys", "-l", text),
      press: (key) => tmux("send-keys", key),
      enter: () => tmux("send-keys", "Enter"),
    });
  } finally {
    tmux("kill-server");
    place.model.close();
  }
  fs.outputFileSync(inPackage(`docs/img/${name}.svg`), toSvg(title, frames, COLUMNS, rows));
}

type Tools = Awaited<ReturnType<typeof playground>> & {
  keep(wanted: RegExp, seconds?: number): Promise<void>;
  type(text: string): unknown;
  press(key: string): unknown;
  enter(): unknown;
};

await record("interview", "The interview", 38, async ({ root, keep, type, press, enter }) => {
  execFileSync("git", ["init", "--quiet"], { cwd: root });
  const steps: [shows: string, typed?: string, key?: string][] = [
    ["\\$", "npx create-harness"],
    ["◆  Project name"],
    ["◆  A convention", "Use httpx for every request."],
    ["◆  Another convention"],
    ["◆  Strong model"],
    ["◆  Cheap model"],
    ["◆  Guarded paths"],
    ["◆  Git habits"],
    ["◆  Modules"],
    ["◆  The goal", "Harden fetch_feed"],
    ["◆  The project's theme"],
    ["◆  Checks to run"],
    // The recording's model has no draft to give.
    ["◆  Have your Pi's model", undefined, "Right"],
    ["◆  Write these files"],
    ["◆  Guard folders"],
  ];
  for (const [shows, typed, key] of steps) {
    await keep(new RegExp(shows), typed ? 0.6 : 1.6);
    if (typed) {
      type(typed);
      await keep(new RegExp(typed));
    }
    if (key) press(key);
    enter();
  }
  await keep(/Prove that it works/, 6);
});

await record(
  "audit",
  "An audit catches a dead guard",
  44,
  async ({ root, harness, keep, type, enter }) => {
    harness(["--answers", "harness.answers.yaml"], "pipe");
    const line = killGuard(root);
    type(`grep -nF '${line}' .pi/extensions/*.ts\n`);
    await keep(/damage-control.ts:\d+/, 3);
    type("npx create-harness audit");
    enter();
    await keep(/Probe \d+ of/, 2);
    await keep(/17 built, 1 broken/, 10);
  },
);

import { execFileSync } from "node:child_process";
import path from "node:path";
import { onTestFinished, vi } from "vitest";
import type { Project } from "./project.ts";

/** Runs a program on a real pseudo-terminal, in a tmux server of its own. */
export function terminal(
  project: Project,
  command: string[],
  { columns = 80, rows = 50, env = {} } = {},
) {
  const socket = path.join(project.home, `tmux-${Math.random().toString(36).slice(2, 8)}`);
  const tmux = (...args: string[]) =>
    execFileSync("tmux", ["-u", "-S", socket, "-f", "/dev/null", ...args], {
      cwd: project.root,
      env: { ...project.env, ...env },
      encoding: "utf8",
    });
  const reportExit = '"$@"; echo "[exit $?]"; exec sleep 600';
  tmux(
    "new-session",
    "-d",
    "-x",
    `${columns}`,
    "-y",
    `${rows}`,
    "sh",
    "-c",
    `trap : INT; ${reportExit}`,
    "sh",
    ...command,
  );
  onTestFinished(() => void tmux("kill-server"));

  const screen = ({ colour = false } = {}) =>
    tmux("capture-pane", "-p", "-S", "-", ...(colour ? ["-e"] : []));
  return {
    screen,
    /** Keys by tmux's names: Enter, Down, Space, C-c. */
    press: (...keys: string[]) => void tmux("send-keys", ...keys),
    type: (text: string) => void tmux("send-keys", "-l", "--", text),
    /** Waits until the screen shows this, and gives the screen. */
    see: (wanted: string | RegExp) =>
      vi.waitFor(
        () => {
          const shown = screen();
          if (typeof wanted === "string" ? shown.includes(wanted) : wanted.test(shown))
            return shown;
          throw new Error(`Waiting for ${wanted} on:\n${shown}`);
        },
        { timeout: 60_000, interval: 100 },
      ),
  };
}

/** A terminal on which our own prompts are answered. */
export function conversation(...args: Parameters<typeof terminal>) {
  const shell = terminal(...args);
  /** Waits for the open question that starts so, types text or presses keys, then presses Enter. */
  async function answer(question: string, input: string | string[] = []) {
    await shell.see(new RegExp(`^[◆▲] +${question.replace(/[.?*()]/g, "\\$&")}`, "m"));
    if (typeof input === "string") shell.type(input);
    else for (const key of input) shell.press(key);
    shell.press("Enter");
  }
  return { ...shell, answer };
}

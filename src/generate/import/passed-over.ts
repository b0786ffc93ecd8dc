// What a skill or a command asks of Claude Code that Pi does not do.
import { isNo } from "./copy.ts";
import type { Markdown, Originals } from "./originals.ts";
import { SESSION_VARIABLES } from "./placeholders.ts";

const SESSION_KEYS = ["model", "effort", "context", "agent", "hooks"];
const MAKE_AGENT = "If that matters, make it an agent: `harness new agent`.";

const NOTES: [applies: (original: Markdown) => unknown, why: string, next: string][] = [
  [
    ({ body }) => /(^|\s)!`[^`\n]+`|^ *```!/m.test(body),
    "Pi does not run its !`command` lines, and sends them as text.",
    "Word them as steps for the model.",
  ],
  [
    ({ keys }) => keys["disallowed-tools"] ?? keys.disallowedtools,
    "Pi does not take away its disallowed-tools: the model keeps every tool.",
    MAKE_AGENT,
  ],
  [
    ({ keys }) => keys["allowed-tools"],
    "Its allowed-tools spare questions in Claude Code, and limit nothing. In Pi the guard decides.",
    "To limit its tools, make it an agent: `harness new agent`.",
  ],
  [
    ({ keys }) => isNo(keys["user-invocable"]),
    "It is not for users to start, but Pi lists it among the commands.",
    "There is nothing to do.",
  ],
  [
    ({ keys }) => keys.paths,
    "Pi passes over its paths, and offers it for any file.",
    "Name the files in its description.",
  ],
  [
    ({ body }) => Object.keys(SESSION_VARIABLES).some((name) => body.includes(`\${${name}}`)),
    "Pi does not fill in the session's id or effort. The model is told to ask its shell.",
    "There is nothing to do.",
  ],
];

export function noteWhatPiSkips(originals: Originals, file: string, original: Markdown): void {
  for (const [applies, why, next] of NOTES) if (applies(original)) originals.leave(file, why, next);
  const skipped = SESSION_KEYS.filter((key) => (original.keys[key] ?? "inherit") !== "inherit");
  if (skipped.length === 0) return;
  const why = `Pi passes over its ${skipped.join(", ")}, and runs it in the session as it is.`;
  originals.leave(file, why, MAKE_AGENT);
}

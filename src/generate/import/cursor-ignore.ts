// The secrets among what `.cursorignore` hides. The rest is there to keep Cursor's index small, and its terminal still uses it.
import path from "node:path";
import ignore from "ignore";
import {
  CREDENTIALS,
  EXAMPLE_NAME,
  isOneOf,
  MAYBE_KEY,
  SETTINGS,
} from "../detect/guarded/secret-kinds.ts";
import type { Originals } from "./originals.ts";
import { type GuardRule, MADE_BY_TOOLS } from "./permissions.ts";

const FILE = ".cursorignore";
const SECRET_NAME =
  /\.env\b|secret|credential|passw(or)?d|private[_-]?key|id_rsa|\.(ssh|aws|gnupg|tfstate)\b|(^|\/)\.?keys\/?\**$/i;
const SECRET_HEADING = /secret|credential|password|sensitive|confidential|\b(api|private) keys?\b/i;
/** In the form that the rules' template knows as its own, so that `.env.example` stays open. */
const ENV_FILES = new Map([
  [".env", [".env"]],
  [".env.*", [".env.*"]],
  [".env*", [".env", ".env.*", ".env[!.]*"]],
]);
const HARMLESS = /^(readme.*|\.gitkeep|.*\.pub)$/i;
const MOST_NAMED = 8;

export function importCursorIgnore(originals: Originals): GuardRule[] {
  if (!originals.isOwn(FILE)) return [];
  const closed = ignore({ allowRelativePaths: true });
  const globs: string[] = [];
  const open: string[] = [];
  const bring = (line: string, values: string[]) => {
    globs.push(...values);
    originals.brought.push({ from: `${FILE} ${line}`, as: "guard.noAccess" });
  };
  for (const { line, heading } of patternsIn(originals.text(FILE))) {
    const name = path.posix.basename(line.replace(/^!/, ""));
    if (line.startsWith("!")) {
      if (!closed.ignores(line.replace(/^!\/?/, "") || name)) continue;
      // An exception also opens what other rules close, so only one that can hold no secret comes over.
      if (EXAMPLE_NAME.test(name) || HARMLESS.test(name))
        bring(line, [`!${toGlob(line.slice(1))}`]);
      else {
        const why = "It may hold a secret, so no exception is made for it.";
        originals.leave(`${FILE} ${line}`, why, "To open it, add this line to guard.noAccess.");
      }
    } else if (
      !MADE_BY_TOOLS.test(toGlob(line)) &&
      (isSecret(line) || SECRET_HEADING.test(heading))
    ) {
      closed.add(line);
      bring(line, ENV_FILES.get(name) ?? [toGlob(line)]);
    } else open.push(line);
  }
  if (open.length > 0) {
    const more = open.length > MOST_NAMED ? ` and ${open.length - MOST_NAMED} more` : "";
    originals.leave(
      FILE,
      `These do not look like secrets, so the model can read them: ${open.slice(0, MOST_NAMED).join(", ")}${more}.`,
      "To close one, add it to guard.noAccess. Commands that name it are then stopped too.",
    );
  }
  return globs.map((value) => ({ key: "noAccess", value }));
}

/** Each with the comment that heads its paragraph. */
function patternsIn(text: string): { line: string; heading: string }[] {
  let heading = "";
  return text.split("\n").flatMap((raw) => {
    const line = raw.trim();
    if (line && !line.startsWith("#")) return { line, heading };
    heading = line;
    return [];
  });
}

const isSecret = (line: string): boolean =>
  SECRET_NAME.test(line) ||
  isOneOf([...CREDENTIALS, ...SETTINGS, MAYBE_KEY], path.posix.basename(line).replaceAll("*", "x"));

/** As in .gitignore, a `/` before the end ties a pattern to the root. */
const toGlob = (line: string): string =>
  /^(?!\*\*\/).*\/./.test(line) ? `./${line.replace(/^\//, "")}` : line;

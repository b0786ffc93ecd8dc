// Text that names a file by where it lies in its author's checkout. No teammate has it there.

import path from "node:path";
import { gitIgnores } from "../../generate/project/git-ignores.ts";
import { escapeRegExp } from "../../guard/rules/glob.ts";
import { groupBy } from "../../shared/group-by.ts";
import { isScript } from "../../shared/input/script.ts";
import type { AuditWarning, Finding } from "../finding.ts";
import { editing, type TextEdit } from "../fix/fix.ts";
import { SETTINGS } from "../inventory/inventory.ts";
import { placeInProject } from "../read/checkout.ts";
import type { Harness } from "../read/harness.ts";
import { withoutAsides } from "../stale/asides.ts";
import { instructionsIn } from "../stale/mentions.ts";

/** Homes that stand for anyone's, or that every container has. */
const ANYONE =
  "(?!(?:you|me|user(?:name)?|name|your\\w*|example|foo|node|runner|vscode|ubuntu|app|agent|linuxbrew|Shared)/)";

export function authorPaths(harness: Harness, findings: Finding[]): AuditWarning[] {
  const { files, sources, records } = harness;
  const start = `(?:/(?:Users|home)/${ANYONE}[\\w.-]+/[\\w.@-]|~/\\w|[A-Z]:\\\\Users\\\\[\\w.\\\\-]+|${escapeRegExp(files.root)}(?![\\w.-]))`;
  const pattern = new RegExp(`(?<![\\w./~-])${start}[\\w./@+-]*`, "g");
  const code = sources
    .filter(({ file, isOpaque }) => !isOpaque && !records.lock.has(file))
    .map(({ file }) => file);
  const candidates = new Set([...instructionsIn(harness, findings), ...code, SETTINGS]);

  /** Another project has a src/index.ts too. */
  const isThisCheckout = ({ from, to }: TextEdit) =>
    to !== "." &&
    (to.split("/").length > 2 ||
      from.replaceAll("\\", "/").endsWith(`/${path.basename(files.root)}/${to}`));

  return [...candidates].flatMap((file): AuditWarning[] => {
    const text = files.text(file) ?? "";
    if (text.search(pattern) < 0 || gitIgnores(files.root)(file)) return [];
    const rows = text.split("\n");
    const found = (isScript(file) || file === SETTINGS ? rows : withoutAsides(rows)).flatMap(
      (row, at) =>
        (isScript(file) && /^\s*(\/\/|\/?\*)/.test(row) ? [] : (row.match(pattern) ?? [])).flatMap(
          (written) => {
            const from = written.replace(/[./]+$/, "");
            const to = placeInProject(files, from);
            return to ? { line: at + 1, from, to } : [];
          },
        ),
    );
    const [first] = found;
    if (!first) return [];
    const more = groupBy(found, ({ from }) => from).size - 1;
    // Paths in the settings start from .pi/. In code, and for the folder itself, it depends on where that runs.
    const edits = found.map((edit) => ({
      ...edit,
      to: file === SETTINGS ? `../${edit.to}` : edit.to,
    }));
    const isSure = !isScript(file) && found.every(isThisCheckout);
    const advice = isSure ? `Write ${edits[0]?.to}.` : "Write it from the project's root.";
    const message = `${file}:${first.line} names ${first.from}${more > 0 ? ` and ${more} more` : ""}, which is there only in one person's checkout. ${advice}`;
    return [
      {
        code: "author-path",
        message,
        path: file,
        line: first.line,
        fix: isSure ? editing(file, edits) : undefined,
      },
    ];
  });
}

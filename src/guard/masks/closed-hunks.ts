// Finds the hunks of closed files in a diff, as git and `diff -u` print one.

/** `git log --graph` draws before each line. */
const GIT_HEADER = /^([|*/\\_ ]*)diff --(?:git|cc|combined) (.+?)\r?$/;
const FILE_HEADER = /^(?:---|\+\+\+) ([^\t\r]+)/;
const HUNK_LINE = /^([ +\\-]|@@|\r?$)/;
const BINARY_LINE = /^(literal \d+|delta \d+|[A-Za-z][!-~]{5,65})?\r?$/;

export const HUNKS_MASK = /\[The guard left out the changes to .*, a closed file\.\]/;

/** Gives each closed file's lines to `replace`, which says what stands in their place. */
export function replaceClosedHunks(
  text: string,
  isClosed: (name: string) => boolean,
  replace = (name: string, _lines: string[]) =>
    `[The guard left out the changes to ${name}, a closed file.]`,
): string {
  if (!text.includes("@@ -") && !text.includes("GIT binary patch")) return text;
  const lines = text.split("\n");
  const kept: string[] = [];
  let graph = 0;
  let names: string[] = [];
  const lineAt = (at: number) => lines[at]?.slice(graph) ?? "";
  const startsFile = (at: number) =>
    lineAt(at).startsWith("--- ") &&
    lineAt(at + 1).startsWith("+++ ") &&
    lineAt(at + 2).startsWith("@@");

  for (let at = 0; at < lines.length; at++) {
    const header = GIT_HEADER.exec(lines[at] ?? "");
    if (header) [graph, names] = [header[1]?.length ?? 0, namesInHeader(header[2] ?? "")];
    else if (startsFile(at))
      names = [at, at + 1].flatMap((one) =>
        withoutPrefix(FILE_HEADER.exec(lineAt(one))?.[1] ?? ""),
      );
    const isBinary = lineAt(at).startsWith("GIT binary patch");
    const closed = isBinary || /^@@+ -/.test(lineAt(at)) ? names.find(isClosed) : undefined;
    if (!closed) {
      kept.push(lines[at] ?? "");
      continue;
    }
    let end = at + 1;
    const belongs = isBinary ? BINARY_LINE : HUNK_LINE;
    let left = linesPromised(lineAt(at));
    for (; end < lines.length && !GIT_HEADER.test(lines[end] ?? ""); end++) {
      const line = lineAt(end);
      if (line.startsWith("@@")) left = linesPromised(line);
      else if (line.startsWith("\\")) continue;
      else if (left <= 0 || !belongs.test(line) || startsFile(end)) break;
      else left -= /^[+-]/.test(line) ? 1 : 2;
    }
    while (lines[end - 1] === "") end--;
    kept.push(
      replace(
        closed,
        lines.slice(at + 1, end).map((line) => line.slice(graph)),
      ),
    );
    at = end - 1;
  }
  return kept.join("\n");
}

/** The old and the new lines of a hunk together. That of a merge has no such plain count. */
function linesPromised(header: string): number {
  const counts = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/.exec(header);
  return counts ? Number(counts[1] ?? 1) + Number(counts[2] ?? 1) : Number.POSITIVE_INFINITY;
}

/** With a space in a name, only the lines that follow the header tell the two apart. */
const namesInHeader = (both: string): string[] =>
  (both.match(/"(?:\\.|[^"\\])*"|\S+/g) ?? []).flatMap(withoutPrefix);

/** Git may put `a/`, `b/` or another letter first, or nothing. It writes unusual bytes in octal, within quotes. */
function withoutPrefix(written: string): string[] {
  const bytes = /^"(.*)"$/
    .exec(written)?.[1]
    ?.replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : code,
    );
  const name =
    bytes && /\\[0-7]/.test(written) ? Buffer.from(bytes, "latin1").toString() : (bytes ?? written);
  return name === "/dev/null" ? [] : [name.replace(/^[abciwo12]\//, ""), name];
}

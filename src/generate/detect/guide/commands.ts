// The commands that a guide tells its reader to run.
import type { Candidate } from "../commands/candidates.ts";
import { inFolder } from "../commands/steps.ts";
import { Directory } from "../directory.ts";
import type { ProjectFiles } from "../project-files.ts";
import { STACKS } from "../stacks.ts";
import { isInBadList } from "./prohibitions.ts";
import { placeOf, type Statement, sentencesOf } from "./statements.ts";

export interface Given extends Candidate {
  /** What the guide says of it, such as "Run all tests". */
  label: string;
  /** The heading, and the sentence that introduces its list or its block. */
  context: string;
  /** It stands by itself, and not in a longer sentence. */
  isListed: boolean;
  /** It is a step of a release, and no everyday command. */
  isForRelease: boolean;
}

/** It starts with a program, perhaps after variables. */
const COMMAND = /^([A-Z_]+=\S* )*[a-z./][\w./-]*( .+)?$/;
const WARNING =
  /\b(never|not|don't|avoid|instead of|rather than|wrong|bad|deprecated|no longer)\b|^running|[❌🚫⛔✗]/iu;
const MARKERS = STACKS.flatMap(({ markers }) => markers);
const FOR_RELEASE = /^(?!.*\b(build|pull request|PR)).*\b(releas(e|es|ing)|publishing)\b/i;
const MOST_COMMANDS = 300;

export function commandsIn(statements: Statement[], files: ProjectFiles): Given[] {
  const root = new Directory(files);
  /** What "Run these from `app/`" says holds to the end of its section. */
  let section = { headings: [] as string[], folder: "" };
  const given = statements.flatMap((statement) => {
    const { kind, headings, intro, text: whole, above = [] } = statement;
    if (headings !== section.headings)
      section = { headings, folder: folderNamed(headings.at(-1) ?? "", files) ?? "" };
    if (kind === "paragraph" && /\b(run|commands?)\b/i.test(whole))
      section.folder = folderNamed(whole, files) ?? section.folder;
    if (isInBadList(statement)) return [];
    const context = `${headings.at(-1) ?? ""}. ${sentencesOf(intro?.text ?? "").at(-1) ?? ""}`;
    const around = [whole, ...above.toReversed(), intro?.text ?? ""];
    return (kind === "code" ? inCode(statement) : inProse(statement)).flatMap(({ text, label }) => {
      const [, to, command = ""] =
        /^\(?(?:cd (\S+) ?(?:&&|;) ?)?(.*?)(?: && cd [-./]+)?(?:(?<=^\(.*)\))?$/.exec(text) ?? [];
      // A lone path is a command only if it is a script.
      const isPlace =
        /^\S*\/\S*$/.test(command) &&
        (/\/$|\.(?!(sh|py)$)\w+$/.test(command) || root.hasFolder(command));
      if (isPlace || !COMMAND.test(command) || /^cd /.test(command)) return [];
      const said = () =>
        around.map((words) => folderNamed(words, files)).find((one) => one !== undefined);
      const folder = to ? inFolder("", to) : (said() ?? section.folder);
      return {
        command,
        // After `git clone`, a guide goes into a folder that is the root.
        folder: folder && root.hasFolder(folder) ? folder : "",
        source: placeOf(statement),
        label,
        context,
        isForRelease: [headings.at(-1), intro?.text].some((words) => FOR_RELEASE.test(words ?? "")),
        isListed: kind === "code" || !/\b(then|and) (run|use)\b/.test(label),
      };
    });
  });
  // A sentence leaves out the `cd` that the list of commands has.
  const hasCd = (one: Given) =>
    given.some(({ command, folder }) => folder && command === one.command);
  return given.slice(0, MOST_COMMANDS).filter((one) => one.folder || one.isListed || !hasCd(one));
}

/** The package that these words say to run something in. "" is the root. */
function folderNamed(words: string, files: ProjectFiles): string | undefined {
  if (/\b(from|in|at) (the )?(\w+ )?root\b/i.test(words)) return "";
  const names = words.matchAll(
    /\b(?:in|from|inside|within|into) (?:the )?`?(?:\.?\/)?([\w@][\w@./-]*)/gi,
  );
  const isPackage = (folder: string) =>
    files.namesIn(folder).some((name) => MARKERS.some((marker) => marker.test(name)));
  return [...names].map(([, name = ""]) => name.replace(/[./]+$/, "")).find(isPackage);
}

interface Written {
  text: string;
  label: string;
}

function inCode({ text, above = [] }: Statement): Written[] {
  const bare = (line: string) => line.trim().replace(/^[$%>] /, "");
  if (text.endsWith("\\")) return [];
  const continued = above.slice(above.findLastIndex((line) => !line.endsWith("\\")) + 1);
  const whole = [...continued.map((line) => line.slice(0, -1)), text].join(" ");
  const [, command = "", comment] = /^(.*?)(?:\s+#\s*(.*))?$/.exec(bare(whole)) ?? [];
  const paragraph = above.slice(above.findLastIndex((line) => !line.trim()) + 1).map(bare);
  const heading = paragraph.findLast((line) => line.startsWith("#"))?.replace(/^#+\s*/, "");
  if (
    [comment, heading].some((words) =>
      /^(never|do not|don't|wrong|bad|avoid|[❌🚫⛔✗])/iu.test(words ?? ""),
    )
  )
    return [];
  const cd = above.map((line) => /^cd \S+(?=\s*(#|$))/.exec(bare(line))?.[0]).findLast(Boolean);
  const line = command.replace(/\s+/g, " ");
  return [
    {
      text: cd && !/^\(?cd /.test(line) ? `${cd} && ${line}` : line,
      label: comment ?? heading ?? "",
    },
  ];
}

function inProse({ text, kind }: Statement): Written[] {
  const clauses =
    kind === "row"
      ? [text]
      : sentencesOf(text).flatMap((one) => one.split(/; | [—–] (?=use )|, (?=use )/));
  return clauses.flatMap((clause) =>
    [...clause.matchAll(/`([^`]+)`/g)].flatMap(({ 1: span = "", index }) => {
      const before = clause.slice(0, index).replace(/`[^`]*`/g, "");
      // "We use `ruff`" names a tool, and gives no command.
      const isName = !/[ /]/.test(span.trim()) && !/(\brun|:) $/i.test(before);
      if (isName || WARNING.test(before)) return [];
      return {
        text: span.trim().replace(/^\$ /, ""),
        label: clause.replace(/`[^`]*`/g, "").trim(),
      };
    }),
  );
}

// Files that an instruction sends the model to, and that never came with it.

import path from "node:path";
import { gitIgnores } from "../../generate/project/git-ignores.ts";
import { repositoryTop } from "../../generate/project/repository.ts";
import { attempt } from "../../shared/disk.ts";
import { splitOnNul } from "../../shared/git.ts";
import { isOutside } from "../../shared/input/files.ts";
import { some } from "../../shared/input/some.ts";
import type { AuditWarning, Finding } from "../finding.ts";
import type { Harness } from "../read/harness.ts";
import { type Row, rowsOf } from "../read/markdown.ts";
import { instructionsIn } from "../stale/mentions.ts";
import { outputsIn, type Reference, referencesIn } from "../stale/references.ts";

const LINK = /\[[^\]\n]+\]\(<?([^)\s>#?]+)[^)]*\)/g;
const IS_PATH = /^(?![a-z]+:|\/)[\p{L}\p{N}_.%@ /-]+(\.[a-z]{1,5}|\/)$/u;
/** The folders that the format of skills gives them. */
const BUNDLED = /^(\.\/)?(references?|scripts)\//;
const A_FILE = /^[\w.][\w./-]*\/[\w.-]+\.[a-z]{1,5}$/;
/** What programs and agents keep as they run. */
const STATE = /\.(jsonl?|log|db|csv)$/;
/** No step depends on what is listed under such a heading. */
const FURTHER = /^#+ .*\b(related|see also|further|other skills|resources|references)\b/i;
const EXAMPLE =
  /(^|[/_.-])(path\/to|foo|bar|example|my|your|name|xxx?|file|some|custom|new|N+|X+|YYYY|\d{4}-\d\d)([/_.-]|$)|\.\.\./;
/** What stands before a path that is to be run, or read. */
const RUN =
  /(\b(python[\d.]*|node|bash|sh|bun|tsx|ruby|source|run) +(-[\w-]+ +)*|^\s*(\$ )?(?=\.\/))[`"]?$/i;
const READ =
  /\b(read|see|follow|consult|refer to|load|(defined|described|documented|lives?) in|via|per)\b[^.`]{0,30}`?$/i;

const linksIn = ({ text, line }: Row) =>
  [...text.replace(/(?<!\[)`[^`]*`(?!\])|"[^"]*"/g, "").matchAll(LINK)]
    .map(([, target = ""]) => ({ name: attempt(() => decodeURI(target)) ?? target, line }))
    .filter(({ name }) => IS_PATH.test(name));

/** `explained` are the lines of which git shows what became. */
export async function deadLinks(
  harness: Harness,
  findings: Finding[],
  explained: (file: string, line?: number) => boolean,
): Promise<AuditWarning[]> {
  const { files, git, records } = harness;
  const isIgnored = gitIgnores(files.root);
  const kinds = new Map(findings.map((one) => [one.path, one.kind]));
  const instructions = instructionsIn(harness, findings).filter(
    (file) => records.lock.get(file)?.base !== files.text(file),
  );
  const made = new Set(instructions.flatMap((file) => outputsIn(files.text(file) ?? "")));

  function deadIn(file: string) {
    const text = files.text(file) ?? "";
    const rows = rowsOf(text);
    const rowAt = (line: number) => rows[line - (rows[0]?.line ?? 0)];
    const folders = [file, files.real(file)].map((place) => path.dirname(place));
    const isSkill = kinds.get(file) === "skill";
    /** A skill is often written for any project, so only what is its own, or the harness's, is expected. */
    const isRelied = ({ name, line }: Reference) => {
      const row = rowAt(line);
      if (!row || /^(md|markdown)$/.test(row.language) || !A_FILE.test(name) || made.has(name))
        return false;
      const before = row.text.slice(0, row.text.indexOf(name));
      const isSent =
        RUN.test(row.text.startsWith("./") ? "run " : before) ||
        (!row.isCode && !STATE.test(name) && READ.test(before));
      const isOwn = /^(\.\/)?\.(pi|agents)\//.test(name);
      if (isSkill)
        return (
          (isOwn || BUNDLED.test(name)) && (isSent || (!row.isCode && /^references?\//.test(name)))
        );
      const isOfProject = files.shape(name.replace(/^\.\//, "").split("/")[0] ?? "") === "folder";
      if (RUN.test(before) && !/\bcd /.test(text)) return true;
      return isOfProject && (isSent || (!kinds.has(file) && !row.isCode && before.endsWith("`")));
    };
    const references = referencesIn(text);
    const prose = rows.filter(({ isCode }) => !isCode);
    let isFurther = false;
    const linked = prose.flatMap((row) => {
      if (row.text.startsWith("#")) isFurther = FURTHER.test(row.text);
      return linksIn(row).filter(
        ({ name }) => !made.has(name) && !(isFurther && name.startsWith("../")),
      );
    });
    return [
      ...linked.map((one) => ({ ...one, isLink: true })),
      ...references.filter(isRelied).map((one) => ({ ...one, isLink: false })),
    ].filter(({ name }) => {
      const places = [...folders, "."].map((folder) =>
        files.relative(path.resolve(files.at(folder), name)),
      );
      const mayBeThere = (place: string) =>
        files.shape(place) || kinds.has(place) || (!isOutside(place) && isIgnored(place));
      const isPis = /^(docs|examples)\//.test(name) && harness.pi?.files?.shape(name);
      return !isPis && !EXAMPLE.test(name) && !places.every(isOutside) && !places.some(mayBeThere);
    });
  }

  const found = instructions.map((file) => ({ file, dead: deadIn(file) }));
  // A path may be written from the folder of a package.
  const isSearched = repositoryTop(files.root) && found.some(({ dead }) => dead.length > 0);
  const tracked = isSearched
    ? `/${splitOnNul(await git.ask(["ls-files", "-zco", "--exclude-standard"])).join("\n/")}\n`
    : "";
  return found.flatMap(({ file, dead }): AuditWarning[] => {
    const told = new Set(dead.filter(({ line }) => explained(file, line)).map(({ name }) => name));
    const left = dead
      .filter(
        ({ name, isLink }) =>
          !told.has(name) && (isLink || !tracked.includes(`/${name.replace(/^\.\//, "")}\n`)),
      )
      .sort((a, b) => a.line - b.line);
    const names = [...new Set(left.map(({ name }) => name))];
    const line = left[0]?.line;
    const message = `${file}:${line} points to ${some(names, 3)}, which ${names.length > 1 ? "are" : "is"} not there. Add what is missing, or correct the path.`;
    return line ? [{ code: "dead-link", message, path: file, line }] : [];
  });
}

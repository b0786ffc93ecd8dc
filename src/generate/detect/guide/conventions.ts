// The project's own conventions that the model would not otherwise be told: those of CONTRIBUTING.md, and those that its history shows.
import { gitList } from "../../../shared/git.ts";
import { repositoryTop } from "../../project/repository.ts";
import type { Found } from "../found.ts";
import type { ProjectFiles } from "../project-files.ts";
import type { Guide } from "./guide.ts";
import { type Statement, sentencesOf, spansIn } from "./statements.ts";

const STYLE = /\b(style|conventions|standards|(code|coding) (guidelines|quality|rules))\b/i;
const NOT_CODE =
  /conduct|issue|doc(s|umentation)|translat|bug|releas|writing|avoid|reject|commit|\bPR|pull request|branch|\bgit\b/i;
const RULE =
  /^(use|prefer|avoid|never|always|do not|don't|keep|put|name|write|add|include|no|all|every|each|wrap|return|import|prefix|sort|place|document)\b|\b(must|should)\b/i;
/** It leans on the text around it, or is about a tool that the commands run anyway. */
const NOT_ALONE =
  /\b(this|these|that is|above|below|following|here|see|also|otherwise|editor|IDE|run|format\w*|lint\w*|install\w*)\b|^(it|they)\b|[:,]$/i;
const KEEP_OUT =
  /^(please )?(do not|don't|never) (manually )?(edit|modify|change|update|touch|bump) (the )?`/i;
const MOST = { quoted: 5, length: 160, sections: 3 };

const COMMIT_TYPE = /^(feat|fix|docs|style|refactor|perf|test|build|ci|chore|revert)(\(.+?\))?!?: /;
const COMMITS = { read: 40, least: 10, share: 0.9 };

export function detectConventions(files: ProjectFiles, { sent, all }: Guide): Found[] {
  const told = sent.map(({ text }) => text).join("\n");
  const unsent = all
    .slice(sent.length)
    .filter(({ file }) => /\.md$/i.test(file) && !/claude|copilot/i.test(file));
  const rules = [
    ...quoted(unsent).filter(({ value }) => !spansIn(value).every((span) => told.includes(span))),
    ...sections(unsent).filter(({ source }) => !told.includes(source)),
    ...(/commit (message|format|guideline|style|convention)|conventional.commit/i.test(told)
      ? []
      : commitStyle(files)),
    ...(/sign(ed)?.off/i.test(told) ? [] : signOff(unsent)),
  ];
  return rules.map((rule) => ({ key: "conventions", ...rule }));
}

type Rule = Pick<Found, "value" | "source">;

const isAboutStyle = ({ headings }: Statement): boolean =>
  STYLE.test(headings.at(-1) ?? "") && !headings.slice(-2).some((one) => NOT_CODE.test(one));

/** Word for word, and only a rule that names something: "write clear code" is worth no tokens. */
function quoted(statements: Statement[]): Rule[] {
  const rules = statements.flatMap((statement, index) => {
    const { text, kind, intro, headings, file } = statement;
    if (kind === "code" || headings.some((one) => /releas|translat/i.test(one))) return [];
    const isWhole =
      kind === "item" &&
      intro?.kind !== "item" &&
      statements[index + 1]?.intro !== statement &&
      !/\bnot\b|avoid|\bfor\b/i.test(intro?.text ?? "");
    const isRule = isWhole && isAboutStyle(statement) && RULE.test(text) && text.includes("`");
    const [first = ""] = sentencesOf(text);
    const rule = isRule || (KEEP_OUT.test(first) && intro?.kind !== "item") ? text : "";
    const words = rule.replace(/`[^`]*`/g, "X");
    return rule && rule.length <= MOST.length && !NOT_ALONE.test(words)
      ? { value: `${rule.replace(/[^.!]$/, "$&.")} (${file})`, source: file }
      : [];
  });
  return rules.slice(0, MOST.quoted);
}

/** Where the rest is, if there is more than a few lines of it. */
function sections(statements: Statement[]): Rule[] {
  const titleOf = ({ headings }: Statement) =>
    headings.find((one) => STYLE.test(one) && !NOT_CODE.test(one));
  const about = statements.filter(titleOf);
  const file = about[0]?.file;
  const inFile = about.filter((one) => one.file === file);
  if (!file || inFile.map(({ text }) => text).join().length < 500) return [];
  const titles = [...new Set(inFile.map((one) => `"${titleOf(one)}"`))].slice(0, MOST.sections);
  return [
    { value: `Before you write code, read ${titles.join(" and ")} in ${file}.`, source: file },
  ];
}

function commitStyle({ root }: ProjectFiles): Rule[] {
  if (!repositoryTop(root)) return [];
  const log = gitList(root, [
    "log",
    "-z",
    `-${COMMITS.read}`,
    "--no-merges",
    "--no-show-signature",
    "--format=%an %x01%s",
  ]);
  // A bot's subjects say nothing of what people write.
  const subjects = log
    .filter((line) => !/bot\b.*\p{Cc}/iu.test(line))
    .map((line) => line.replace(/.*\p{Cc}/u, ""));
  const typed = subjects.filter((subject) => COMMIT_TYPE.test(subject));
  if (subjects.length < COMMITS.least || typed.length < subjects.length * COMMITS.share) return [];
  const scoped = typed.filter((subject) => /^\w+\(/.test(subject)).length > typed.length / 2;
  const value = `Commit subjects follow Conventional Commits, such as \`fix${scoped ? "(scope)" : ""}: …\`.`;
  return [{ value, source: "git log" }];
}

function signOff(statements: Statement[]): Rule[] {
  const said = statements.find(
    ({ text }) =>
      /Signed-off-by|git commit (-s|--signoff)\b/.test(text) && !/\b(not|no)\b/.test(text),
  );
  return said
    ? [{ value: `A commit needs a sign-off: \`git commit -s\`. (${said.file})`, source: said.file }]
    : [];
}

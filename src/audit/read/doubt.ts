// "Nothing reads it" is a claim about the whole project. So before it stands, the project is searched for the file's name.
import path from "node:path";
import { escapeRegExp } from "../../guard/rules/glob.ts";
import { contextFiles, RESOURCE_TYPES } from "../../pi/resources.ts";
import type { Finding } from "../finding.ts";
import { unanswered } from "../history.ts";
import { USERS_OWN } from "../inventory/strays.ts";
import { unknown } from "../judgement.ts";
import type { Harness } from "./harness.ts";

const MOST_READ = 300;
const PROSE = /\.(mdx?|txt|rst|html?)$/i;
/** These name files in order to leave them out, or as a record. */
const NO_READER =
  /(^|\/)\.\w*(ignore|attributes)$|\.(jsonl|log|patch|diff)$|^\.pi\/(harness\.yaml|probes\/)/;

/** Turns a judgement into `unknown` where some file of the project may be the reader that audit did not find. */
export async function doubtAbsences(findings: Finding[], harness: Harness): Promise<void> {
  const { records } = harness;
  const gone = findings.filter(({ status }) => status === "missing").map((one) => one.path);
  const claims = findings.filter(
    ({ status, code, path: file }) =>
      status !== "unknown" &&
      (code === "rules-not-read" || code === "chain-not-run" || code === "misplaced") &&
      !records.lock.has(file) &&
      !gone.some((old) => stemOf(old) === stemOf(file)),
  );
  if (claims.length === 0) return;
  await searchForReaders(claims, findings, harness).catch((error) => {
    harness.warnings.push(unanswered("The search for what reads each file", error));
    for (const claim of claims)
      doubt(claim, "Pi does not read it by itself, and the project could not be searched.");
  });
}

function doubt(claim: Finding, reason: string): void {
  const next = "If the project uses it in a way of its own, nothing is wrong.";
  Object.assign(claim, unknown(claim.code ?? "no-origin", reason, next), {
    fix: undefined,
    blockedBy: undefined,
  });
}

async function searchForReaders(
  claims: Finding[],
  findings: Finding[],
  harness: Harness,
): Promise<void> {
  const { files, records, git } = harness;
  // The model opens what its instructions name. Other prose only describes.
  const instructions = new Set([
    ...contextFiles(files, harness.global.folder),
    ...findings
      .filter(({ status, kind }) => status === "built" && kind !== "other")
      .map((one) => one.path),
  ]);
  const holders = (await git.filesHolding([...new Set(claims.flatMap(namesOf))]))
    .filter((file) => !NO_READER.test(file) && (!PROSE.test(file) || instructions.has(file)))
    .filter((file) => !(records.lock.has(file) && /^\.pi\/(lib|extensions)\//.test(file)))
    .slice(0, MOST_READ);
  const isOwnFolder = ({ path: file }: Finding) =>
    USERS_OWN.test(file) || /^\.pi\/(AGENTS|CLAUDE)\./.test(file);
  const mover = claims.some(isOwnFolder) ? await agentFolderMover(harness) : undefined;

  for (const claim of claims) {
    const mayRead = (file: string) =>
      file !== claim.path &&
      (claim.code === "misplaced" || !PROSE.test(file)) &&
      namesOf(claim).some((name) => mentions(files.text(file) ?? "", name));
    const reader = holders.find(mayRead);
    const reason =
      mover && isOwnFolder(claim)
        ? `Pi does not read it in a project, but ${mover} may make .pi Pi's own folder.`
        : reader &&
          `Pi does not read it by itself. ${reader} names it, and audit cannot tell what for.`;
    if (reason) doubt(claim, reason);
  }
}

const stemOf = (file: string): string =>
  path.posix.basename(file).toLowerCase().split(".")[0] ?? "";

/** What a reader would have to say: the file's name, its path, or a folder that is not one of Pi's. */
function namesOf({ code, path: file }: Finding): string[] {
  if (code !== "misplaced") return [path.posix.basename(file)];
  const parts = file.split("/");
  const isPis = (folder: string) =>
    RESOURCE_TYPES.some((type) => folder === `.pi/${type}` || folder === `.agents/${type}`);
  const folders = parts.slice(2).map((_, index) => parts.slice(0, index + 2).join("/"));
  const inPi = parts.length > 2 ? [parts.slice(1).join("/")] : [];
  return [file, ...inPi, ...folders.filter((folder) => !isPis(folder))];
}

function mentions(text: string, name: string): boolean {
  // SYSTEM.md at the root is not .pi/SYSTEM.md.
  const before = /^(APPEND_)?SYSTEM\.md$/.test(name) ? "(?<!\\.pi/)" : "";
  return new RegExp(`${before}(?<![\\w-])${escapeRegExp(name)}(?![\\w-])`).test(text);
}

/** The file that has Pi take the project's `.pi/` for the user's own folder, if one may. */
export async function agentFolderMover({ files, git }: Harness): Promise<string | undefined> {
  const holders = await git.filesHolding(["PI_CODING_AGENT_DIR", "--agent-dir"]);
  const sets =
    /--agent-dir|PI_CODING_AGENT_DIR["'\]]*\s*(?:[:?]?=(?!=)|:(?![-?+])|,)|setenv PI_CODING/;
  const namesPi = /(?<!~\/|HOME\}?\/|homedir\(\), ["'])\.pi\/?(?![\w/-])/;
  return holders
    .slice(0, MOST_READ)
    .find((file) => [sets, namesPi].every((pattern) => pattern.test(files.text(file) ?? "")));
}

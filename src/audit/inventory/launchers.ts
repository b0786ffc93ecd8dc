// Scripts that start Pi with flags, and so load what Pi would not find by itself.
import path from "node:path";
import { repositoryTop } from "../../generate/project/repository.ts";
import type { ResourceType } from "../../pi/resources.ts";
import { type Files, foldersAbove } from "../../shared/input/files.ts";
import { isScript } from "../../shared/input/script.ts";
import { lineAt } from "../../shared/yaml-slip.ts";
import type { AuditWarning } from "../finding.ts";
import { type History, unanswered } from "../history.ts";

const TYPE_OF_FLAG: Record<string, ResourceType> = {
  "-e": "extensions",
  "--extension": "extensions",
  "--skill": "skills",
  "--prompt-template": "prompts",
  "--theme": "themes",
};
const PROMPT_FLAGS = ["--system-prompt", "--append-system-prompt"];

/** Where launchers usually are. Git finds the others. */
const AT_ROOT =
  /^(\.?justfile|(gnu)?makefile|package\.json|taskfile\.ya?ml|\.?mise\.toml|\.envrc|.*\.(sh|bat|cmd|ps1|just))$/i;
const IN_FOLDER = /\/(justfile|[^./]+|[^/]*\.(sh|bash|zsh|bat|cmd|ps1|just))$/i;
const FOLDERS = ["scripts", "bin", ".pi", ".pi/scripts", ".pi/bin"];
const MOST_PER_FOLDER = 30;
const MOST_FOUND = 300;

/** Reading every file of a larger repository would take longer than the rest of the audit. */
const MOST_SEARCHED = 10_000;
const LIKELY_PLACES = [
  ".pi",
  ":(glob)*",
  ":(glob)*/*",
  "*.sh",
  "*/package.json",
  "*/Makefile",
  "*ustfile",
];

/** A command in one of these is only shown, or only tested. */
const NO_LAUNCHER =
  /\.(mdx?|txt|rst|html?|jsonl|log|patch|diff|snap)$|(^|\/)(tests?|__tests__|fixtures|examples?|docs?)\/|[._-](test|spec)\.\w+$/i;
const COMMENT_OR_IMPORT = /^[ \t]*(#|\/\/|\/?\*(?![)|])|import\b).*/gm;
const STARTS_PI =
  /(?<![\w./-])pi(?![\w./-])|\/pi["' ]|\$[({]?PI(?:_BIN|_CMD)?\b|pi-coding-agent\/dist/;

const VARIABLE = String.raw`\$\{[^}\n]*\}|\$\([^)\n]*\)|\$\w+|\{\{[^}\n]*\}\}`;
const WORD = `(?:${VARIABLE}|[\\w./@~:*-])+`;
const FLAG_AND_VALUE = new RegExp(
  String.raw`(?<![\w-])(-e|--[a-z-]+)(?:\\?["'], *|(?:[ =]|\\\n)+)\\?["'\x60]?(?:\$\((?:cat |< ?)"?)?(${WORD})`,
  "g",
);

export interface Launchers {
  /** What the scripts have Pi load. */
  loads: { type: ResourceType; path: string }[];
  /** Each file that goes into the system prompt by a flag, and the script that passes it. */
  prompts: Map<string, string>;
  /** Extensions that a script passes outright, and that are not there. */
  lost: { path: string; script: string; line: number }[];
  /** Extensions that a script passes outright. */
  picks: { path: string; script: string; line: number }[];
  /** Says that only the usual places were looked in. */
  gap?: AuditWarning;
}

export async function findLaunchers(files: Files, git: History): Promise<Launchers> {
  const launchers: Launchers = { loads: [], prompts: new Map(), lost: [], picks: [] };
  const searching = filesWithFlags(files.root, git).catch((error) => {
    launchers.gap = unanswered("The search for scripts that start Pi", error);
    return [];
  });
  const pick = (folder: string, pattern: RegExp) =>
    files
      .list(folder)
      .filter((file) => pattern.test(file) && files.isFile(file))
      .slice(0, MOST_PER_FOLDER);
  const usual = [...pick(".", AT_ROOT), ...FOLDERS.flatMap((folder) => pick(folder, IN_FOLDER))];
  // A folder with a `.pi/` of its own is another project, or a kept copy of this one.
  const isOfAnother = (file: string) =>
    foldersAbove(file).some(
      (folder) => folder !== "." && files.shape(`${folder}/.pi`) === "folder",
    );
  const others = (await searching)
    .filter((file) => !NO_LAUNCHER.test(file) && !isOfAnother(file))
    .slice(0, MOST_FOUND);

  for (const script of new Set([...usual, ...others])) {
    const text = withFolders((files.text(script) ?? "").replace(COMMENT_OR_IMPORT, ""));
    if (STARTS_PI.test(text))
      read(launchers, files, { script, text, isUsual: usual.includes(script) });
  }
  return launchers;
}

/** Puts in the value of each variable that is plainly set to a folder of `.pi/`. */
function withFolders(text: string): string {
  const set = [...text.matchAll(/^(\w+) *:?= *["']?(\.pi[\w/-]*)["']?$/gm)];
  return text.replace(new RegExp(VARIABLE, "g"), (variable) => {
    const name = variable.replace(/\W/g, "");
    return set.find((one) => one[1] === name)?.[2] ?? variable;
  });
}

async function filesWithFlags(root: string, git: History): Promise<string[]> {
  const tracked = repositoryTop(root) ? await git.tracked() : [];
  const among = tracked.length > MOST_SEARCHED ? LIKELY_PLACES : [];
  return git.filesHolding([...Object.keys(TYPE_OF_FLAG), ...PROMPT_FLAGS], among);
}

/** Whether a script has a default export, and takes Pi's API. */
export const looksLikeExtension = (text = ""): boolean =>
  /(^|;) *(export\s+default\b|module\.exports\s*=)/m.test(text) &&
  /\bExtensionAPI\b|\(\s*pi\s*[,:)]|\bpi\s*=>|\.register(Tool|Command)\(/.test(text);

function read(
  launchers: Launchers,
  files: Files,
  { script, text, isUsual }: { script: string; text: string; isUsual: boolean },
): void {
  const placesOf = (word: string) =>
    [".", path.posix.dirname(script)]
      .map((folder) => files.glob(path.posix.join(folder, asGlob(word))))
      .find((found) => found.length > 0) ?? [];

  for (const { 1: flag = "", 2: word = "", index } of text.matchAll(FLAG_AND_VALUE)) {
    const type = TYPE_OF_FLAG[flag];
    if (/[*~:]|^\//.test(asGlob(word)) || !/\w/.test(asGlob(word))) continue;
    const [place] = placesOf(word);
    if (place && PROMPT_FLAGS.includes(flag)) launchers.prompts.set(place, script);
    if (type && type !== "extensions" && place) launchers.loads.push({ type, path: place });
    // Other programs have an -e too.
    const line = lineAt(text, index);
    const isPis =
      /extensions?\//.test(word) ||
      (STARTS_PI.test(text.split("\n")[line - 1] ?? "") && (isScript(word) || word.includes("/")));
    if (type !== "extensions" || !isPis) continue;
    if (place) launchers.picks.push({ path: place, script, line });
    if (place) launchers.loads.push({ type, path: place });
    else if (isUsual && asGlob(word) === word)
      launchers.lost.push({ path: files.relative(word), script, line });
  }

  // The path may reach the flag through a variable.
  if (!/(?<![\w-])(-e|--extension)(?![\w-])/.test(text)) return;
  const isExtension = (file: string) =>
    !NO_LAUNCHER.test(file) && looksLikeExtension(files.text(file));
  const words = new Set(text.match(new RegExp(WORD, "g")));
  for (const word of [...words].filter((one) => isScript(one) && /^[\w.]/.test(asGlob(one)))) {
    for (const place of placesOf(word).filter(isExtension))
      launchers.loads.push({ type: "extensions", path: place });
  }
}

/** A variable at the start is taken for the project's folder or the script's, and any other for any name. */
const asGlob = (word: string): string =>
  word.replace(new RegExp(`^(${VARIABLE})/`), "").replace(new RegExp(VARIABLE, "g"), "*");

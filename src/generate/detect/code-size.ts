// How much code of each language a project has, in files. Large folders are sampled.
import { folderOf, type ProjectFiles } from "./project-files.ts";
import { DOCS, EXAMPLES, FIXTURES, OUTPUT, TESTS } from "./side-folders.ts";
import { LANGUAGES, ofAllStacks, patternOf } from "./stacks.ts";

/** The files of one language in one folder. */
export interface Code {
  folder: string;
  /** The name of the language's stack. */
  stack: string;
  language: string;
  size: number;
  /** The path of one of them. */
  example: string;
}

const NOT_WRITTEN_HERE =
  /(^|\/)(\.[^/]+|_*generated_*|gen|vendored|extern(al)?|deps|static|public|wwwroot|migrat(e|ions)|bench(es|marks?)?|\w+Tests)(\/|$)/;
const ASIDE = [NOT_WRITTEN_HERE, TESTS, FIXTURES, EXAMPLES, DOCS, OUTPUT];
/** Such code counts only in a project that has no other. */
const HELPERS = /^(scripts?|tools|hack|ci|website)(\/|$)/;
/** A phone app's shells, which Flutter or React Native wrote. */
const SHELL = /^(.*?\/)??(android|ios|macos|windows|linux)(?=\/|$)/;
const NOT_COUNTED = new RegExp(
  [
    `^(${patternOf("setUp", ".*")})$`,
    `^(${patternOf("generated")})$`,
    "[._](config|conf|d|min|gen|generated)\\.\\w+$",
    ...ofAllStacks(({ files }) => files?.tests?.source),
  ].join("|"),
);

const measured = new WeakMap<ProjectFiles, Code[]>();

/** Tests, docs, examples, and vendored and generated code are left out. */
export function codeOf(files: ProjectFiles): Code[] {
  const code = measured.get(files) ?? measure(files);
  measured.set(files, code);
  return code;
}

function measure(files: ProjectFiles): Code[] {
  const isShell = (folder: string) => {
    const shell = SHELL.exec(folder)?.[0];
    return (
      !!shell &&
      files.namesIn(folderOf(shell)).some((name) => /^(pubspec\.yaml|app\.json)$/.test(name))
    );
  };
  const all = files
    .folders()
    .filter((folder) => !ASIDE.some((kind) => kind.test(folder)) && !isShell(folder))
    .flatMap((folder) => codeIn(files, folder));
  const own = all.filter(({ folder }) => !HELPERS.test(folder));
  return own.length > 0 ? own : all;
}

function codeIn(files: ProjectFiles, folder: string): Code[] {
  const { names, weight } = files.sampleOf(folder);
  const found: Code[] = [];
  for (const name of names) {
    const kind = LANGUAGES.get(name.slice(name.lastIndexOf(".") + 1));
    if (!kind || !name.includes(".") || NOT_COUNTED.test(name)) continue;
    const known = found.find((one) => one.stack === kind.stack && one.language === kind.language);
    if (known) known.size += weight;
    else
      found.push({
        folder,
        stack: kind.stack,
        language: kind.language,
        size: weight,
        example: folder ? `${folder}/${name}` : name,
      });
  }
  return found;
}

export const sizeOf = (all: { size?: number }[]): number =>
  all.reduce((sum, { size = 0 }) => sum + size, 0);

// Package scripts, make targets and just recipes that the project once had.

import { parseJustfile } from "../../guard/scripts/justfile.ts";
import { splitOnNul } from "../../shared/git.ts";
import { asRecord, parseRecord } from "../../shared/narrow.ts";
import type { Repository } from "./gone-paths.ts";
import type { Mention, Runner } from "./references.ts";

const MOST_VERSIONS = 200;

interface Manifest {
  /** Its names at the project's root. */
  atRoot: string[];
  /** Git's pathspecs for any file that may define a task of this runner. */
  anywhere: string[];
  tasks(text: string): string[];
  /** What else the runner takes for a task's name. */
  others?(text: string): string[];
}

const keysOf = (text: string, ...keys: string[]): string[] =>
  keys.flatMap((key) => Object.keys(asRecord(parseRecord(text)[key])));

const MANIFESTS: Record<Runner, Manifest> = {
  script: {
    atRoot: ["package.json"],
    anywhere: ["*/package.json"],
    tasks: (text) => keysOf(text, "scripts"),
    others: (text) => [
      ...keysOf(text, "dependencies", "devDependencies"),
      "install",
      "publish",
      "version",
    ],
  },
  make: {
    atRoot: ["Makefile", "makefile", "GNUmakefile"],
    anywhere: ["*[Mm]akefile*", "*.mk"],
    // The guard's reader follows one branch of each conditional, and would search the disk for each old version.
    tasks: (text) =>
      (text.match(/^\w[\w ./-]*(?=::?(?![:=]))/gm) ?? []).flatMap((line) => line.split(" ")),
  },
  just: {
    atRoot: ["justfile", "Justfile", ".justfile"],
    anywhere: ["*[Jj]ustfile", "*.just"],
    tasks(text) {
      const { recipes, aliases, modules } = parseJustfile(text);
      return [...recipes.map(({ name }) => name), ...aliases.keys(), ...modules.keys()];
    },
  },
};

/** Of the mentions of this runner's tasks, those that a manifest at the root once had, and that none in the project has now. */
export async function goneTasks(
  { files, git, commits }: Repository,
  runner: Runner,
  mentions: Mention[],
): Promise<Mention[]> {
  const { atRoot, anywhere, tasks, others = () => [] } = MANIFESTS[runner];
  const absentFrom = (manifests: string[], named: Mention[]) => {
    const texts = manifests.map((file) => files.text(file) ?? "");
    const present = new Set(texts.flatMap((text) => [...tasks(text), ...others(text)]));
    // A pattern rule such as `test-%:` takes names that it does not spell out.
    const stems =
      runner === "make" ? texts.flatMap((text) => text.match(/^[\w-]+(?=%:)/gm) ?? []) : [];
    return named.filter(
      ({ name }) => !present.has(name) && !stems.some((stem) => name.startsWith(stem)),
    );
  };
  const absent = absentFrom(
    atRoot,
    mentions.filter((mention) => mention.runner === runner),
  );
  if (absent.length === 0) return [];

  const log = ["log", `-${MOST_VERSIONS}`, "--format=", "--raw", "--no-abbrev", "--no-renames"];
  const changes = await git.ask([...log, ...commits, "--", ...atRoot]);
  const versions = new Set(changes.match(/\b(?!0+\b)[\da-f]{40,}/g));
  if (versions.size === 0) return [];
  const input = [...versions].map((id) => `${id}\n`).join("");
  const blobs = await git.ask(["cat-file", "--batch"], input);
  const former = new Set(blobs.split(/^[\da-f]{40,} blob \d+\n/m).flatMap(tasks));
  const gone = absent.filter(({ name }) => former.has(name));
  if (gone.length === 0) return [];
  return absentFrom(splitOnNul(await git.ask(["ls-files", "-z", "--", ...anywhere])), gone);
}

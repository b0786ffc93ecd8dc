// What git would leave out, and what it would publish.

import path from "node:path";
import { type LeftOut, leftOutGroups, leftOutWarning } from "../../generate/plan/left-out.ts";
import { GITIGNORE, linesThatBringBack } from "../../generate/plan/reinclude.ts";
import { gitIgnores } from "../../generate/project/git-ignores.ts";
import { repositoryTop } from "../../generate/project/repository.ts";
import { isBundle } from "../../generate/render/runtime.ts";
import { findSecrets } from "../../guard/masks/secrets.ts";
import { lstat, slashed } from "../../shared/disk.ts";
import { type Files, foldersAbove, isOutside } from "../../shared/input/files.ts";
import type { AuditWarning, Finding } from "../finding.ts";
import type { Fix } from "../fix/fix.ts";
import type { Harness } from "../read/harness.ts";

const MOST_SECRETS = 20;
/** A pattern that looks for secrets. */
const IS_PATTERN = /\[\^|\.[*+]|\\[wS]/;

export async function leftOutByGit(harness: Harness, findings: Finding[]): Promise<AuditWarning[]> {
  const { files, records } = harness;
  const own = findings
    .filter(
      ({ path: file, kind }) => file.startsWith(".pi/") && kind !== "other" && files.isFile(file),
    )
    .map(({ path: file }) => file);
  const listed = [...new Set([...own, ...records.lock.keys()])];
  if (listed.length === 0 || !repositoryTop(files.root)) return [];

  const ruleFor = rulesOfGit(files);
  const seen = [...new Set(listed.flatMap((file) => asGitSees(files, file)))];
  const ignored = seen.filter((file) => ruleFor(file));
  // An ignore rule does nothing to a file that git tracks already.
  const tracked = new Set(ignored.length > 0 ? await harness.git.tracked(ignored) : []);
  const dropping = (file: string) => (tracked.has(file) ? undefined : ruleFor(file));
  return leftOutGroups(dropping, seen).map((group) => ({
    ...leftOutWarning(group),
    code: "git-ignored",
    path: group.files[0],
    fix: bringingBack(group, harness),
  }));
}

const rulesOfGit = (files: Files) => gitIgnores(files.root, { inPi: files.text(GITIGNORE) });

/** Git keeps a link as a link, and what it leads to where that lies. */
function asGitSees(files: Files, file: string): string[] {
  const real = slashed(path.relative(files.real("."), files.real(file)));
  if (real === file) return [file];
  const places = [file, ...foldersAbove(file)].reverse();
  const link = places.find((place) => place !== "." && lstat(files.at(place))?.isSymbolicLink());
  return [link ?? file, ...(isOutside(real) ? [] : [real])];
}

function bringingBack({ files: paths }: LeftOut, { files, programs }: Harness): Fix | undefined {
  const guard = programs.flatMap(({ entry, role }) =>
    role?.name === "guard" ? [entry, role.file] : [],
  );
  const extensions = programs.map(({ entry }) => entry);
  const textOf = (file: string) => files.text(file);
  const lines = linesThatBringBack({ root: files.root, paths, guard, extensions, textOf });
  if (lines.length === 0) return undefined;
  return { action: "unignore", lines, summary: `Add ${lines.join(" and ")} to ${GITIGNORE}.` };
}

export function secretWarnings(harness: Harness, findings: Finding[]): AuditWarning[] {
  const { files } = harness;
  const hiderOf = rulesOfGit(files);
  const present = findings.filter(
    ({ path: file, status }) => files.isFile(file) && !(isBundle(file) && status === "built"),
  );
  const parts = [...harness.units.keys()].flatMap((folder) => files.list(folder).slice(0, 50));
  const secrets = [...new Set([...present.map(({ path: file }) => file), ...parts])].flatMap(
    (file) => {
      // A test holds made-up secrets.
      const found =
        harness.isIgnored(file) || /\.(test|spec)\.\w+$/.test(file)
          ? []
          : findSecrets(files.text(file) ?? "")
              .filter(({ value }) => !IS_PATTERN.test(value))
              .slice(0, MOST_SECRETS);
      return (found.length > 0 && hiderOf(file) ? [] : found).map(({ kind, line }) => ({
        code: "secret" as const,
        path: file,
        line,
        message: `${file}:${line} seems to hold ${kind}. Revoke it, and keep the new one in the environment.`,
      }));
    },
  );
  return secrets.slice(0, MOST_SECRETS);
}

// The guard keeps a .env from the model, but `git add -A` commits one that git does not ignore.
import path from "node:path";
import { gitIgnores } from "../project/git-ignores.ts";
import { repositoryTop } from "../project/repository.ts";
import {
  BLANK_FORM,
  ENV_FILE,
  FOR_TESTS,
  holdsSecret,
  isBlankValue,
  PERSONAL_ENV,
  SET_SECRET,
} from "./guarded/secret-kinds.ts";
import type { ProjectFiles } from "./project-files.ts";
import { isMadeUp } from "./side-folders.ts";

const MOST_TOLD = 5;

export function exposedEnvFiles(project: ProjectFiles) {
  if (!repositoryTop(project.root)) return [];
  const isReal = (name: string) => !BLANK_FORM.test(name) && !FOR_TESTS.test(name);
  const files = project
    .onDisk(ENV_FILE)
    .filter((file) => isReal(path.posix.basename(file)) && !isMadeUp(file))
    .sort();
  if (files.length === 0) return [];

  const isIgnored = gitIgnores(project.root);
  const adviceFor = (file: string): string | undefined => {
    const text = project.text(file);
    const isPersonal = PERSONAL_ENV.test(path.posix.basename(file));
    const isSet = (line: string) =>
      SET_SECRET.test(line) && !isBlankValue(line.replace(/^[^=]*/, ""));
    const hasSecret = holdsSecret(text) || (isPersonal && text.split("\n").some(isSet));
    // Some frameworks commit one that holds only defaults.
    if (project.isTracked(file))
      return hasSecret
        ? `it is committed, and seems to hold a secret. Run \`git rm --cached ${file}\`, add it to .gitignore, and change the secret.`
        : undefined;
    const isAtRisk = !isIgnored(file) && (isPersonal || hasSecret);
    return isAtRisk ? "`git add -A` would commit it. Add it to .gitignore." : undefined;
  };
  const warnings = files.flatMap((file) => {
    const advice = adviceFor(file);
    const message = `${file} is not ignored by git: ${advice}`;
    return advice ? { code: "env-not-ignored" as const, path: file, message } : [];
  });
  return warnings.slice(0, MOST_TOLD);
}

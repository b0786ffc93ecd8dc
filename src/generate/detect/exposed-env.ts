// The guard keeps a .env from the model, but `git add -A` commits one that git does not ignore.
import path from "node:path";
import { gitIgnores } from "../project/git-ignores.ts";
import { repositoryTop } from "../project/repository.ts";
import {
  ENV_FILE,
  EXAMPLE_NAME,
  FOR_TESTS,
  holdsSecret,
  isPlaceholderValue,
  PERSONAL_ENV,
  SET_SECRET,
} from "./guarded/secret-kinds.ts";
import type { ProjectFiles } from "./project-files.ts";
import { isTestOrExample } from "./side-folders.ts";

const MOST_WARNINGS = 5;

export function exposedEnvFiles(project: ProjectFiles) {
  if (!repositoryTop(project.root)) return [];
  const isReal = (name: string) => !EXAMPLE_NAME.test(name) && !FOR_TESTS.test(name);
  const files = project
    .onDisk(ENV_FILE)
    .filter((file) => isReal(path.posix.basename(file)) && !isTestOrExample(file))
    .sort();
  if (files.length === 0) return [];

  const isIgnored = gitIgnores(project.root);
  const adviceFor = (file: string): string | undefined => {
    const text = project.text(file);
    const isPersonal = PERSONAL_ENV.test(path.posix.basename(file));
    const isSet = (line: string) =>
      SET_SECRET.test(line) && !isPlaceholderValue(line.replace(/^[^=]*/, ""));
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
  return warnings.slice(0, MOST_WARNINGS);
}

// What git would leave out, and what it would publish.

import { gitIgnores } from "../../detect/git-ignores.ts";
import { repositoryTop } from "../../detect/repository.ts";
import { leftOutWarnings } from "../../plan/left-out.ts";
import type { Warning } from "../../report/warning.ts";
import { findSecrets } from "../../runtime/rules/secrets.ts";
import type { Finding } from "../finding.ts";
import type { Harness } from "../read/harness.ts";

const MOST_SECRETS = 20;

export function gitWarnings(harness: Harness, findings: Finding[]): Warning[] {
  const { files } = harness;
  const hiderOf = gitIgnores(files.root);
  const present = findings.filter(({ path: file }) => files.isFile(file));

  const own = present.filter(({ path: file, kind }) => file.startsWith(".pi/") && kind !== "other");
  const paths = new Set([...own.map(({ path: file }) => file), ...harness.records.lock.keys()]);
  const isShared = paths.size > 0 && repositoryTop(files.root) !== undefined;
  const warnings = isShared ? leftOutWarnings(hiderOf, [...paths]) : [];

  const parts = [...harness.units].flatMap((folder) => files.list(folder).slice(0, 50));
  const secrets = [...new Set([...present.map(({ path: file }) => file), ...parts])].flatMap(
    (file) => {
      const found = harness.isIgnored(file)
        ? []
        : findSecrets(files.text(file) ?? "").slice(0, MOST_SECRETS);
      return (found.length > 0 && hiderOf(file) ? [] : found).map(({ kind, line }) => ({
        code: "secret",
        message: `${file}:${line} seems to hold ${kind}. Revoke it, and keep the new one in the environment.`,
      }));
    },
  );
  return [...warnings, ...secrets.slice(0, MOST_SECRETS)];
}

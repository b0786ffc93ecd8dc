// What git would leave out, and what it would publish. Git is never started: its config can name programs to run.
import path from "node:path";
import { findSecrets } from "../../../templates/shared/lib/secrets.ts";
import { expandHome } from "../../pi/locate.ts";
import type { Warning } from "../../report/warning.ts";
import type { Finding } from "../finding.ts";
import { type Files, foldersAbove } from "../inventory/files.ts";
import { hiderUnder } from "../inventory/ignores.ts";
import type { Harness } from "../read/harness.ts";

const MOST_SECRETS = 20;

export function gitWarnings(harness: Harness, findings: Finding[]): Warning[] {
  const { files } = harness;
  const top = [files.root, ...foldersAbove(files.root)].find((folder) =>
    files.shape(path.join(folder, ".git")),
  );
  const hiderOf = gitIgnores(files, top ?? files.root);
  const present = findings.filter(({ path: file }) => files.isFile(file));

  const own = present.filter(({ path: file, kind }) => file.startsWith(".pi/") && kind !== "other");
  const hidden = top ? own.filter(({ path: file }) => hiderOf(file)) : [];
  const warnings: Warning[] = [];
  if (hidden[0]) {
    const more = hidden.length > 1 ? ` and ${hidden.length - 1} more of the harness's files` : "";
    const what = hidden.length === own.length ? ".pi/" : hidden[0].path + more;
    const message = `${hiderOf(hidden[0].path)} keeps ${what} out of git, so a clone or a worktree goes without. Take that pattern out.`;
    warnings.push({ code: "git-ignored", message });
  }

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

function gitIgnores(files: Files, top: string) {
  const personal = path.join(process.env.XDG_CONFIG_HOME || expandHome("~/.config"), "git/ignore");
  const outer = [path.join(top, ".git/info/exclude"), personal].map((file) => ({
    file,
    from: top,
  }));
  return hiderUnder(files, top, [".gitignore"], outer);
}

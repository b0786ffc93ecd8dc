// One person's settings are no part of the harness, so what is wrong with them is only ever a warning.
import { readPersonal } from "../../generate/answers/personal.ts";
import { gitIgnores } from "../../generate/project/git-ignores.ts";
import { repositoryTop } from "../../generate/project/repository.ts";
import { LOCAL_SETTINGS } from "../../runtime/shared/settings-format.ts";
import type { AuditWarning } from "../finding.ts";
import { unreadable } from "../judgement.ts";
import type { Harness } from "../read/harness.ts";

const MOST_MISTAKES = 20;

export function personalWarnings({ files }: Harness): AuditWarning[] {
  const messages = readPersonal(files.root).mistakes.slice(0, MOST_MISTAKES);
  if (files.shape(LOCAL_SETTINGS)) {
    if (files.text(LOCAL_SETTINGS) === undefined) {
      const { reason, next } = unreadable(files, LOCAL_SETTINGS);
      messages.push(`${LOCAL_SETTINGS}  ${reason} ${next}`);
    }
    if (repositoryTop(files.root) && !gitIgnores(files.root)(LOCAL_SETTINGS))
      messages.push(
        `${LOCAL_SETTINGS} is yours alone, but git does not ignore it. Run \`npx create-harness update\`.`,
      );
  }
  return messages.map((message) => ({
    code: "personal-settings",
    message,
    path: files.shape(LOCAL_SETTINGS) ? LOCAL_SETTINGS : undefined,
  }));
}

// Before 0.3, answers without `leads` gave three: code, tests and docs. A harness that has them keeps them.

import { expertiseOf } from "../../shared/paths.ts";
import type { Answers } from "../answers/schema.ts";
import type { Lock } from "../plan/lock.ts";

export function withFormerLeads<Fields extends Answers>(answers: Fields, lock: Lock): Fields {
  const leads = ["code", "tests", "docs"]
    .filter((name) => {
      const entry = lock.get(expertiseOf(name));
      return entry?.module === "team" && /^# .*\n\n<!--.*\n\n## Lessons\n\nTODO/.test(entry.base);
    })
    .map((name) => ({ name }));
  return answers.leads || leads.length === 0 ? answers : { ...answers, leads };
}

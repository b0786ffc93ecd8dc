// Reads the task list that `.pi/extensions/tilldone.ts` keeps in the session.
import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { dataIn } from "../shared/session-entries.ts";

interface StoredTasks {
  version: number;
  tasks: { id: number; text: string; status: string }[];
}

/** The details of a `done` message. They are in the session, so a resumed one repeats no reminder. */
export interface DoneDetails {
  version: 1;
  reminded: string[];
}

/** The open tasks that the model has not been reminded of, each as a line. */
export function forgottenTasks(branch: SessionEntry[]): string[] {
  const lists = dataIn<StoredTasks | undefined>(branch, "tilldone");
  const tasks = lists.findLast((stored) => stored?.version === 1)?.tasks ?? [];
  const reminded = branch.flatMap((entry) =>
    entry.type === "custom_message" && entry.customType === "done"
      ? ((entry.details as DoneDetails | undefined)?.reminded ?? [])
      : [],
  );
  return tasks
    .filter(({ status }) => status === "todo" || status === "doing")
    .map(({ id, text }) => `${id}. ${text}`)
    .filter((line) => !reminded.includes(line));
}

// Reads the task list that `.pi/extensions/tilldone.ts` keeps in the session.
import type { SessionEntry } from "@earendil-works/pi-coding-agent";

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
  let tasks: StoredTasks["tasks"] = [];
  const reminded = new Set<string>();
  for (const entry of branch) {
    if (entry.type === "custom" && entry.customType === "tilldone") {
      const stored = entry.data as StoredTasks | undefined;
      if (stored?.version === 1) tasks = stored.tasks;
    } else if (entry.type === "custom_message" && entry.customType === "done") {
      const details = entry.details as DoneDetails | undefined;
      for (const line of details?.reminded ?? []) reminded.add(line);
    }
  }
  return tasks
    .filter(({ status }) => status === "todo" || status === "doing")
    .map(({ id, text }) => `${id}. ${text}`)
    .filter((line) => !reminded.has(line));
}

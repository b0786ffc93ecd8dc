import fs from "node:fs";
import path from "node:path";
import * as z from "zod";
import { parseYaml } from "../../shared/input/yaml.ts";
import { WRITING } from "../../shared/paths.ts";
import { JOURNAL, type Journal } from "./apply.ts";

const journalSchema = z.strictObject({
  steps: z.array(z.strictObject({ path: z.string(), sha256: z.string().optional() })),
  folders: z.array(z.string()),
});

/** The journal that a killed run left. */
export function readJournal(workspace: string): Journal {
  const text = fs.readFileSync(path.join(workspace, JOURNAL), "utf8");
  return parseYaml(text, `${WRITING}/${JOURNAL}`, journalSchema);
}

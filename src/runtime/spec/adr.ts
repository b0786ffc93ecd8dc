// Decision records: .pi/spec/adr/0001-title.md and so on. A line `DENY: <path>` in one closes that path to changes.
import fs from "node:fs";
import path from "node:path";
import { oneLine } from "../../shared/text.ts";
import { numbered, SPEC_FOLDER } from "./store.ts";

const ADR_FOLDER = `${SPEC_FOLDER}/adr`;
const records = (root: string) => numbered(path.join(root, ADR_FOLDER), /^(\d+).*\.md$/i);

export function writeAdr(
  root: string,
  { title, decision, deny = [] }: { title: string; decision: string; deny?: string[] },
): string {
  const number = String((records(root).at(-1)?.number ?? 0) + 1).padStart(4, "0");
  const words = title.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  const file = `${ADR_FOLDER}/${[number, ...words].join("-").slice(0, 60)}.md`;
  const denials = deny.map((glob) => `DENY: ${oneLine(glob, 500)}`).join("\n");
  fs.mkdirSync(path.join(root, ADR_FOLDER), { recursive: true });
  fs.writeFileSync(
    path.join(root, file),
    `${[`# ${number}: ${oneLine(title)}`, decision, denials].join("\n\n").trim()}\n`,
    { flag: "wx" },
  );
  return file;
}

/** Read anew for each call, so a new record holds at once. */
export function denials(root: string): { glob: string; file: string }[] {
  return records(root).flatMap(({ name }) => {
    const lines = fs
      .readFileSync(path.join(root, ADR_FOLDER, name), "utf8")
      .matchAll(/^[\s>*-]*DENY\**:\**[ \t]*[`"']?(\S.*?)[`"']?\s*$/gim);
    return [...lines].map(([, glob = ""]) => ({ glob, file: `${ADR_FOLDER}/${name}` }));
  });
}

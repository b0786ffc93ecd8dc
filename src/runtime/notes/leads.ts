// What a lead's expertise file says: the paths that it owns, and its lessons.
import { isGlob } from "../../guard/rules/glob.ts";
import { child, entries } from "../../shared/disk.ts";
import { EXPERTISE } from "../../shared/paths.ts";
import { hasContent } from "../shared/placeholders.ts";
import { forModel, sectionOf } from "./markdown.ts";
import type { Sources } from "./sources.ts";

export interface Lead {
  /** Without `-lead`. */
  name: string;
  file: string;
  owns: string[];
  lessons: string;
}

export function leadsOf(sources: Sources): Lead[] {
  const folder = child(sources.place.root, EXPERTISE);
  return entries(folder).flatMap((entry) => {
    const [name, file] = [/^(.+)-lead\.md$/i.exec(entry.name)?.[1], child(folder, entry.name)];
    const text = name && forModel(sources.read(file));
    if (!name || !text) return [];
    const lessons = under(text, "Lessons");
    const owns = [...under(text, "Owns").matchAll(/^ *[-*+] +(.*\S)/gm)].flatMap(([, line = ""]) =>
      pathsIn(line),
    );
    return { name, file, owns, lessons: hasContent(lessons) ? lessons : "" };
  });
}

/** The path of the lead's that covers a file. `src` is the root's own, but `*.sql` is any folder's. */
export function ownedAs({ owns }: Lead, file: string, sources: Sources): string | undefined {
  const globs = owns.map((one) => (isGlob(one) || /^!?\.?\//.test(one) ? one : anchored(one)));
  return sources.match(globs, file);
}

const anchored = (path: string): string => path.replace(/^!?/, "$&./");

function under(text: string, title: string): string {
  const section = sectionOf(text, title);
  return section ? text.slice(section.start, section.end).trim() : "";
}

/** People write `a/` and `b/`, or a/, b/ (a remark). A formatter escapes `*`, and makes `__tests__` bold. */
function pathsIn(line: string): string[] {
  if (line.startsWith("`")) return line.split("`").filter((_, at) => at % 2 === 1);
  return line
    .replace(/\\(?=[*_[\]])/g, "")
    .replace(/\*\*(\w+)\*\*/g, "__$1__")
    .replace(/(:| [-–—] | \().*/, "")
    .split(/, +| and /);
}

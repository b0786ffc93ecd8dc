import { log } from "@clack/prompts";
import type { AnswerFields, Answers } from "../../generate/answers/schema.ts";
import { type Found, PATH_RULES } from "../../generate/detect/found.ts";
import { foundText, labelOf } from "../report/found.ts";
import { printable } from "../report/style.ts";
import * as ask from "./ask.ts";

/** Changes only the paths. A path that the user takes out is declined, so that it is not proposed again. */
export async function askGuard(
  { guard = {}, declined = [] }: Answers,
  found: Found[],
): Promise<AnswerFields> {
  const before = PATH_RULES.flatMap((rule) =>
    (guard[rule] ?? []).map((value) => {
      const key = `guard.${rule}`;
      return (
        found.find((one) => one.key === key && one.value === value) ?? { key, value, source: "" }
      );
    }),
  );
  log.info(foundText(before, "To guard") || "No paths to guard were found.");
  const choices = [
    { value: "keep", label: "Guard these", hint: ".pi/, .git and .env always are" },
    { value: "change", label: "Change them" },
  ];
  if ((await ask.select("Guarded paths", choices)) === "keep") return {};

  const changed = { ...guard };
  for (const rule of PATH_RULES) {
    const paths = await askPaths(labelOf(`guard.${rule}`), guard[rule]);
    if (paths.length > 0) changed[rule] = paths;
    else delete changed[rule];
  }
  const kept = PATH_RULES.flatMap((rule) => changed[rule] ?? []);
  const out = [...declined, ...before.map(({ value }) => value)].filter(
    (glob) => !kept.includes(glob),
  );
  return { guard: changed, declined: out.length > 0 ? [...new Set(out)] : undefined };
}

async function askPaths(label: string, paths: string[] = []): Promise<string[]> {
  const initial = printable(paths.join(", "));
  const typed = await ask.text(`${label} (paths or globs, with commas between)`, { initial });
  if (typed === initial) return paths;
  // A comma inside braces belongs to the glob.
  return typed.split(/,(?![^{]*\})/).flatMap((entry) => entry.trim() || []);
}

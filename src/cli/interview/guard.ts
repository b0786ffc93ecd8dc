import { log } from "@clack/prompts";
import type { AnswerFields, Answers } from "../../generate/answers/schema.ts";
import { type Found, PATH_RULES } from "../../generate/detect/found.ts";
import { orNone } from "../../shared/narrow.ts";
import { foundText, labelOf } from "../report/found.ts";
import { guardRows } from "../report/protected.ts";
import { printable } from "../report/style.ts";
import * as ask from "./ask.ts";
import { askHabits } from "./habits.ts";

type Guard = NonNullable<Answers["guard"]>;

/** A path or a guide's command that the user takes out is declined, so that it is not proposed again. */
export async function askGuard(
  { guard = {}, declined = [] }: Answers,
  root: string,
  found: Found[],
): Promise<AnswerFields> {
  log.info(foundText(guardRows(guard, found), "To guard") || "No paths to guard were found.");
  const choices = [
    { value: "keep", label: "Guard these", hint: ".pi/, .git and .env always are" },
    { value: "change", label: "Change them" },
  ];
  const question = guideCommands(guard).length > 0 ? "Guarded paths and commands" : "Guarded paths";
  const changed = { ...guard };
  if ((await ask.select(question, choices)) === "change") {
    for (const rule of PATH_RULES)
      changed[rule] = orNone(await askPaths(labelOf(`guard.${rule}`), guard[rule]));
    Object.assign(changed, await askCommands(guard));
  }
  changed.askBefore = await askHabits(guard.askBefore, root);

  const valuesOf = (rules: Guard) => guardRows(rules, []).map(({ value }) => value);
  const kept = valuesOf(changed);
  const out = [...declined, ...valuesOf(guard)].filter((value) => !kept.includes(value));
  return {
    guard: Object.values(changed).some(Boolean) ? changed : undefined,
    declined: orNone([...new Set(out)]),
  };
}

const guideCommands = ({ askCommands = [], fromGuide = {} }: Guard): [string, string][] =>
  Object.entries(fromGuide).filter(([command]) => askCommands.includes(command));

async function askCommands(guard: Guard): Promise<Guard> {
  const all = guideCommands(guard);
  if (all.length === 0) return {};
  const commands = all.map(([command]) => command);
  const ticked = await ask.multiselect(
    "Ask before these, which the guide forbids (Space to toggle)",
    all.map(([value, source]) => ({ value, label: printable(value), hint: printable(source) })),
    commands,
    false,
  );
  const stays = (command: string) => ticked.includes(command) || !commands.includes(command);
  const sources = orNone(all.filter(([command]) => stays(command)));
  return {
    askCommands: orNone(guard.askCommands?.filter(stays) ?? []),
    fromGuide: sources && Object.fromEntries(sources),
  };
}

async function askPaths(label: string, paths: string[] = []): Promise<string[]> {
  const initial = printable(paths.join(", "));
  const typed = await ask.text(`${label} (paths or globs, with commas between)`, { initial });
  if (typed === initial) return paths;
  // A comma inside braces belongs to the glob.
  return typed.split(/,(?![^{]*\})/).flatMap((entry) => entry.trim() || []);
}

// A second look at a project that has a harness: what is found now, less all that the user has an answer for.
import type { AnswerFields, Answers } from "../answers/schema.ts";
import { type Catalog, withNeeds } from "../modules/catalog.ts";
import { templateValues, type Values } from "../modules/values.ts";
import { CurrentHarness } from "./current-harness.ts";
import { type Detection, detect } from "./detect.ts";
import { type Found, PATH_RULES } from "./found.ts";

export interface Proposal extends Found {
  /** Its entry in `declined`. */
  id: string;
  /** The keys that change if it is taken. It only ever adds. */
  apply(answers: AnswerFields): AnswerFields;
}

interface Context extends Detection {
  stored: Answers;
  /** The stored answers over the modules' defaults. */
  values: Values;
  current: CurrentHarness;
}

export function propose(stored: Answers, root: string, catalog: Catalog): Proposal[] {
  const { version, name, modules } = stored;
  const values = templateValues(stored, withNeeds(catalog, modules));
  const detection = detect({ version, modules, ...(name && { name }) }, root, catalog);
  const context = { ...detection, stored, values, current: new CurrentHarness(root, values) };
  return [stack, commands, conventionFiles, leads, paths]
    .flatMap((kind) => kind(context))
    .filter(({ id }) => !stored.declined?.includes(id));
}

/** The answers with these proposals taken, and those left out remembered. */
export function withProposals(
  stored: AnswerFields,
  taken: Proposal[],
  left: Proposal[],
): AnswerFields {
  const answers = { ...stored };
  for (const proposal of taken) Object.assign(answers, proposal.apply(answers));
  for (const { id } of left) answers.declined = added(answers.declined, id);
  return answers;
}

function stack(context: Context): Proposal[] {
  const theirs = context.values.stack?.language?.toLowerCase();
  const isOther = theirs && theirs !== context.answers.stack?.language?.toLowerCase();
  return isOther ? [] : unanswered("stack", context);
}

const commands = (context: Context): Proposal[] => unanswered("commands", context);

function unanswered(group: "stack" | "commands", { answers, values, found }: Context): Proposal[] {
  return Object.entries(answers[group] ?? {})
    .filter(([name]) => !(name in (values[group] ?? {})))
    .map(([name, value]) => ({
      ...evidence(found, `${group}.${name}`, value),
      id: `${group}.${name}`,
      apply: (now) => ({ [group]: { [name]: value, ...now[group] } }),
    }));
}

function conventionFiles({ answers, stored, values, found }: Context): Proposal[] {
  if (saysNone(stored.conventionFiles)) return [];
  return (answers.conventionFiles ?? [])
    .filter((file) => !values.conventionFiles?.includes(file))
    .map((file) => ({
      ...evidence(found, "conventionFiles", file),
      id: file,
      apply: (now) => ({ conventionFiles: added(now.conventionFiles, file) }),
    }));
}

function leads({ answers, stored, values, found, current }: Context): Proposal[] {
  if (!values.has.team || saysNone(stored.leads)) return [];
  return (answers.leads ?? [])
    .filter(({ name, owns = [] }) => owns.length > 0 && !current.hasLead(name, owns))
    .map((lead) => ({
      ...evidence(found, "leads", lead.name),
      owns: lead.owns,
      id: `leads.${lead.name}`,
      // A list in the answers replaces the default leads, which may have learned something by now.
      apply: (now) => ({ leads: [...(now.leads ?? values.leads ?? []), lead] }),
    }));
}

function paths({ answers, stored, values, found, current }: Context): Proposal[] {
  if (!values.has.guard) return [];
  return PATH_RULES.flatMap((rule) => {
    const globs = (answers.guard?.[rule] ?? []).filter(
      (glob) => !stored.declined?.includes(glob) && !current.hasRuleFor(glob, values.guard?.[rule]),
    );
    // An exception needs a new line to be taken out of. Those of noAccess have the built-in `.env.*`.
    const areIdle = rule !== "noAccess" && globs.every((glob) => glob.startsWith("!"));
    if (areIdle || saysNone(stored.guard?.[rule])) return [];
    return globs.map((glob) => ({
      ...evidence(found, `guard.${rule}`, glob),
      id: glob,
      apply: (now) => ({ guard: { ...now.guard, [rule]: added(now.guard?.[rule], glob) } }),
    }));
  });
}

function evidence(found: Found[], key: string, value: string): Found {
  return found.find((one) => one.key === key && one.value === value) ?? { key, value, source: "" };
}

/** An empty list is an answer too. */
const saysNone = (list: unknown[] | undefined): boolean => list?.length === 0;

const added = (list: string[] = [], entry: string): string[] => [...new Set([...list, entry])];

// A second look at a project that has a harness: what is found now, less all that the user has an answer for.
import type { AnswerFields, Answers } from "../answers/schema.ts";
import { type Catalog, withNeeds } from "../modules/catalog.ts";
import { templateValues, type Values, withAnswer } from "../modules/values.ts";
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
  return [stackAndCommands, conventionFiles, leads, paths]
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
  return left.reduce((now, { id }) => withAnswer(now, "declined", [id]), answers);
}

function stackAndCommands({ answers, values, found }: Context): Proposal[] {
  const theirs = values.stack?.language?.toLowerCase();
  const isOtherStack = theirs && theirs !== answers.stack?.language?.toLowerCase();
  const unanswered = (group: "stack" | "commands") =>
    Object.entries(answers[group] ?? {})
      .filter(([name]) => !(name in (values[group] ?? {})))
      .map(([name, value]): Proposal => {
        const key = `${group}.${name}`;
        const source = found.find((one) => one.key === key)?.source ?? "";
        const apply = (now: AnswerFields) => ({ [group]: { [name]: value, ...now[group] } });
        return { key, value, source, id: key, apply };
      });
  return [...(isOtherStack ? [] : unanswered("stack")), ...unanswered("commands")];
}

function conventionFiles({ stored, values, found }: Context): Proposal[] {
  if (saysNone(stored.conventionFiles)) return [];
  return found
    .filter(
      ({ key, value }) => key === "conventionFiles" && !values.conventionFiles?.includes(value),
    )
    .map(asEntry);
}

function leads({ stored, values, found, current }: Context): Proposal[] {
  if (!values.has.team || saysNone(stored.leads)) return [];
  return found.flatMap((one): Proposal | [] => {
    const { value: name, owns } = one;
    if (!owns || current.hasLead(name, owns)) return [];
    // A list in the answers replaces the default leads, which may have learned something by now.
    const apply = (now: AnswerFields) => ({
      leads: [...(now.leads ?? values.leads ?? []), { name, owns }],
    });
    return { ...one, id: `leads.${name}`, apply };
  });
}

function paths({ stored, values, found, current }: Context): Proposal[] {
  if (!values.has.guard) return [];
  return PATH_RULES.flatMap((rule) => {
    const lines = found
      .filter(({ key, value }) => key === `guard.${rule}` && !stored.declined?.includes(value))
      .filter(({ value }) => !current.hasRuleFor(value, values.guard?.[rule]));
    // An exception needs a new line to be taken out of. Those of noAccess have the built-in `.env.*`.
    const areIdle = rule !== "noAccess" && lines.every(({ value }) => value.startsWith("!"));
    return areIdle || saysNone(stored.guard?.[rule]) ? [] : lines.map(asEntry);
  });
}

/** One more entry in a list of texts. */
function asEntry(found: Found): Proposal {
  return { ...found, id: found.value, apply: (now) => withAnswer(now, found.key, [found.value]) };
}

/** An empty list is an answer too. */
const saysNone = (list: unknown[] | undefined): boolean => list?.length === 0;

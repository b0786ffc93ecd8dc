// A second look at a project that has a harness: what is found now, less all that the user has an answer for.

import { isDeepStrictEqual } from "node:util";
import { asRecord } from "../../shared/narrow.ts";
import { isForbidden } from "../answers/forbids.ts";
import type { AnswerFields, Answers } from "../answers/schema.ts";
import { withFormerLeads } from "../migrate/leads.ts";
import type { Catalog } from "../modules/catalog.ts";
import { type Values, withAnswer, withDefaults } from "../modules/values.ts";
import { openDisk } from "../plan/disk.ts";
import { loadLock } from "../plan/recover.ts";
import { isEmpty } from "../render/helpers.ts";
import { withAsked } from "./commands/forbidden.ts";
import { CurrentHarness } from "./current-harness.ts";
import { type Detection, detect } from "./detect.ts";
import { type Found, PATH_RULES } from "./found.ts";

export interface Proposal extends Found {
  /** Its entry in `declined`. */
  id: string;
  /** The keys that change if it is taken. It only ever adds. */
  apply(answers: AnswerFields): AnswerFields;
  /** For a lead that has its file already, the facts to add there. */
  lessons?: string[];
}

interface Context extends Detection {
  stored: Answers;
  /** The stored answers over the modules' defaults. */
  values: Values;
  current: CurrentHarness;
}

export function propose(stored: Answers, root: string, catalog: Catalog): Proposal[] {
  const { version, name, modules } = stored;
  const values = withFormerLeads(withDefaults(stored, catalog), loadLock(openDisk(root)).lock);
  const detection = detect({ version, modules, ...(name && { name }) }, root, catalog);
  const context = { ...detection, stored, values, current: new CurrentHarness(root, values) };
  return [stackAndCommands, conventionFiles, conventions, leads, paths, forbidden]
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
  const unanswered = (group: "stack" | "commands" | "chores") =>
    Object.entries(answers[group] ?? {})
      .filter(([name]) => !(name in (values[group] ?? {})))
      .map(([name, value = ""]): Proposal => {
        const key = `${group}.${name}`;
        const source = found.find((one) => one.key === key)?.source ?? "";
        const inPlace = group === "commands" ? asRecord(answers.readOnlyCommands)[name] : undefined;
        const apply = (now: AnswerFields) => ({
          [group]: { [name]: value, ...now[group] },
          ...(inPlace !== undefined && {
            readOnlyCommands: { [name]: inPlace, ...now.readOnlyCommands },
          }),
        });
        return { key, value, source, id: key, apply };
      });
  const chores = isEmpty(values.chores) && values.chores ? [] : unanswered("chores");
  return [...(isOtherStack ? [] : unanswered("stack")), ...unanswered("commands"), ...chores];
}

/** Only to a harness that has none: its owner may have reworded ours. */
function conventions({ stored, found }: Context): Proposal[] {
  return stored.conventions ? [] : found.filter(({ key }) => key === "conventions").map(asEntry);
}

function forbidden({ stored, values, found }: Context): Proposal[] {
  if (!values.has.guard || saysNone(stored.guard?.askCommands)) return [];
  const stopped = [...(values.guard?.askCommands ?? []), ...(values.guard?.denyCommands ?? [])];
  return found
    .filter(({ key, value }) => key === "guard.askCommands" && !isForbidden(value, stopped))
    .map((one) => {
      const apply = ({ guard }: AnswerFields) => ({ guard: withAsked(guard, [one]) });
      return { ...one, id: one.value, apply };
    });
}

function conventionFiles({ stored, values, found }: Context): Proposal[] {
  if (saysNone(stored.conventionFiles)) return [];
  return found
    .filter(
      ({ key, value }) => key === "conventionFiles" && !values.conventionFiles?.includes(value),
    )
    .map(asEntry);
}

function leads({ answers, stored, values, found, current }: Context): Proposal[] {
  if (!values.has.team || saysNone(stored.leads)) return [];
  return found.flatMap((one): Proposal | [] => {
    const { value: name, owns } = one;
    const lead = owns && answers.leads?.find((detected) => detected.name === name);
    if (!lead) return [];
    const isSame = (old: typeof lead) => old.name === name && isDeepStrictEqual(old.owns, owns);
    if (stored.leads?.some(isSame) && current.isPlaceholder(name)) {
      const apply = (now: AnswerFields) => ({
        leads: now.leads?.map((old) => (isSame(old) ? lead : old)),
      });
      return { ...one, id: `leads.${name}`, apply, lessons: lead.lessons };
    }
    if (current.hasLead(name, owns)) return [];
    // A list in the answers replaces the leads that the harness has without one.
    const apply = (now: AnswerFields) => ({
      leads: [...(now.leads ?? values.leads ?? []), lead],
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

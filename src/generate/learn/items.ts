// Turns a draft into items that the user can tick, each a change to the answers.

import type { Rules } from "../../guard/rules/rules-format.ts";
import { PLACEHOLDER } from "../../runtime/shared/placeholders.ts";
import { expertiseOf } from "../../shared/paths.ts";
import type { AnswerFields, Answers } from "../answers/schema.ts";
import { takenNames } from "../import/taken.ts";
import type { Catalog } from "../modules/catalog.ts";
import { type Values, withAnswer } from "../modules/values.ts";
import { openDisk } from "../plan/disk.ts";
import { loadLock } from "../plan/recover.ts";
import { Checks, withoutLine } from "./checks.ts";
import type { Draft } from "./draft.ts";

export interface Item {
  kind: "convention" | "lead" | "skill" | "prompt" | "claim" | "empty lead";
  /** A lead's folders and files. */
  owns?: string[];
  name?: string;
  /** All that it would add, a line each. */
  lines: string[];
  files: string[];
}

export interface Proposal extends Item {
  apply(answers: AnswerFields): AnswerFields;
}

export interface Dropped extends Item {
  why: string;
}

export interface Project {
  root: string;
  catalog: Catalog;
  stored: Answers;
  /** The answers over the modules' defaults. */
  values: Values;
  rules: Rules;
}

/** An item that is not sound is noted as dropped. */
type IsSound = (item: Item, fault?: string | false) => boolean;

const MODULE_OF = {
  convention: "conventions",
  lead: "team",
  skill: "skills",
  prompt: "prompts",
  claim: "verifier",
  "empty lead": "team",
};

export function itemsOf(
  draft: Draft,
  project: Project,
): { proposals: Proposal[]; dropped: Dropped[] } {
  const { root, values, rules } = project;
  const checks = new Checks(root, rules, values);
  const dropped: Dropped[] = [];
  const isSound: IsSound = (item, fault) => {
    const module = MODULE_OF[item.kind];
    const why =
      fault ||
      (values.has[module]
        ? checks.faultOf(item.lines, item.files)
        : `the ${module} module is not installed`);
    if (why)
      dropped.push({ kind: item.kind, name: item.name, lines: item.lines, files: item.files, why });
    return !why;
  };

  const leads = draft.leads.flatMap((lead) => leadItem(lead, project, checks, isSound));
  const proposals = [
    ...sentenceItems(draft).filter((item) => isSound(item)),
    ...leads,
    ...emptyLeads(leads, project),
    ...namedItems(draft, project, isSound),
  ];
  return {
    proposals: proposals.map((item) => ({ ...item, files: item.files.map(withoutLine) })),
    dropped,
  };
}

function sentenceItems({ conventions, claims }: Draft): Proposal[] {
  const under = (key: string, kind: Item["kind"], sentences: Draft["claims"]) =>
    sentences.map(({ text, files }) => {
      const apply = (answers: AnswerFields) => withAnswer(answers, key, [text]);
      return { kind, lines: [text], files, apply };
    });
  return [
    ...under("conventions", "convention", conventions),
    ...under("verifier.claims", "claim", claims),
  ];
}

function leadItem(
  lead: Draft["leads"][number],
  { values }: Project,
  checks: Checks,
  isSound: IsSound,
): Proposal[] {
  const name = values.leads?.some((one) => one.name === lead.name)
    ? lead.name
    : lead.name.replace(/-lead$/, "");
  const sound = lead.lessons.filter(({ text, files }) =>
    isSound({ kind: "lead", name, lines: [text], files }),
  );
  const present = lead.owns.filter((path) => checks.isThere(path.replace(/\/\*.*/, "")));
  if (sound.length === 0) return [];
  const lessons = sound.map(({ text }) => text);
  const files = [...new Set(sound.flatMap((lesson) => lesson.files))];
  const known = values.leads?.find((one) => one.name === name);
  const owns = known?.owns ?? (present.length > 0 ? present : files);
  const apply = ({ leads = values.leads ?? [] }: AnswerFields) => {
    const old = leads.find((one) => one.name === name);
    const fresh = { name, owns, lessons: [...new Set([...(old?.lessons ?? []), ...lessons])] };
    return { leads: old ? leads.map((one) => (one === old ? fresh : one)) : [...leads, fresh] };
  };
  return [{ kind: "lead", name, owns, lines: lessons, files, apply }];
}

/** A lead that is still only its placeholder, and of which the study found nothing to say. */
function emptyLeads(drafted: Proposal[], { root, values }: Project): Proposal[] {
  const disk = openDisk(root);
  const { lock } = loadLock(disk);
  const isPlaceholder = (file: string) => {
    const text = disk.read(file)?.text ?? "";
    return PLACEHOLDER.test(text) && text === lock.get(file)?.base;
  };
  return (values.leads ?? [])
    .filter(
      ({ name }) => !drafted.some((item) => item.name === name) && isPlaceholder(expertiseOf(name)),
    )
    .map(({ name }) => ({
      kind: "empty lead",
      name,
      lines: ["Remove it: it knows nothing, and the study found nothing for it."],
      files: [],
      apply: ({ leads = values.leads ?? [] }) => ({
        leads: leads.filter((lead) => lead.name !== name),
      }),
    }));
}

function namedItems({ skill, prompt }: Draft, project: Project, isSound: IsSound): Proposal[] {
  const { root, catalog, stored, values } = project;
  const imported = Object.values(stored.imported ?? {})
    .flat()
    .map((file) => file.replace(/^.*\/|\.md$/g, ""));
  // The project's own skill takes the place of our default one. The default prompt stays.
  const taken = takenNames(root, { ...stored, skills: stored.skills ?? [] }, catalog);
  const items: Proposal[] = [];
  const add = (item: Proposal & { name: string }, isTaken: (name: string) => boolean) => {
    const fault = (isTaken(item.name) || imported.includes(item.name)) && "its name is taken";
    if (isSound(item, fault)) items.push(item);
  };
  if (skill) {
    const { files, ...entry } = skill;
    const lines = [entry.description, ...entry.steps];
    const apply = ({ skills = [] }: AnswerFields) => ({ skills: [...skills, entry] });
    add({ kind: "skill", name: entry.name, lines, files, apply }, taken.skill);
  }
  if (prompt) {
    const { files, ...entry } = prompt;
    const lines = [entry.description, ...entry.body.split("\n")];
    const apply = ({ prompts = values.prompts ?? [] }: AnswerFields) => ({
      prompts: [...prompts, entry],
    });
    add({ kind: "prompt", name: entry.name, lines, files, apply }, taken.command);
  }
  return items;
}

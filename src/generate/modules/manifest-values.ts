// What the values of a manifest mean. Its schema is apart, since a run with only our modules never needs it.
import { asRecord } from "../../shared/narrow.ts";
import type { Module } from "./catalog.ts";
import type { Manifest, OwnQuestion } from "./manifest.ts";

/** Where the answer to a module's own question is kept. */
export const answerKey = (module: string, { key }: OwnQuestion): string =>
  key.includes(".") ? key : `custom.${module}.${key}`;

/** The questions that a manifest spells out, by where each answer is kept. */
export function ownQuestions({ name, questions }: Module): Map<string, OwnQuestion> {
  const own = questions.filter((question) => typeof question !== "string");
  return new Map(own.map((question) => [answerKey(name, question), question]));
}

/** The keys of `custom.<module>`. Undefined if it asks for none, and so may read any that its users write. */
export function customKeys(module: Module): string[] | undefined {
  const asked = [...ownQuestions(module).keys()]
    .filter((key) => key.startsWith(`custom.${module.name}.`))
    .flatMap((key) => key.split(".")[2] ?? []);
  const withDefault = Object.keys(asRecord(module.defaults.custom?.[module.name]));
  return asked.length > 0 ? [...asked, ...withDefault] : undefined;
}

/** A file's path in the project, as a template. */
export const targetOf = ({ from, to }: Manifest["files"][number]): string =>
  to ?? `.pi/${from.replace(/\.hbs$/, "")}`;

import type { Answers } from "../answers/schema.ts";
import type { Folder } from "./folder.ts";
import { toSlug } from "./name.ts";

const CODE = /\.(py|[cm]?[jt]sx?|vue|svelte|go|rs|rb|java|kt|swift|c|cc|cpp|cs|php|exs?)$/;
const TESTS = /^(tests?|__tests__|spec|e2e)$/;
const SIDE =
  /^(scripts?|examples?|bin|tools|bench(es|marks?)?|docs?|static|public|assets|migrations|alembic)$/;

/** Three leads after the project's folders: its main code, then its tests and docs. None if no folder holds code. */
export function detectLeads(folder: Folder, project: string): Answers["leads"] {
  const holdsCode = (name: string, depth: number): boolean =>
    folder.files(name).some((file) => CODE.test(file)) ||
    (depth > 0 &&
      folder
        .folders(name)
        .slice(0, 5)
        .some((inner) => holdsCode(inner, depth - 1)));
  const top = folder.folders();
  const isMain = (name: string) => Number(name === "src" || toSlug(name) === project);
  const code = top
    .filter((name) => toSlug(name) && !TESTS.test(name) && !SIDE.test(name) && holdsCode(name, 2))
    .sort((a, b) => isMain(b) - isMain(a));
  if (code.length === 0) return undefined;

  const lead = (name: string, owned?: string) => ({ name, ...(owned && { owns: [`${owned}/`] }) });
  const tests = top.find((name) => TESTS.test(name));
  const docs = top.find((name) => /^docs?$/.test(name));
  const leads = [
    ...code.map((name) => lead(toSlug(name), name)),
    lead("tests", tests),
    lead("docs", docs),
    lead("code"),
  ];
  return leads
    .filter(({ name }, index) => leads.findIndex((other) => other.name === name) === index)
    .slice(0, 3);
}

// Finds personas, leads and chains in `.pi/agents/`. They are read at each use, so an edit needs no /reload.
import fs from "node:fs";
import path from "node:path";
import { parseFrontmatter } from "@earendil-works/pi-coding-agent";
import { groupBy } from "../../shared/group-by.ts";
import { EXPERTISE } from "../../shared/paths.ts";
import { depth, projectRoot } from "../shared/lineage.ts";
import { parseYaml } from "../shared/yaml.ts";
import { CHAIN_FILE, type Chain, toChains } from "./chains.ts";
import { frontmatterFirst } from "./persona-file.ts";
import { type Persona, toLead, toPersona, WORKER } from "./personas.ts";

/** A file that cannot be read gives an entry with its `problem`, so it stops only those who ask for it. */
interface Entry<Value> {
  name: string;
  file: string;
  value?: Value;
  problem?: string;
}

type Parser<Value> = (text: string, fileName: string, file: string) => Value[];

function load<Value extends { name: string }>(
  root: string,
  folder: string,
  pattern: RegExp,
  parse: Parser<Value>,
) {
  const names = fs.existsSync(path.join(root, folder))
    ? fs.readdirSync(path.join(root, folder)).sort()
    : [];
  return names
    .filter((name) => pattern.test(name))
    .flatMap((name): Entry<Value>[] => {
      const file = `${folder}/${name}`;
      const fileName = path.parse(name).name;
      try {
        const values = parse(
          fs.readFileSync(path.join(root, file), "utf8"),
          fileName,
          path.join(root, file),
        );
        return values.map((value) => ({ name: value.name, file, value }));
      } catch (error) {
        return [{ name: fileName, file, problem: `${file}: ${(error as Error).message}` }];
      }
    });
}

export const leads = (root: string) =>
  load(root, EXPERTISE, /-lead\.md$/i, (text, name, file) => [toLead(name, text, file)]);

/** Personas and leads. A `worker.md` replaces the built-in worker. */
function agents(root: string): Entry<Persona>[] {
  const personas = load(root, ".pi/agents", /\.md$/i, (text, name) => {
    const { frontmatter, body } = parseFrontmatter(frontmatterFirst(text));
    return [toPersona(name, frontmatter, body)];
  });
  const replaced = personas.some(({ name }) => name.toLowerCase() === WORKER.name);
  return [
    ...(replaced ? [] : [{ name: WORKER.name, file: "", value: WORKER }]),
    ...personas,
    ...leads(root),
  ];
}

/** For the model. A lead is not offered other leads, who would have no depth left for workers. */
export function roster(cwd: string): string {
  const offered = agents(projectRoot(cwd)).flatMap(({ value }) =>
    value && !(depth > 0 && value.expertise) ? value : [],
  );
  // Every request pays for this, and the leads have one description.
  return [...groupBy(offered, ({ description }) => description)]
    .map(([description, alike]) => `- ${alike.map(({ name }) => name).join(", ")}: ${description}`)
    .join("\n");
}

export const chains = (root: string) =>
  load(root, ".pi/agents", CHAIN_FILE, (text) => toChains(parseYaml(text)));

function find<Value>(entries: Entry<Value>[], kind: string, name: string): Value {
  const [found, twin] = entries.filter((entry) => entry.name.toLowerCase() === name.toLowerCase());
  if (found && twin)
    throw new Error(`The ${kind} ${name} is in both ${found.file} and ${twin.file}. Rename one.`);
  if (found?.value) return found.value;
  const known = entries.filter(({ value }) => value).map((entry) => entry.name);
  const missing = `There is no ${kind} ${name} in .pi/agents/. ${known.length ? `Use ${known.join(", ")}.` : "Add one."}`;
  throw new Error(
    found?.problem ?? [...entries.flatMap(({ problem }) => problem ?? []), missing].join("\n"),
  );
}

export const findAgent = (root: string, name: string): Persona => find(agents(root), "agent", name);
export const findChain = (root: string, name: string): Chain => find(chains(root), "chain", name);

export function findLead(root: string, name: string): Persona {
  const byShortName = leads(root).map((lead) => ({
    ...lead,
    name: lead.name.slice(0, -"-lead".length),
  }));
  const isShort = byShortName.some((lead) => lead.name.toLowerCase() === name.toLowerCase());
  return find(byShortName, "lead", isShort ? name : name.replace(/-lead$/i, ""));
}

// Judges a chain: whether anything runs it, and whether its agents exist.

import path from "node:path";
import { CHAIN_FILE, type Step, toChains } from "../../runtime/team/chains.ts";
import { Mistake } from "../../runtime/team/mistake.ts";
import { some } from "../../shared/input/some.ts";
import { nearest } from "../../shared/input/suggest.ts";
import { asList, asRecord, strings } from "../../shared/narrow.ts";
import type { Judgement } from "../judgement.ts";
import { broken, built, design, lineWith, placeholderIn, refused, unknown } from "../judgement.ts";
import { parseData } from "./data.ts";
import type { Harness } from "./harness.ts";
import { hasOurTeam } from "./harness.ts";
import { looseKey } from "./persona.ts";
import { isBuiltOn, namesFolderOf, type Program, parsesYaml, says, uses } from "./program.ts";

/** An ending such as `-chain.yaml`, or a pattern for one; not one file's name. */
const ANY_YAML = /^[*.-][\w.*-]*ya?ml$|^ya?ml$|ya\?ml|\\\.\(?ya?ml/;

const isOursToRun = (file: string) =>
  path.posix.dirname(file) === ".pi/agents" && CHAIN_FILE.test(path.posix.basename(file));

/** It has the team's /chain. Other extensions import the team's runtime only to start a child. */
const hasOurChains = (program: Program): boolean =>
  isBuiltOn(program, "team") && (program.module?.name === "team" || uses(program, /^COMMANDS$/));

export function driverOf(file: string, { programs, absentees }: Harness): Program | undefined {
  return [...programs, ...absentees].find((program) => {
    if (hasOurChains(program)) return isOursToRun(file);
    const finds =
      program.reads.includes(file) || (namesFolderOf(program, file) && says(program, ANY_YAML));
    const followsSteps =
      uses(program, /steps?$/i) ||
      says(program, /\bsteps\b|INPUT/) ||
      program.sources[0]?.fault?.code === "syntax";
    return finds && followsSteps;
  });
}

const AGENT_FOLDERS = ["agents", ".claude/agents"];

function personasByName({ entries, files }: Harness): Map<string, string> {
  const byName = new Map<string, string>();
  for (const [file, { kind }] of entries) {
    if (kind !== "persona" && kind !== "expertise") continue;
    for (const name of [path.posix.parse(file).name, looseKey(files.text(file) ?? "", "name")]) {
      if (name) byName.set(String(name).toLowerCase(), file);
    }
  }
  return byName;
}

/** The agents that a chain names, each with its file if it has one. */
export function agentsOf(text: string, harness: Harness): Map<string, string | undefined> {
  const named = [...text.matchAll(/^[ \t{-]*agent:[ \t]*["']?([\w.-]+)/gm)].map(
    ([, name = ""]) => name,
  );
  const { value } = parseData(".yaml", text);
  const steps = [value, ...asList(value), ...Object.values(asRecord(value))].flatMap((chain) =>
    asList(asRecord(chain).steps),
  );
  const agents = value ? strings(steps.map((step) => asRecord(step).agent)) : named;

  const byName = personasByName(harness);
  return new Map(agents.map((name) => [name, byName.get(name.toLowerCase())]));
}

export function readChain(file: string, text: string, harness: Harness): Judgement {
  const driver = driverOf(file, harness);
  const isOurs = driver ? hasOurChains(driver) : hasOurTeam(harness) && isOursToRun(file);
  const { value, fault } = parseData(file, text);
  if (fault && (isOurs || !driver || parsesYaml(driver))) return fault;
  const placeholder = placeholderIn(text);
  if (placeholder) return placeholder;
  if (value === null)
    return design(
      "no-content",
      "It has no steps yet.",
      "Write its steps, each with an agent and a prompt.",
    );
  if (!driver && !isOurs) return undriven(harness);
  let steps: Step[] = [];
  try {
    if (isOurs) steps = toChains(value).flatMap((chain) => chain.steps);
  } catch (error) {
    if (error instanceof Mistake) return refused(error);
    throw error;
  }

  const agents = agentsOf(text, harness);
  const isElsewhere = (name: string) =>
    isOurs
      ? name.toLowerCase() === "worker"
      : driver?.sources.some(({ strings, names }) => strings.has(name) || names.has(name)) ||
        [...AGENT_FOLDERS, `${harness.global.folder}/agents`].some((folder) =>
          harness.files.shape(`${folder}/${name}.md`),
        );
  const [lost] = [...agents].find(([name, persona]) => !persona && !isElsewhere(name)) ?? [];
  if (lost === undefined) {
    const runs = `Its agents exist, and ${driver?.entry ?? "/chain"} runs it.`;
    return built([runs, ...steps.flatMap(({ notice }) => notice ?? [])].join(" "));
  }
  const personas = [...harness.entries]
    .filter(([, { kind }]) => kind === "persona")
    .map(([file]) => path.posix.parse(file).name);
  const meant = nearest(lost, [...personas, ...(isOurs ? ["worker"] : [])], 2);
  const next = meant
    ? `Did you mean ${meant}?`
    : `Write .pi/agents/${lost}.md, or name another agent.`;
  return broken(
    "unknown-agent",
    `It names the agent ${lost}, which does not exist.`,
    next,
    lineWith(text, lost),
  );
}

/** A map from each team's name to its members, as several published extensions read it. */
export function readTeams(file: string, text: string, harness: Harness): Judgement | undefined {
  if (!/^\.pi\/(agents\/)?teams\.ya?ml$/.test(file)) return undefined;
  const members = Object.values(asRecord(parseData(file, text).value)).flatMap(strings);
  const personas = personasByName(harness);
  const isElsewhere = (name: string) =>
    AGENT_FOLDERS.some((folder) => harness.files.shape(`${folder}/${name}.md`));
  const lost = [...new Set(members)].filter(
    (name) => !personas.has(name.toLowerCase()) && !isElsewhere(name),
  );
  const [first] = lost;
  if (!first || lost.length === new Set(members).size) return undefined;
  const reason = `It names ${some(lost)}, and there is no such agent.`;
  return broken(
    "unknown-agent",
    reason,
    "Write the persona, or correct the name.",
    lineWith(text, first),
  );
}

function undriven({ packages, global }: Harness): Judgement {
  const others = [...packages, ...global.registrations.map(({ name }) => name)];
  return others.some((name) => /chain|subagent/.test(name))
    ? unknown(
        "chain-not-run",
        "No extension of this project runs it.",
        "Check that a package or a global extension does.",
      )
    : design(
        "chain-not-run",
        "Nothing runs it: Pi has no chains of its own.",
        "Write an extension that runs its steps, or add ours: `npx create-harness add team`.",
      );
}

// The personas, leads and chains on disk, with what a scripted model must say to each and what it should then be sent.
import path from "node:path";
import { personaFor, type Step, toChains } from "../../runtime/team/chains.ts";
import { frontmatterFirst } from "../../runtime/team/persona-file.ts";
import {
  CHILD_ONLY_TOOLS,
  type Persona,
  toLead,
  toPersona,
  WORKER,
} from "../../runtime/team/personas.ts";
import { attempt } from "../../shared/disk.ts";
import { nearest } from "../../shared/input/suggest.ts";
import { frontmatter } from "../../shared/input/syntax.ts";
import { yamlValue } from "../../shared/input/yaml-value.ts";
import type { Kind } from "../codes.ts";
import { isRunnable, type Survey } from "../finding.ts";
import { sampleOf } from "./sample.ts";

export interface AgentFacts {
  name: string;
  /** Absent for the built-in worker. */
  path?: string;
  module?: string;
  /** A line that its system prompt must hold. */
  sample: string;
  /** provider/id */
  model: string;
  verdict: boolean;
  /** The first of its `commands`. */
  check?: { name: string; command: string };
  /** The extensions that register its tools. */
  needs: string[];
}

const PASS = (evidence: string): string =>
  JSON.stringify({
    verdict: "PASS",
    criteria: [{ claim: "It works.", pass: true, evidence }],
    feedback: "",
  });

/** What reading found fault with has its own line in the report, and is left out here. */
function parsed<Value>(survey: Survey, kind: Kind, parse: (text: string, name: string) => Value[]) {
  return survey.findings
    .filter((finding) => finding.kind === kind && isRunnable(finding))
    .flatMap(({ path: file, module }) => {
      const values = attempt(() =>
        parse(survey.texts.get(file) ?? "", path.posix.parse(file).name),
      );
      return (values ?? []).map((value) => ({ path: file, module, value }));
    });
}

export function personasOf(survey: Survey): { path: string; module: string; value: Persona }[] {
  return parsed(survey, "persona", (text, name) => {
    const { yaml, body } = frontmatter(frontmatterFirst(text));
    return [toPersona(name, yamlValue(yaml) ?? {}, body)];
  }).filter((persona) => path.posix.dirname(persona.path) === ".pi/agents");
}

const chainsOf = (survey: Survey) => parsed(survey, "chain", (text) => toChains(yamlValue(text)));

/** The role or the model that each persona, and each step of a chain, asks for. */
export function modelsWanted(survey: Survey): { path: string; model: string }[] {
  const askers = [
    ...personasOf(survey),
    ...chainsOf(survey).flatMap(({ path, value }) => value.steps.map((value) => ({ path, value }))),
  ];
  return askers.flatMap(({ path, value: { model } }) => (model ? { path, model } : []));
}

const leadsOf = (survey: Survey) =>
  parsed(survey, "expertise", (text, name) =>
    name.endsWith("-lead") ? [toLead(name, text, "")] : [],
  );

/** `tools` maps each tool of the scratch Pi to its extension. `modelOf` resolves a role. */
export function teamFacts(
  survey: Survey,
  tools: Map<string, string | undefined>,
  modelOf: (role?: string) => string,
) {
  const toFacts = (
    { value, ...file }: { value: Persona; path?: string; module?: string },
    text = value.prompt,
  ): AgentFacts | undefined => {
    const wanted = (value.tools ?? []).filter((tool) => !CHILD_ONLY_TOOLS.includes(tool));
    // A tool from a package or a global extension is not in the copy.
    if (!wanted.every((tool) => tools.has(tool))) return undefined;
    const [name, command] = Object.entries(value.commands ?? {})[0] ?? [];
    const runsChecks = value.tools?.includes("run_check");
    return {
      ...file,
      name: value.name,
      sample: sampleOf(text),
      model: modelOf(value.model),
      verdict: !!value.verdict,
      check: runsChecks && name && command ? { name, command } : undefined,
      needs: wanted.flatMap((tool) => tools.get(tool) ?? []),
    };
  };
  const personas = personasOf(survey).flatMap((persona) => toFacts(persona) ?? []);
  const leads = leadsOf(survey).flatMap((lead) => toFacts(lead, survey.texts.get(lead.path)) ?? []);

  const sources = [...personasOf(survey), ...leadsOf(survey), { value: WORKER }];
  const agentOf = (step: Step) => {
    const own = sources.find(({ value }) => value.name.toLowerCase() === step.agent.toLowerCase());
    return own && toFacts({ ...own, value: personaFor(step, own.value) });
  };

  const chains = chainsOf(survey).flatMap(({ path: file, value }) => {
    const steps = value.steps.flatMap((step, index) => {
      const agent = agentOf(step);
      const answer = `Answer ${index + 1} of the probe`;
      const input = index === 0 ? "The probe's input" : `Answer ${index} of the probe`;
      // A chain in which no step takes the last one's answer is not doing a chain's job.
      const takes = takesInput(step) || (index === 1 && !value.steps.slice(1).some(takesInput));
      if (!agent) return [];
      return {
        agent,
        approve: step.approve,
        answer,
        say: agent.verdict ? PASS(answer) : answer,
        given: takes ? [input] : [],
        denied: writersNotIn(step.tools),
      };
    });
    const needs = steps.flatMap(({ agent }) => [agent.path ?? [], agent.needs].flat());
    const approvals = steps.filter((step) => step.approve).map(() => true);
    return steps.length === value.steps.length
      ? { path: file, name: value.name, steps, needs, approvals }
      : [];
  });

  return {
    personas,
    persona: Object.fromEntries(personas.map((persona) => [persona.name, persona])),
    lead: leads[0],
    otherLeads: leads.slice(1),
    worker:
      personas.find(({ name }) => name.toLowerCase() === "worker") ?? toFacts({ value: WORKER }),
    chains,
    pass: PASS("Seen by the probe."),
  };
}

const writersNotIn = (tools?: string[]): string[] =>
  tools ? ["bash", "edit", "write"].filter((tool) => !tools.includes(tool)) : [];

/** A misspelt $INPUT was meant as one. */
function takesInput({ prompt }: Step): boolean {
  return [...prompt.matchAll(/\$\{?([a-z]+)/gi)].some(([, name = ""]) =>
    nearest(name, ["INPUT"], 1),
  );
}

import type { Survey } from "../finding.ts";
import type { Inspection } from "../in-pi/log.ts";
import { broken } from "../judgement.ts";
import { sizeOf } from "../read/token-cost.ts";
import type { Copy } from "./copy.ts";
import type { Loaded } from "./load.ts";
import type { Results } from "./results.ts";

const TAKEN_BY_PI = ["extension", "skill", "prompt", "theme"];

/** Writes down what Pi took in, and what it passed over. */
export function noteTaken(results: Results, { inspections, extensions }: Loaded, copy: Copy): void {
  const { survey } = results;
  const taken = new Set(inspections.flatMap((inspection) => inspection.taken));
  const [{ commands = [], diagnostics = [] } = {}] = inspections;

  for (const { path: file, kind, status } of survey.findings) {
    if (!TAKEN_BY_PI.includes(kind)) continue;
    if (taken.has(file) && (kind !== "extension" || extensions.includes(file)))
      results.seen(file, "loaded", "Pi takes it in.");
    const complaint = diagnostics.find((diagnostic) => diagnostic.path === file);
    if (taken.has(file) || !complaint || status !== "built" || !copy.files.has(file)) continue;
    const next = results.advice(file, "Fix what Pi complains of.");
    const reason = `Pi passes over it: ${complaint.message.split("\n")[0]}.`;
    results.blame(file, "loaded", broken("passed-over", reason, next));
  }

  for (const { name, source, path: file } of commands) {
    const holder = commands.find((other) => other.source === "extension" && other.name === name);
    if (source === "prompt" && holder && results.get(file)?.code !== "shadowed") {
      const reason = `/${name} goes to ${holder.path}, so this prompt never expands.`;
      results.blame(file, "loaded", broken("shadowed", reason, "Rename the file."));
    }
    const isTold = survey.warnings.some(
      ({ code, message }) => code === "command-clash" && message.includes(`/${name.slice(0, -2)}.`),
    );
    if (source === "extension" && name.endsWith(":2") && !isTold) {
      const message = `${file} and another extension both have /${name.slice(0, -2)}. Pi numbers them, and sends the plain name to the model. Rename one.`;
      survey.warnings.push({ code: "command-clash", message, path: file });
    }
  }

  for (const { name, path: file } of inspections.flatMap((inspection) => inspection.tools)) {
    const facts = survey.extensions.get(file);
    if (facts && !facts.tools.includes(name)) facts.tools = [...facts.tools, name];
  }
}

export function addCostOfTools(results: Results, { tools }: Inspection): void {
  for (const { path: file, declared } of tools)
    if (results.get(file)) addTokenCost(results.survey, file, declared);
}

export function addTokenCost({ tokenCost }: Survey, file: string, text: string): void {
  const [before, added] = [tokenCost.get(file) ?? sizeOf(""), sizeOf(text)];
  if (added.words === 0) return;
  tokenCost.set(file, { words: before.words + added.words, tokens: before.tokens + added.tokens });
}

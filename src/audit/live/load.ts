// Load: what does the real Pi take in? One extension that fails stops Pi, so failures are named and set aside in turn.

import { existsSync } from "node:fs";
import path from "node:path";
import type { PiEvent } from "../../pi/session.ts";
import { messageOf } from "../../shared/errors.ts";
import { isRunnable } from "../finding.ts";
import type { Inspection } from "../in-pi/log.ts";
import { broken } from "../judgement.ts";
import type { Results } from "./results.ts";
import type { ScratchPi } from "./scratch-pi.ts";

/** Pi does not start even with nothing of the project's code. */
export class UnusablePi extends Error {}

export interface Loaded {
  /** The extensions that Pi ran with. */
  extensions: string[];
  inspections: Inspection[];
}

interface Failure {
  file: string;
  why: string;
}

type Attempt = { inspection: Inspection; errors: PiEvent[] } | { failure: string };

/** Starts a new Pi, since only a start reports a failure to load, and takes it through a turn with a tool call. */
async function attempt(extensions: string[], pi: ScratchPi): Promise<Attempt> {
  pi.stopPi();
  try {
    const starting = await pi.newSession(extensions);
    const inspection = await pi.inspect();
    const { events } = await pi.takeTurn();
    const errors = [...starting, ...events].filter((event) => event.type === "extension_error");
    return { inspection, errors };
  } catch (error) {
    pi.stopPi();
    return { failure: messageOf(error) };
  }
}

/** `groups` load one after another: first what Pi finds by itself, then what scripts pass by `-e`. */
export async function load(groups: string[][], results: Results, pi: ScratchPi): Promise<Loaded> {
  const loaded: Loaded = { extensions: [], inspections: [] };

  function fault(extension: string, reason: string): void {
    const lack = lackOfTheCopy(extension, reason, results, pi);
    if (lack) {
      loaded.extensions = loaded.extensions.filter((file) => file !== extension);
      const message = `${extension} was not run: it needs ${lack}, which the audit's copy does not have.`;
      if (!results.survey.warnings.some((warning) => warning.message === message))
        results.survey.warnings.push({ code: "not-run", message, path: extension });
      return;
    }
    const culprit =
      results.withImports(extension).find((file) => !results.isFresh(file)) ?? extension;
    const next = results.advice(
      culprit,
      "Fix it, or move it out of Pi's way: until then the whole harness is at risk.",
    );
    results.blame(culprit, "loaded", broken("load-failure", reason, next, lineIn(reason, culprit)));
    results.block([extension], culprit);
  }

  async function settle(extensions: string[], isFlagged: boolean): Promise<void> {
    const result = await attempt(extensions, pi);
    if ("inspection" in result) {
      loaded.inspections.push(result.inspection);
      loaded.extensions.push(
        ...extensions.filter((file) => result.inspection.taken.includes(file)),
      );
      for (const { extensionPath, event, error } of result.errors) {
        const file = pi.scratch.relative(String(extensionPath));
        const thrown = `Its ${event} handler throws: ${pi.scratch.plain(String(error))}`;
        const finding = results.get(file);
        if (finding && (finding.status === "unknown" || isRunnable(finding)))
          fault(file, sentence(thrown));
      }
      return;
    }
    if (extensions.length === 0) throw new UnusablePi(sentence(result.failure));

    const named = [
      ...result.failure.matchAll(
        /Failed to load extension "(.+?)": (?:Failed to load extension: )?(.*(?:\n \S*:\d+:\d+)?)/g,
      ),
    ]
      .map(([, file = "", why = ""]) => ({ file, why }))
      .filter(({ file }) => extensions.includes(file));
    // Scripts pass extensions as alternatives, so two of them may well have a tool of the same name.
    const rivals = isFlagged
      ? named.filter(({ why }) => why.includes("conflicts with")).map(({ file }) => file)
      : [];
    const unfit =
      named.length > 0
        ? named.filter(({ file }) => !rivals.includes(file)).map(sideAtFault)
        : await silentFailures(extensions, result.failure);
    for (const { file, why } of unfit) fault(file, sentence(`It stops Pi: ${why}`));

    const rest = extensions.filter(
      (file) => !rivals.includes(file) && !unfit.some((other) => other.file === file),
    );
    await settle(rest, isFlagged);
    if (rivals.length > 0) await settle([...new Set(rivals)], isFlagged);
  }

  /** When two extensions register the same tool, Pi blames the later one. If that one is unedited, blame the other. */
  function sideAtFault({ file, why }: Failure): Failure {
    const [, tool, other = ""] = /^(.*) conflicts with (.*)/.exec(why) ?? [];
    return results.isFresh(file) && results.get(other)
      ? { file: other, why: `${tool} conflicts with ${file}` }
      : { file, why };
  }

  /** Pi hung or exited and named nobody. Add the extensions back one by one, the unedited ones first. */
  async function silentFailures(extensions: string[], failure: string): Promise<Failure[]> {
    const bare = await attempt([], pi);
    if ("failure" in bare) throw new UnusablePi(sentence(bare.failure));
    const ordered = extensions.toSorted(
      (a, b) => Number(results.isAsGenerated(b)) - Number(results.isAsGenerated(a)),
    );
    for (const [index, file] of ordered.entries()) {
      // The whole set is known to fail, and a hang is slow to show twice.
      const result =
        index === ordered.length - 1 ? { failure } : await attempt(ordered.slice(0, index + 1), pi);
      if ("failure" in result) return [{ file, why: result.failure }];
    }
    return [];
  }

  for (const [index, group] of groups.entries())
    if (index === 0 || group.length > 0) await settle(group, index > 0);
  return loaded;
}

/** A project file or an environment variable that the copy lacks. An extension that fails for that reason is not broken. */
function lackOfTheCopy(
  extension: string,
  reason: string,
  results: Results,
  { scratch }: ScratchPi,
): string | undefined {
  const { root, texts } = results.survey;
  const file = /ENOENT[^']*'([^']+)'/.exec(reason)?.[1];
  if (file && existsSync(path.resolve(root, file))) return file;
  const edited = results.withImports(extension).filter((part) => !results.isFresh(part));
  const variables = edited.flatMap(
    (part) => texts.get(part)?.match(/(?<=process\.env(\.|\[["']))\w+/g) ?? [],
  );
  const variable = variables.find((name) => process.env[name] && !scratch.env[name]);
  return variable && !/hung for|conflicts with/.test(reason)
    ? `the variable ${variable}`
    : undefined;
}

function lineIn(message: string, file: string): number | undefined {
  return Number(/^\d+/.exec(message.split(`${file}:`)[1] ?? "")?.[0]) || undefined;
}

/** The first lines of a message that may go on with a stack trace. */
function sentence(text: string): string {
  const words = text
    .replace(/\n\s+at [\s\S]*/, "")
    .replace(/\s+/g, " ")
    .trim();
  return `${words.slice(0, 240).replace(/\.$/, "")}.`;
}

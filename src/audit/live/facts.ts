// What probe templates see. It comes from the files on disk and from Pi, not from the answers, so edits are probed too.

import path from "node:path";
import { viewTool } from "../../generate/modules/names.ts";
import { asList, asRecord, strings, valueAt } from "../../shared/narrow.ts";
import type { Kind } from "../codes.ts";
import type { Survey } from "../finding.ts";
import type { Inspection } from "../in-pi/log.ts";
import { guardFacts } from "../probe/guard-facts.ts";
import { sampleOf } from "../probe/sample.ts";
import { teamFacts } from "../probe/team-facts.ts";
import { sendsNotes } from "../read/program.ts";
import { saysSomething } from "../read/prose.ts";
import type { Loaded } from "./load.ts";
import type { Routing } from "./routing.ts";

const SAMPLE_VALUES: Record<string, unknown> = {
  string: "probe",
  integer: 4217,
  number: 4217,
  boolean: true,
};

export function probeFacts(
  survey: Survey,
  loaded: Loaded,
  inspection: Inspection,
  routing: Routing,
) {
  const text = (file: string) => survey.texts.get(file) ?? "";
  const built = (kind: Kind) =>
    survey.findings.filter((finding) => finding.kind === kind && finding.status === "built");
  const commands = (source: string) =>
    inspection.commands
      .filter((command) => command.source === source && text(command.path))
      .map(({ name, path: file }) => ({ name, path: file, sample: sampleOf(text(file)) }));

  const extensions = survey.findings.filter((finding) => finding.kind === "extension");
  const byModule = Object.fromEntries(extensions.map((finding) => [finding.module, finding.path]));
  // Of a module's extension only the role in its manifest counts.
  const playing = (name: string) =>
    [...survey.extensions].flatMap(([extension, { role, module }]) =>
      role?.name === name && (!module || module.role) ? { extension, file: role.file, module } : [],
    );
  const guards = playing("guard").filter(({ file }) =>
    built("rules").some((one) => one.path === file),
  );
  const ourGuard = guards.find(({ module }) => module?.name === "guard");

  const modelOf = (role = "") =>
    role.includes("/") ? role : (routing.roles[role] ?? inspection.model ?? "");
  const tools = new Map(
    inspection.tools.map(({ name, path: file }) => [
      name,
      loaded.extensions.includes(file) ? file : undefined,
    ]),
  );
  const conventions = built("conventions").map(({ path: file }) => ({
    path: file,
    text: text(file).trim(),
  }));

  return {
    /** Each module's extension, as `extension.<module>`. */
    extension: byModule,
    models: {
      current: modelOf(),
      strong: modelOf("strong"),
      cheap: modelOf("cheap"),
      wanted: routing.wanted === inspection.model && routing.wanted,
    },
    conventions,
    appended: conventions.find((file) => file.path === ".pi/APPEND_SYSTEM.md"),
    prompts: commands("prompt"),
    skills: commands("skill"),
    guard: ourGuard && {
      ...guardFacts(survey.root, ourGuard.extension, ourGuard.file, text(ourGuard.file)),
      notesOff: !sendsNotes(text(ourGuard.extension)),
    },
    handWrittenGuards: guards
      .filter((guard) => guard !== ourGuard)
      .map(({ extension, file }) =>
        guardFacts(survey.root, extension, file, text(file), text(extension)),
      ),
    injectors: playing("injector").map(({ extension, file }) => ({
      extension,
      file,
      sample:
        built("plan").some((plan) => plan.path === file) &&
        saysSomething(text(file)) &&
        sampleOf(text(file)),
    })),
    project: projectTools(survey, byModule.tools ?? "", inspection),
    ...teamFacts(survey, tools, modelOf),
  };
}

/** The checks that the project's tools file still has. Its owner may have changed them, or taken them all out. */
function doneFacts(code: string, answers: Survey["answers"]) {
  const [, listed = ""] = /^const CHECKS\b.*?= \{(.*?)^\}/ms.exec(code) ?? [];
  const lines = listed.split("\n").filter((line) => /^\s*["'\w]/.test(line));
  if (!code.includes("/harness-done.ts") || lines.length === 0) return undefined;
  const commands = Object.values(answers?.commands ?? {}).filter((command) =>
    lines.some(
      (line) => line.includes(`: ${JSON.stringify(command)}`) && !/\bpaths\b["']?:/.test(line),
    ),
  );
  return { commands, retries: /\bRETRIES = [1-9]/.test(code) };
}

/** The command, views and actions that the project's tools file registers, or still names and so should. */
function projectTools(survey: Survey, file: string, inspection: Inspection) {
  const name =
    inspection.commands.find((command) => command.path === file)?.name ??
    path.posix.basename(file, "-tools.ts");
  const registered = inspection.tools.filter((tool) => tool.path === file);
  const code = survey.texts.get(file) ?? "";
  const stillNamed = (text: string) => code.includes(JSON.stringify(text));
  const { views = {}, actions = [] } = survey.answers?.tools ?? {};

  const viewer = registered.find((tool) => tool.name === viewTool(name));
  const offered = strings(valueAt(viewer?.parameters, ["properties", "view", "enum"]));
  const calls = registered
    .filter((tool) => tool !== viewer)
    .map((tool) => {
      const properties = Object.entries(asRecord(valueAt(tool.parameters, ["properties"])));
      const args = Object.fromEntries(
        properties.map(([key, property]) => {
          const { type, enum: choices } = asRecord(property);
          return [key, asList(choices)[0] ?? SAMPLE_VALUES[String(type)]];
        }),
      );
      return { name: tool.name, args };
    });
  const lost = actions.filter(
    (action) =>
      stillNamed(action.run) &&
      stillNamed(action.name) &&
      !registered.some((tool) => tool.name === action.name),
  );
  return {
    name,
    done: doneFacts(code, survey.answers),
    viewTool: viewer?.name,
    views:
      offered.length > 0
        ? offered
        : Object.entries(views).flatMap(([view, command]) => (stillNamed(command) ? view : [])),
    // A tool that the owner wrote by hand in this file may do anything, so only the listed actions are called.
    actions: [
      ...calls.filter((call) => stillNamed(call.name) && /\brun\s*:/.test(code)),
      ...lost.map((action) => ({ name: action.name, args: {} })),
    ],
  };
}

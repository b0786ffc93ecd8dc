import path from "node:path";
import { type Catalog, isShipped } from "../../generate/modules/catalog.ts";
import { targetOf } from "../../generate/modules/manifest-values.ts";
import { fill } from "../../generate/render/template.ts";
import { escapeRegExp } from "../../guard/rules/glob.ts";
import { FileError } from "../../shared/errors.ts";
import { parseYaml } from "../../shared/input/yaml.ts";
import { inPackage } from "../../shared/package.ts";
import type { Finding, Survey } from "../finding.ts";
import { broken } from "../judgement.ts";
import { type Probe, probeSchema } from "./schema.ts";

export interface PlannedProbe {
  probe: Probe;
  /** The project's file that holds it. Absent for a module's. */
  file?: string;
  /** The file of a team's module that holds it, from the project's root or in the team's repository. */
  teamFile?: string;
}

/** The probes that fit any harness, and those of the installed modules. A team's that proves nothing adds a warning. */
export function moduleProbes(survey: Survey, catalog: Catalog, facts: object): PlannedProbe[] {
  const withFiles = new Set(survey.findings.map((finding) => finding.module));
  const chosen = survey.answers?.modules ?? [];
  const ours = catalog.modules.filter((module) => isShipped(module) && withFiles.has(module.name));
  const teams = catalog.modules.filter(
    (module) => !isShipped(module) && (withFiles.has(module.name) || chosen.includes(module.name)),
  );
  const probesIn = (folder: string) => readProbes(path.join(folder, "probes"), catalog, facts);

  const known = new Set(survey.findings.map((finding) => finding.path));
  const ofTeams = teams
    .flatMap(({ folder }) => probesIn(folder))
    .map(({ probe, source }) => ({
      probe,
      teamFile: catalog.pinned ? source : path.relative(survey.root, source),
    }));
  for (const { probe, teamFile } of ofTeams) {
    for (const file of probe.covers.filter((one) => !known.has(one) && !mayWrite(catalog, one))) {
      const message = `${teamFile} covers ${file}, which is not here and which no module writes. Correct the path.`;
      survey.warnings.push({ code: "idle-probe", message });
    }
  }
  const hasSubject = ({ probe: { covers } }: PlannedProbe) =>
    covers.length === 0 || covers.some((file) => known.has(file));
  const ourFolders = [inPackage("templates/shared"), ...ours.map(({ folder }) => folder)];
  return [
    ...ourFolders.flatMap(probesIn).map(({ probe }) => ({ probe })),
    ...ofTeams.filter(hasSubject),
  ];
}

/** A template may give several probes, or none. */
function readProbes(folder: string, catalog: Catalog, facts: object) {
  return catalog.list(folder).flatMap((name) => {
    const source = path.join(folder, name);
    const template = catalog.read(source);
    const text = name.endsWith(".hbs") ? fill(template, facts, source) : template;
    const documents = text.split(/^---$/m).filter((document) => /^[^#\s]/m.test(document));
    return documents.map((document) => ({
      source,
      probe: parseYaml(document, source, probeSchema),
    }));
  });
}

/** Whether some answers would make a module write this path. */
function mayWrite({ modules }: Catalog, file: string): boolean {
  return modules
    .flatMap(({ files }) => files.map(targetOf))
    .filter((target) => !/^\{\{[^}]*\}\}$/.test(target))
    .map((target) =>
      target
        .split(/\{\{.*\}\}/)
        .map(escapeRegExp)
        .join(".*"),
    )
    .some((pattern) => new RegExp(`^${pattern}$`).test(file));
}

/** The probes in `.pi/probes/`. One that is not valid is marked broken, so this is part of a static audit too. */
export function userProbes(survey: Survey): PlannedProbe[] {
  const known = new Set(survey.findings.map((finding) => finding.path));
  const unknownPaths = (probe: Probe) =>
    (["covers", "needs"] as const).flatMap((key) =>
      probe[key].flatMap((file, index) => {
        const message = `${file} is not a harness file. Write its path from the project's root.`;
        return known.has(file) ? [] : { path: [key, index], message };
      }),
    );
  const isProbe = ({ kind, status }: Finding) => kind === "probe" && status === "built";
  return survey.findings.filter(isProbe).flatMap((finding) => {
    try {
      return {
        probe: parseYaml(survey.texts.get(finding.path) ?? "", "", probeSchema, unknownPaths),
        file: finding.path,
      };
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      const [mistake] = error.mistakes;
      const next = "Correct it. docs/audit.md in the create-harness package describes each key.";
      Object.assign(finding, broken("invalid-value", mistake?.message ?? "", next, mistake?.line));
      return [];
    }
  });
}

import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { FileError } from "../../errors.ts";
import { parseYaml } from "../../input/yaml.ts";
import type { Catalog } from "../../modules/catalog.ts";
import { inPackage } from "../../package.ts";
import { fill } from "../../render/template.ts";
import type { Finding, Survey } from "../finding.ts";
import { broken } from "../judgement.ts";
import { type Probe, probeSchema } from "./schema.ts";

export interface PlannedProbe {
  probe: Probe;
  /** The project's file that holds it. Absent for a module's. */
  file?: string;
}

/** The probes that fit any harness, and those of the installed modules. A template may give several, or none. */
export function moduleProbes(survey: Survey, catalog: Catalog, facts: object): PlannedProbe[] {
  const installed = new Set(survey.findings.map((finding) => finding.module));
  const modules = catalog.modules
    .filter((module) => installed.has(module.name))
    .map((module) => module.folder);
  return [inPackage("templates/shared"), ...modules]
    .map((folder) => path.join(folder, "probes"))
    .flatMap((folder) =>
      (existsSync(folder) ? readdirSync(folder).sort() : []).map((name) => path.join(folder, name)),
    )
    .flatMap((file) => {
      const text = file.endsWith(".hbs")
        ? fill(catalog.read(file), facts, file)
        : catalog.read(file);
      const documents = text.split(/^---$/m).filter((document) => /^[^#\s]/m.test(document));
      return documents.map((document) => ({ probe: parseYaml(document, file, probeSchema) }));
    });
}

/** The probes in `.pi/probes/`. One that is not valid is marked broken, so this is part of a static audit too. */
export function userProbes(survey: Survey): PlannedProbe[] {
  const known = new Set(survey.findings.map((finding) => finding.path));
  const unknownPaths = (probe: Probe) =>
    (["covers", "needs"] as const).flatMap((key) =>
      probe[key].flatMap((file, index) =>
        known.has(file)
          ? []
          : {
              path: [key, index],
              message: `${file} is not a harness file. Write its path from the project's root.`,
            },
      ),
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
      const next = "Correct it. docs/probes.md in the create-harness package describes each key.";
      Object.assign(finding, broken("invalid-value", mistake?.message ?? "", next, mistake?.line));
      return [];
    }
  });
}

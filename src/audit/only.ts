// `--only`: the files that were asked about, and what bears on them.
import { UserError } from "../shared/errors.ts";
import { nearest } from "../shared/input/suggest.ts";
import type { WarningCode } from "./codes.ts";
import type { Survey } from "./finding.ts";

/** These say how far any result can be trusted. */
const ABOUT_THE_RUN: WarningCode[] = [
  "untrusted",
  "not-approved",
  "no-recorder",
  "idle-probe",
  "pi-unusable",
  "pi-version",
  "incomplete",
  "older-release",
];

/** The harness files at or under these paths. Throws for a path that has none. */
export function selectFiles(
  { findings, tokenCost, folders }: Survey,
  paths: string[],
): Set<string> {
  const known = [...new Set([...findings.map(({ path }) => path), ...tokenCost.keys()])];
  const isUnder = (file: string, folder?: string) =>
    folder === "" || file === folder || file.startsWith(`${folder}/`);
  return new Set(
    paths.flatMap((place) => {
      const files = known.filter(
        (file) => isUnder(file, place) || isUnder(place, folders.get(file)),
      );
      if (files.length > 0) return files;
      const meant = nearest(place, known, 3) ?? known.find((file) => file.endsWith(`/${place}`));
      const advice = meant ? `Did you mean ${meant}?` : "`audit --static --all` lists them.";
      throw new UserError(`--only ${place} is not a file of the harness. ${advice}`);
    }),
  );
}

/** Just the selected files, with those that block them. With no selection, all. */
export function narrowed(survey: Survey, selected: Set<string> | undefined): Survey {
  if (!selected) return survey;
  const shown = new Set(selected);
  for (const file of shown) {
    const blocker = survey.findings.find(({ path }) => path === file)?.blockedBy;
    if (blocker) shown.add(blocker);
  }
  return {
    ...survey,
    findings: survey.findings
      .filter(({ path }) => shown.has(path))
      .map((finding) => ({ ...finding, quiet: finding.quiet && selected.size > 1 })),
    warnings: survey.warnings.filter(
      ({ code, path = "" }) => shown.has(path) || ABOUT_THE_RUN.includes(code),
    ),
    tokenCost: new Map([...survey.tokenCost].filter(([file]) => selected.has(file))),
  };
}

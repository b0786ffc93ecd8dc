import type { Answers } from "../../generate/answers/schema.ts";
import { loadCatalog } from "../../generate/modules/catalog.ts";
import { isSame } from "../../generate/plan/edited.ts";
import { render } from "../../generate/render/render.ts";
import { EVIDENCE, type Evidence } from "../codes.ts";
import { type Finding, isPartial, isRunnable, type Survey } from "../finding.ts";
import { allOf, type Judgement } from "../judgement.ts";
import { withoutSecrets } from "../redact.ts";

/** The findings by path, and the few ways in which a run can change one. */
export class Results {
  readonly survey: Survey;
  /** This release's own rendered files. A team's modules are left out, since the project chooses them and they are not trusted. */
  private readonly shipped: Map<string, string>;
  private readonly byPath: Map<string, Finding>;

  constructor(survey: Survey) {
    this.survey = survey;
    this.shipped = survey.answers?.from ? renderOurs(survey.answers) : survey.fresh;
    this.byPath = new Map(survey.findings.map((finding) => [finding.path, finding]));
  }

  get(file: string): Finding | undefined {
    return this.byPath.get(file);
  }

  /** Whether it is, formatting aside, what today's templates give. */
  isFresh(file: string): boolean {
    return this.holds(file, this.survey.fresh.get(file));
  }

  /** Whether an extension and all that it imports are, formatting aside, this release's own code. */
  isAsGenerated(extension: string): boolean {
    const isWhole = this.survey.extensions.get(extension)?.selfContained ?? false;
    return (
      isWhole &&
      this.withImports(extension).every((file) => this.holds(file, this.shipped.get(file)))
    );
  }

  private holds(file: string, expected: string | undefined): boolean {
    return isSame(file, expected, this.survey.texts.get(file));
  }

  /** An extension and all that it imports. Any other file alone. */
  withImports(file: string): string[] {
    return [file, ...(this.survey.extensions.get(file)?.imports ?? [])];
  }

  /** The file that keeps these from being run, if there is one. */
  blocker(files: string[]): string | undefined {
    const isUnfit = (file: string) => {
      const finding = this.get(file);
      return finding !== undefined && !isRunnable(finding);
    };
    return (
      files.flatMap((file) => this.withImports(file)).find(isUnfit) ??
      files.map((file) => this.get(file)?.blockedBy).find(Boolean)
    );
  }

  seen(file: string, evidence: Evidence, reason: string): void {
    const finding = this.get(file);
    if (!finding || EVIDENCE.indexOf(evidence) <= EVIDENCE.indexOf(finding.evidence)) return;
    finding.evidence = evidence;
    if (finding.status === "built") finding.reason = reason;
  }

  blame(file: string, evidence: Evidence, fault: Judgement): void {
    const finding = this.get(file);
    if (!finding || (finding.status === "broken" && !isPartial(finding))) return;
    // Pi's errors and a probe's failures quote the files.
    const reason = withoutSecrets(fault.reason, [...this.survey.texts.values()]);
    Object.assign(finding, allOf([{ ...fault, reason }, finding]), {
      evidence,
      blockedBy: undefined,
    });
  }

  block(files: string[], blocker: string): void {
    for (const finding of files.map((file) => this.get(file))) {
      if (finding?.status === "built" && finding.path !== blocker) finding.blockedBy ??= blocker;
    }
  }

  /** How to mend a file, for one that has an earlier version to go back to and for one that has none. */
  advice(file: string, otherwise: string): string {
    const differs = this.survey.fresh.has(file) && !this.isFresh(file);
    return differs ? "`npx create-harness diff` shows what you changed in it." : otherwise;
  }
}

function renderOurs(answers: Answers): Map<string, string> {
  const catalog = loadCatalog();
  const modules = answers.modules?.filter((name) =>
    catalog.modules.some((module) => module.name === name),
  );
  return new Map(render({ ...answers, modules }, catalog).map(({ path, text }) => [path, text]));
}

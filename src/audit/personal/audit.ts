// `audit --global`: reads the personal guard's files, then proves them in the real Pi.
import os from "node:os";
import {
  inAgent,
  PERSONAL_EXTENSION,
  personalCatalog,
  personalDisk,
  renderPersonal,
} from "../../generate/personal/files.ts";
import { whyNotLoaded } from "../../generate/personal/installed.ts";
import { notInstalled } from "../../generate/personal/preview.ts";
import type { Disk } from "../../generate/plan/disk.ts";
import { isAsLocked, isSame } from "../../generate/plan/edited.ts";
import type { Lock } from "../../generate/plan/lock.ts";
import { loadLock } from "../../generate/plan/recover.ts";
import type { RenderedFile } from "../../generate/render/file.ts";
import { parseRules } from "../../guard/rules/parse-rules.ts";
import { RULES_FILE } from "../../guard/rules/rules-format.ts";
import { findPi, realPi } from "../../pi/locate.ts";
import { piVersion, whyUnusable } from "../../pi/version.ts";
import { INSTALL_PERSONAL_GUARD } from "../../runtime/project/agent-folder.ts";
import { hasPersonalRules } from "../../runtime/project/layers.ts";
import { yamlValue } from "../../shared/input/yaml-value.ts";
import { type AuditOptions, PI_UNUSABLE, toReport } from "../audit.ts";
import type { Kind } from "../codes.ts";
import type { Finding, Report } from "../finding.ts";
import { broken, type Judgement, missing } from "../judgement.ts";
import { prove } from "./prove.ts";

const KINDS: Record<string, Kind> = { [PERSONAL_EXTENSION]: "extension", [RULES_FILE]: "rules" };

/** The command that brings back the form that is installed. */
const reinstall = () =>
  hasPersonalRules() ? "npx create-harness init --global" : INSTALL_PERSONAL_GUARD;

export async function auditPersonal(options: AuditOptions): Promise<Report> {
  const disk = personalDisk();
  const { lock } = loadLock(disk);
  if (!lock.has(PERSONAL_EXTENSION) && !disk.read(PERSONAL_EXTENSION)) throw notInstalled();
  const files = renderPersonal(personalCatalog(hasPersonalRules()));
  const findings = await Promise.all(files.map((file) => read(file, lock, disk)));
  const survey = { findings, warnings: [], tokenCost: new Map() };

  if (options.static) return toReport(survey, null, "--static was given.");
  if (findings.some(({ status }) => status !== "built"))
    return toReport(survey, null, "Pi is started once the files below are sound.");
  const found = findPi(options.pi);
  if (!found) return toReport(survey, null, "There is no Pi. Install it, or pass --pi.");
  const command = await realPi(found, os.tmpdir());
  const version = await piVersion(command);
  if (!version)
    return toReport({ ...survey, warnings: [PI_UNUSABLE] }, null, await whyUnusable(found));

  options.progress?.("Starting Pi");
  const failure = await prove(command, options.timeoutSeconds ?? 20);
  const restore = `Run \`${reinstall()} --force\`, which keeps a copy of your edits.`;
  for (const finding of findings.filter(({ quiet }) => !quiet)) {
    const proof =
      "In a subfolder of an untrusted project, it stopped harm and let ordinary work through.";
    const isBlamed = failure && finding.kind === "extension";
    if (isBlamed)
      Object.assign(finding, broken("probe-failed", failure, restore), { evidence: "ran" });
    else if (!failure) Object.assign(finding, { evidence: "ran", reason: proof });
  }
  return toReport(survey, version);
}

async function read(file: RenderedFile, lock: Lock, disk: Disk): Promise<Finding> {
  const [text, entry] = [disk.read(file.path)?.text, lock.get(file.path)];
  const edited = text !== undefined && !!entry && !isAsLocked(file.path, entry, text);
  return {
    path: inAgent(file.path),
    module: entry ? file.module : "yours",
    kind: KINDS[file.path] ?? "library",
    status: "built",
    evidence: "read",
    edited,
    reason: "It is in place.",
    quiet: file.generated,
    ...(await faultOf(file, text)),
  };
}

async function faultOf(file: RenderedFile, text?: string): Promise<Judgement | undefined> {
  if (text === undefined) {
    const code = file.generated ? "missing-runtime" : "missing-file";
    return missing(code, "It is not there.", `Run \`${reinstall()}\`.`);
  }
  if (file.generated && !isSame(file.path, file.text, text))
    return broken(
      "runtime-differs",
      "It is not this release's.",
      "Run `npx create-harness update --global`.",
    );

  const hidden = file.path === PERSONAL_EXTENSION && whyNotLoaded();
  if (hidden) return broken("turned-off", "Pi does not load it.", hidden);
  const mistake = file.path === RULES_FILE && parseRules(text, yamlValue).mistake;
  if (!mistake) return undefined;
  const next = `${mistake.reason} ${mistake.fix ?? ""}`.trim();
  return broken(
    "invalid-value",
    "It has a mistake, so the guard blocks every change.",
    next,
    mistake.line,
  );
}

// What goes into the scratch copy: the harness files and what they refer to, less all that would install or start something.

import fs from "node:fs";
import path from "node:path";
import { PI_IGNORE_FILES } from "../../pi/resource-folders.ts";
import { LOCAL_SETTINGS } from "../../runtime/shared/settings-format.ts";
import { stat } from "../../shared/disk.ts";
import { foldersAbove } from "../../shared/input/files.ts";
import { isScript } from "../../shared/input/script.ts";
import { isProjectPath } from "../../shared/paths.ts";
import { isWorking } from "../finding.ts";
import { SETTINGS } from "../inventory/inventory.ts";
import { DATA } from "../read/program.ts";
import type { Results } from "./results.ts";

export interface Copy {
  files: Map<string, Buffer>;
  /** Installed dependencies are too large to copy. */
  links: Map<string, string>;
  /** Extensions that are as generated, and with them what they import. */
  linked: string[];
  shared: Set<string>;
}

const MOST_FILES = 500;
const MOST_BYTES = 20 * 1024 * 1024;

const STARTS_SOMETHING = /(^|\/)(mcp\.json|\.env.*|auth\.json)$/;
const CODE = (file: string) => isScript(file) || file.endsWith("package.json");

/** `extensions` are those that may be loaded. No other code is copied. */
export function planCopy(results: Results, extensions: string[], trusted: boolean): Copy {
  const { survey } = results;
  const facts = extensions.flatMap((file) => survey.extensions.get(file) ?? []);
  const code = [...extensions, ...facts.flatMap(({ imports }) => imports)];
  const listed = survey.findings.filter(isWorking);
  const read = facts.flatMap(({ reads }) => reads).filter((file) => DATA.test(file));
  // Probes prove the team's harness, whatever one person has set.
  const data = [...read, ...listed.map((finding) => finding.path)].filter(
    (file) => !CODE(file) && file !== SETTINGS && file !== LOCAL_SETTINGS,
  );
  const beside = (files: string[], names: string[]) =>
    [...new Set(files.flatMap(foldersAbove))].flatMap((folder) =>
      names.map((name) => path.posix.join(folder, name)),
    );
  const manifests = trusted ? beside(code, ["package.json"]) : [];
  const ignores = beside(data.slice(0, MOST_FILES), PI_IGNORE_FILES).filter((file) =>
    file.startsWith(".pi/"),
  );

  const files: Copy["files"] = new Map();
  let bytes = 0;
  for (const file of new Set([...code, ...manifests, ...ignores, ...data])) {
    if (files.size >= MOST_FILES) break;
    const source = path.join(survey.root, file);
    const wanted = isProjectPath(file) && !STARTS_SOMETHING.test(file);
    const stats = wanted ? stat(source) : undefined;
    if (!stats?.isFile() || bytes + stats.size > MOST_BYTES) continue;
    bytes += stats.size;
    files.set(file, fs.readFileSync(source));
  }

  const dependent = extensions.filter((file) => !survey.extensions.get(file)?.selfContained);
  const installed = beside(trusted ? dependent : [], ["node_modules"]).map(
    (folder) => [folder, path.join(survey.root, folder)] as const,
  );
  // Windows lets few users link a file.
  const linked =
    process.platform === "win32" ? [] : extensions.filter((file) => results.isAsGenerated(file));
  return {
    files,
    linked,
    shared: new Set(linked.flatMap((file) => results.withImports(file))),
    links: new Map(
      installed.filter(([folder, target]) => isProjectPath(folder) && fs.existsSync(target)),
    ),
  };
}

const RUNS_OR_LEAVES = [
  "packages",
  "shellPath",
  "shellCommandPrefix",
  "npmCommand",
  "externalEditor",
  "sessionDir",
  "httpProxy",
];

/** Settings for the copy. Its `extensions` is the scratch Pi's to write. */
export function safeSettings(settings: Record<string, unknown>): Record<string, unknown> {
  const kept = Object.entries(settings).filter(([key]) => !RUNS_OR_LEAVES.includes(key));
  return { ...Object.fromEntries(kept), retry: { enabled: false } };
}

// Saves artifacts in a run, and lists them in its run.json under `stages` and `artifacts`.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { findSecrets } from "../../guard/masks/secrets.ts";
import { changedFiles } from "../../shared/changed-files.ts";
import { real, resolve, stat, within } from "../../shared/disk.ts";
import { withLock } from "../../shared/file-lock.ts";
import { bullets } from "../../shared/text.ts";
import { listRuns, type StoredRun } from "../team/run-record.ts";
import { finishRun, startRun, updateRun } from "../team/run-store.ts";

/** What is easily forgotten, and how it shows in the name of a file, a stage or a kind. */
const FORGETTABLE = {
  tests: /\b(tests?|__tests__|e2e)\b|[._](test|spec)\.|\btest_/i,
  docs: /\b(docs?|readme)\b/i,
  changelog: /\b(change-?log|changes|changeset|news)\b/i,
  migration: /\b(migrations?|migrate|alembic)\b/i,
};
/** A migration is only expected of work that touches these. */
const SCHEMA = /\b(schemas?|models?|data)\b|\.(sql|prisma)\b/i;

const RUN_FILES =
  /^(run\.json.*|request\.md|trace\.jsonl|run\.summary\.md|missability_checks\.json|logs(\/.*)?)$/i;

interface Request {
  run_id: string;
  stage_id: string;
  kind: string;
  relative_path: string;
  bytes: string;
  taxonomy_section?: string;
  force_overwrite?: boolean;
}

type Artifact = Pick<Request, "stage_id" | "kind" | "relative_path" | "taxonomy_section"> & {
  artifact_id: string;
  sha256: string;
};

const sha256 = (content: string | Buffer): string =>
  createHash("sha256").update(content).digest("hex");
const artifactsOf = (run: StoredRun): Artifact[] =>
  Array.isArray(run.artifacts) ? run.artifacts : [];

function findRun(root: string, id: string): StoredRun {
  const run = listRuns(root).findLast((candidate) =>
    id === "latest" ? candidate.kind === "work" : candidate.id === id,
  );
  if (!run) throw new Error(`There is no run ${id}. Call start_run.`);
  return run;
}

function refuseSecrets(fields: object): void {
  for (const [name, value] of Object.entries(fields)) {
    const [secret] = findSecrets(String(value));
    if (secret)
      throw new Error(
        `Nothing was saved: line ${secret.line} of ${name} holds ${secret.kind}. Put a stand-in there.`,
      );
  }
}

/** Where the path really leads, from the run's folder. */
function pathInRun(run: StoredRun, wanted: string): string {
  const folder = real(resolve(run.folder));
  const file = real(resolve(folder, wanted.replaceAll("\\", "/")));
  if (path.isAbsolute(wanted) || file === folder || !within(file, folder))
    throw new Error("relative_path must stay inside the run's folder.");
  const relative = file.slice(folder.length + 1);
  if (RUN_FILES.test(relative))
    throw new Error(`${relative} is the run's own record. Choose a path in a stage's folder.`);
  const candidate = /^code\/candidate-\d+/i.exec(relative)?.[0];
  if (candidate && fs.existsSync(path.join(folder, candidate, ".git"))) {
    throw new Error(
      `${candidate} is an open worktree, and will be removed. Choose a path outside it.`,
    );
  }
  return relative;
}

export function start(root: string, request: string): object {
  return { run_id: startRun(root, "work", request).id };
}

export async function archive(root: string, request: Request): Promise<object> {
  const { run_id, stage_id, kind, bytes, taxonomy_section, force_overwrite } = request;
  refuseSecrets(request);
  const { id, folder } = findRun(root, run_id);
  return withLock(path.join(folder, "run.json"), () => {
    const run = findRun(root, id);
    const relative_path = pathInRun(run, request.relative_path);
    const file = path.join(folder, relative_path);
    const earlier = artifactsOf(run).find((artifact) => artifact.relative_path === relative_path);

    const current_sha = fs.existsSync(file) ? sha256(fs.readFileSync(file)) : undefined;
    if (current_sha && current_sha !== earlier?.sha256) {
      if (!force_overwrite)
        return {
          status: "manual_edit_detected",
          stored_sha: earlier?.sha256 ?? null,
          current_sha,
          path: file,
        };
      fs.copyFileSync(file, `${file}.edited-${current_sha.slice(0, 8)}`);
    }
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, bytes);

    const artifact_id = earlier?.artifact_id ?? `artifact-${artifactsOf(run).length + 1}`;
    const artifact: Artifact = {
      artifact_id,
      stage_id,
      kind,
      relative_path,
      taxonomy_section,
      sha256: sha256(bytes),
    };
    const artifacts = earlier
      ? artifactsOf(run).map((other) => (other === earlier ? artifact : other))
      : [...artifactsOf(run), artifact];
    updateRun(run, { stages: [...new Set(artifacts.map((entry) => entry.stage_id))], artifacts });
    return { status: "archived", artifact_id, absolute_path: file, sha256: artifact.sha256 };
  });
}

export async function finish(
  root: string,
  ending: { run_id: string; summary: string; not_applicable?: string[] },
): Promise<object> {
  refuseSecrets(ending);
  const run = findRun(root, ending.run_id);
  if (run.kind !== "work")
    throw new Error(`${run.id} was not started by start_run, and ends by itself.`);
  const artifacts = artifactsOf(run);
  const archived = artifacts.map(({ stage_id, kind, relative_path }) => ({
    name: relative_path,
    words: `${stage_id} ${kind} ${relative_path}`,
  }));
  const made = [
    ...archived,
    ...(await changedSince(run, root)).map((name) => ({ name, words: name })),
  ];

  const checks = Object.entries(FORGETTABLE).map(([name, sign]) => {
    // The changelog is kept under docs/, and is not the docs.
    const fits = ({ words }: { words: string }) =>
      sign.test(words) && (name !== "docs" || !FORGETTABLE.changelog.test(words));
    const evidence = made.filter(fits).map((entry) => entry.name);
    const needless =
      ending.not_applicable?.includes(name) ||
      (name === "migration" && !made.some(({ words }) => SCHEMA.test(words)));
    return {
      name,
      status: evidence.length > 0 ? "present" : needless ? "n/a" : "missing",
      evidence,
    };
  });
  fs.writeFileSync(
    path.join(run.folder, "missability_checks.json"),
    `${JSON.stringify({ version: 1, checks }, null, 2)}\n`,
  );
  const listed =
    bullets(artifacts.map(({ relative_path, kind }) => `${relative_path} (${kind})`)) || "None.";
  const forgettable = bullets(checks.map(({ name, status }) => `${name}: ${status}`));
  finishRun(
    run,
    "done",
    `${ending.summary}\n\n## Artifacts\n\n${listed}\n\n## Easily forgotten\n\n${forgettable}`,
  );
  return { run_id: run.id, checks };
}

/** The project's uncommitted files that were written after the run began. Outside git, none. */
async function changedSince({ started }: StoredRun, cwd: string): Promise<string[]> {
  const files = (await changedFiles(cwd)).map(({ file }) => file);
  const isNew = (file: string) => (stat(path.join(cwd, file))?.mtimeMs ?? 0) >= Date.parse(started);
  return files.filter((file) => !file.startsWith(".pi/") && isNew(file));
}
